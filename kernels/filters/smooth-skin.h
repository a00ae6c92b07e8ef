#pragma once

enum { SIZE, AMOUNT, TEXTURE };
