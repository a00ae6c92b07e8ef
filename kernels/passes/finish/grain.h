/* grain's point operation. */
#ifndef CLFX_GRAIN_H
#define CLFX_GRAIN_H

#include "kernels/passes/points/operation.h"
#include "kernels/pixel/random.h"

/* Random values on a square lattice, which is turned so that its rows do not show. */
typedef struct {
  float cosine, sine; /* over the lattice's pitch */
  float strength;
  int seed;
} Lattice;

typedef struct {
  Lattice lattices[2];
} Grain;

/* It is divided by the weights' length, so that it is as strong between the points as on them. */
INLINE Real lattice_noise(Point at, GLOBAL const Lattice *lattice) {
  const Real u = at.x * lattice->cosine + at.y * lattice->sine,
             v = at.y * lattice->cosine - at.x * lattice->sine;
  const Real column = vfloor(u), row = vfloor(v);
  const Real right = u - column, below = v - row, left = 1.0f - right, above = 1.0f - below;
  const Ints x = to_ints(column), y = to_ints(row);
  const int seed = lattice->seed;
  const Real sum =
      above * (left * random_at(x, y, seed) + right * random_at(x + 1, y, seed)) +
      below * (left * random_at(x, y + 1, seed) + right * random_at(x + 1, y + 1, seed));
  return lattice->strength * sum /
         vsqrt((left * left + right * right) * (above * above + below * below));
}

/* Black and white stay as they are, so nothing clips and the mean stays. */
INLINE Real add_grain(Real value, Real noise) {
  const Real tone = vclamp(value, 0, 1);
  return value + noise * 4.0f * tone * (1.0f - tone);
}

POINT_OPERATION(grain, Grain) {
  const Real noise = lattice_noise(at, &by->lattices[0]) + lattice_noise(at, &by->lattices[1]);
  return (Rgba){add_grain(pixel.r, noise), add_grain(pixel.g, noise), add_grain(pixel.b, noise),
                pixel.a};
}

#endif
