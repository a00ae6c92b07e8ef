/* Transposes a square of LANES vectors in place. */
#pragma once

#include "kernels/pixel/lanes.h"

#if LANES >= 8
/* AVX2 shuffles are cheap only within halves, or of whole halves. */
INLINE void transpose_eight(__m256 rows[8]) {
  __m256 pairs[8], quads[8];
  for (int i = 0; i < 8; i += 2) {
    pairs[i] = _mm256_unpacklo_ps(rows[i], rows[i + 1]);
    pairs[i + 1] = _mm256_unpackhi_ps(rows[i], rows[i + 1]);
  }
  for (int half = 0; half < 8; half += 4)
    for (int i = 0; i < 2; i++) {
      quads[half + 2 * i] = _mm256_shuffle_ps(pairs[half + i], pairs[half + i + 2], 0x44);
      quads[half + 2 * i + 1] = _mm256_shuffle_ps(pairs[half + i], pairs[half + i + 2], 0xee);
    }
  for (int i = 0; i < 4; i++) {
    rows[i] = _mm256_permute2f128_ps(quads[i], quads[i + 4], 0x20);
    rows[i + 4] = _mm256_permute2f128_ps(quads[i], quads[i + 4], 0x31);
  }
}
#endif

#if LANES == 8
#define transpose transpose_eight
#else
INLINE void transpose(Real rows[LANES]) {
  for (int round = 1; round < LANES; round *= 2) {
    Real zipped[LANES];
    for (size_t i = 0; i < LANES / 2; i++) {
      zipped[2 * i] = __builtin_shufflevector(rows[i], rows[i + LANES / 2], ZIP_LOW);
      zipped[2 * i + 1] = __builtin_shufflevector(rows[i], rows[i + LANES / 2], ZIP_HIGH);
    }
    for (int i = 0; i < LANES; i++)
      rows[i] = zipped[i];
  }
}
#endif
