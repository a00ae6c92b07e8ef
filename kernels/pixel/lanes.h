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

/* Of `a`, and then of `b`. */
INLINE Real even_lanes(Real a, Real b) {
  return __builtin_shufflevector(a, b, ALL_LANES(0, 2));
}

INLINE Real odd_lanes(Real a, Real b) {
  return __builtin_shufflevector(a, b, ALL_LANES(1, 2));
}
