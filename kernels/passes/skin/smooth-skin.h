/* smooth-skin's point operation. */
#ifndef CLFX_SMOOTH_SKIN_H
#define CLFX_SMOOTH_SKIN_H

#include "kernels/passes/points/operation.h"

typedef struct {
  float amount, more_texture;
} Smoothing;

/* A difference from the skin round it that is well above this is a feature, such as a lash. */
#define FEATURE_CONTRAST 0.16f

/* Of the picture; the same without its pores; and the even skin, premultiplied by how surely this
 * is skin. */
POINT_OPERATION(smooth_skin, Smoothing) {
  const Real skin = vmax(third.a, splat(0)), unit = 1.0f / vmax(skin, splat(1e-4f));
  const Real r = third.r - skin * second.r, g = third.g - skin * second.g,
             b = third.b - skin * second.b;
  const Real contrast =
      (r * r + g * g + b * b) * unit * unit * (1 / (3 * FEATURE_CONTRAST * FEATURE_CONTRAST));
  const Real share = 1.0f / (1.0f + contrast * contrast), evening = share * by->amount;
  const Real pores = share * skin * by->more_texture;
  return (Rgba){pixel.r + evening * r + pores * (pixel.r * pixel.a - second.r),
                pixel.g + evening * g + pores * (pixel.g * pixel.a - second.g),
                pixel.b + evening * b + pores * (pixel.b * pixel.a - second.b), pixel.a};
}

#endif
