/* Random numbers that depend only on a place and a seed, so that tiles and devices agree. */
#ifndef CLFX_RANDOM_H
#define CLFX_RANDOM_H

#include "kernels/pixel/real.h"

/* Uniform between −½ and ½. The mixing constants are MurmurHash3's. */
INLINE Real random_at(Ints x, Ints y, int seed) {
  Words bits = (Words)x * 0x9e3779b1u + (Words)y * 0x7feb352du + (unsigned)seed * 0x846ca68bu;
  bits = (bits ^ bits >> 16) * 0x85ebca6bu;
  bits = (bits ^ bits >> 13) * 0xc2b2ae35u;
  return to_real((Ints)(bits >> 9)) * 0x1p-23f - 0.5f;
}

#endif
