/* The point operations that give a step its opacity and mask. */
#ifndef CLFX_BLEND_H
#define CLFX_BLEND_H

#include "kernels/passes/points/operation.h"
#include "kernels/pixel/blending.h"

INLINE Rgba premultiplied(Rgba pixel) {
  return (Rgba){pixel.r * pixel.a, pixel.g * pixel.a, pixel.b * pixel.a, pixel.a};
}

/* Of the step's result, its input and its mask. Without a mask, `to_white` is 0. */
POINT_OPERATION(blend_step, Blend) {
  return blend(second, pixel, blend_weight(premultiplied(third), *by), *by);
}

/* Of a mask that a step has made, and the step's own mask. */
POINT_OPERATION(weigh_mask, Blend) {
  return grey_pixel(pixel.r * blend_weight(premultiplied(second), *by));
}

#endif
