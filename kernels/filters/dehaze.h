#pragma once

enum { AMOUNT };
