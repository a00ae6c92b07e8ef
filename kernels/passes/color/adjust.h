/* adjust's point operation. */
#ifndef CLFX_ADJUST_H
#define CLFX_ADJUST_H

#include "kernels/passes/points/operation.h"
#include "kernels/pixel/ramp.h"

typedef struct {
  int balances, has_levels, saturates; /* the parts that this pass does */
  ClfxColorMatrix balance;             /* with the exposure */
  int to_levels, from_levels;          /* ClfxCurve */
  float black, gain, exponent;
  float saturation, vibrance;
  ClfxColorMatrix to_xyz, from_xyz;
} Adjustment;

INLINE Real level(Real value, GLOBAL const Adjustment *by) {
  value = (value - by->black) * by->gain;
  return by->exponent == 1 ? value
                           : pick(value > FLT_MIN,
                                  power_of(vclamp(value, FLT_MIN, FLT_MAX), by->exponent), value);
}

/* How much of the vibrance a colour gets. Skin of every shade has a hue near 50° in CIELAB. */
INLINE Real share_of_vibrance(Rgba roots) {
  const float vivid = 40, skin_a = 0.6427876f, skin_b = 0.7660444f;
  const Real a = 500.0f * (roots.r - roots.g), b = 200.0f * (roots.g - roots.b);
  const Real square = vmin(a * a + b * b, splat(1e30f));
  const Real skin = ramp_between((skin_a * a + skin_b * b) / vsqrt(square + 1.0f), 0.7f, 0.93f);
  return (1.0f - 0.8f * skin) * (vivid * vivid) / (vivid * vivid + square);
}

INLINE Rgba saturate(Rgba pixel, GLOBAL const Adjustment *by) {
  Rgba roots = to_lab_roots(pixel, by->to_xyz);
  Real factor = splat(by->saturation);
  if (by->vibrance != 0)
    factor *= 1.0f + by->vibrance * share_of_vibrance(roots);
  roots.r = roots.g + factor * (roots.r - roots.g);
  roots.b = roots.g + factor * (roots.b - roots.g);
  return from_lab_roots(roots, by->from_xyz);
}

POINT_OPERATION(adjust, Adjustment) {
  if (by->balances)
    pixel = transform(pixel, by->balance);
  if (by->has_levels) {
    pixel = curve_color(pixel, by->to_levels);
    pixel = curve_color((Rgba){level(pixel.r, by), level(pixel.g, by), level(pixel.b, by), pixel.a},
                        by->from_levels);
  }
  return by->saturates ? saturate(pixel, by) : pixel;
}

#endif
