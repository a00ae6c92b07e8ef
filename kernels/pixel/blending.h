/* Mixes a step's result with its input, by the step's opacity, mask and `apply`. */
#ifndef CLFX_BLENDING_H
#define CLFX_BLENDING_H

#include "kernels/pixel/colors.h"

/* In the order of the `apply` parameter. */
enum { APPLY_ALL, APPLY_LIGHTNESS, APPLY_COLOR };

typedef struct {
  float at_black, to_white; /* the result's weight where the mask is 0, and what a mask of 1 adds */
  int apply, has_alpha;
  ClfxColorMatrix to_xyz, from_xyz;
  int is_deep; /* the drawable has more than 16 bits */
} Blend;

INLINE Rgba with_lightness(Rgba color, Rgba lightness, Blend by) {
  const Rgba roots = to_lab_roots(color, by.to_xyz);
  const Real wanted = lab_root(transform(lightness, by.to_xyz).g), shift = wanted - roots.g;
  return from_lab_roots((Rgba){roots.r + shift, wanted, roots.b + shift, color.a}, by.from_xyz);
}

/* `mask` is premultiplied. */
INLINE Real blend_weight(Rgba mask, Blend by) {
  return by.at_black + by.to_white * vclamp((mask.r + mask.g + mask.b) * (1.0f / 3), 0, 1);
}

/* Both colours are in linear light. */
INLINE Rgba blend(Rgba before, Rgba after, Real weight, Blend by) {
  const Real alpha = before.a * (1.0f - weight) + after.a * weight;
  const Real share =
      by.has_alpha ? pick(alpha > 1e-12f, after.a * weight / vmax(alpha, splat(1e-12f)), weight)
                   : weight;
  if (by.apply != APPLY_ALL)
    after = by.apply == APPLY_LIGHTNESS ? with_lightness(before, after, by)
                                        : with_lightness(after, before, by);
  const Real rest = 1.0f - share;
  return (Rgba){before.r * rest + after.r * share, before.g * rest + after.g * share,
                before.b * rest + after.b * share, alpha};
}

#endif
