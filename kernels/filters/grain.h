#pragma once

enum { AMOUNT, SIZE, ROUGHNESS, SEED };
