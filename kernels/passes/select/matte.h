/* The point operations that give select-object's result at full size. */
#ifndef CLFX_MATTE_H
#define CLFX_MATTE_H

#include "kernels/passes/masks/masks.h"

/* Transparency counts as white, as it does for the network. */
INLINE Rgba as_matted(Rgba pixel) {
  const Rgba color = centered(pixel);
  const Real white = 0.5f - 0.5f * color.a;
  return (Rgba){color.r + white, color.g + white, color.b + white, splat(1)};
}

/* `fit` is the weights of the colours, and a constant. */
INLINE Real fitted_share(Rgba color, Rgba fit) {
  return color.r * fit.r + color.g * fit.g + color.b * fit.b + fit.a;
}

typedef struct {
  /* How the outline's pull grows with the square of the distance from it. Hair strays far outside,
   * and the background seldom shows far inside. */
  float inside, outside;
  Ramp distrust; /* of the colours, by that distance */
} Matte;

/* Of the picture, the fit, and the distance with its weights inside and outside. */
POINT_OPERATION(matte, Matte) {
  const Real distance = third.r, length = vabs(distance);
  const Mask is_inside = distance > 0.0f;
  const Real pull =
      distance * pick(is_inside, third.g + by->inside * length, third.b + by->outside * length);
  const Real share = vclamp(fitted_share(as_matted(pixel), second) + pull, 0, 1);
  const Real far = ramp(length, by->distrust);
  return grey_pixel(pick(is_inside, 1.0f - (1.0f - far) * (1.0f - share), (1.0f - far) * share));
}

INLINE Real without_background(Real value, Real change) {
  return vmin(vmax(value + change, vmin(value, splat(0))), vmax(value, splat(1)));
}

/* Of the picture, the mask, and the object's local colour less the background's. The background's
 * share of a pixel takes the object's colour. A pixel that is cut away keeps its own. */
POINT_OPERATION(cut_out, Matte) {
  const Real share = (1.0f - second.r) * vmin(second.r * 64.0f, splat(1)) * vclamp(pixel.a, 0, 1);
  return (Rgba){without_background(pixel.r, share * third.r),
                without_background(pixel.g, share * third.g),
                without_background(pixel.b, share * third.b), pixel.a * second.r};
}

#endif
