/* Rearranges the lanes of vectors, on the CPU. */
#pragma once

#include "kernels/pixel/real.h"

#define FOUR_LANES(first, step)                                                                    \
  (first), (first) + (step), (first) + 2 * (step), (first) + 3 * (step)
#define EIGHT_LANES(first, step) FOUR_LANES(first, step), FOUR_LANES((first) + 4 * (step), step)
#if LANES == 16
#define ALL_LANES(first, step) EIGHT_LANES(first, step), EIGHT_LANES((first) + 8 * (step), step)
#elif LANES == 8
#define ALL_LANES EIGHT_LANES
#else
#define ALL_LANES FOUR_LANES
#endif

#define LANE_NUMBERS ((Ints){ALL_LANES(0, 1)})

/* The even lanes of `a`, followed by those of `b`. */
INLINE Real even_lanes(Real a, Real b) {
  return __builtin_shufflevector(a, b, ALL_LANES(0, 2));
}

INLINE Real odd_lanes(Real a, Real b) {
  return __builtin_shufflevector(a, b, ALL_LANES(1, 2));
}

/* The first halves of `a` and `b` in turns, and their second halves. */
#if LANES == 16
#define ZIP_LOW 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23
#define ZIP_HIGH 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31
#elif LANES == 8
#define ZIP_LOW 0, 8, 1, 9, 2, 10, 3, 11
#define ZIP_HIGH 4, 12, 5, 13, 6, 14, 7, 15
#else
#define ZIP_LOW 0, 4, 1, 5
#define ZIP_HIGH 2, 6, 3, 7
#endif
