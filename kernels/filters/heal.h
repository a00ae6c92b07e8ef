#pragma once

enum { HOLE, SOURCE, GROW, SEED, STROKES, AVOID };
