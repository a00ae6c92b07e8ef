/* vignette's point operations. */
#ifndef CLFX_VIGNETTE_H
#define CLFX_VIGNETTE_H

#include "kernels/passes/points/operation.h"
#include "kernels/pixel/ramp.h"
#include "kernels/pixel/random.h"

typedef struct {
  float center_x, center_y; /* as a column and a row */
  float scale_x, scale_y;   /* they put a corner at a distance of 1 from the middle */
  float squareness, stops;
  Ramp falloff;
} Vignette;

typedef struct {
  float level;
} Dither;

POINT_OPERATION(vignette, Vignette) {
  const Real x = (at.x - by->center_x) * by->scale_x, y = (at.y - by->center_y) * by->scale_y;
  const Real across = x * x, down = y * y;
  Real distance = vsqrt(across + down);
  if (by->squareness != 0) {
    const Real sum = across * across * across * across + down * down * down * down;
    distance += by->squareness * (vsqrt(vsqrt(vsqrt(8.0f * sum))) - distance);
  }
  const Real gain = exp2_precise(by->stops * ramp(distance, by->falloff));
  return (Rgba){gain * pixel.r, gain * pixel.g, gain * pixel.b, pixel.a};
}

/* Less than half a level either way, so that a value which is on a level rounds back to it. */
POINT_OPERATION(dither, Dither) {
  const Real noise = 0.98f * by->level * random_at(to_ints(at.x), to_ints(at.y), -1);
  return (Rgba){pixel.r + noise, pixel.g + noise, pixel.b + noise, pixel.a};
}

#endif
