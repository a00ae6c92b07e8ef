/* dehaze's point operation. */
#ifndef CLFX_DEHAZE_H
#define CLFX_DEHAZE_H

#include "kernels/passes/points/operation.h"

typedef struct {
  float per_veil, even; /* the share of the air's light that goes, or for less than 0 comes */
} Haze;

/* The most haze that a colour can hold, as a share of the air's light. */
INLINE Real dark_channel(Rgba pixel, Rgba air) {
  return vclamp(vmin(vmin(pixel.r / air.r, pixel.g / air.g), pixel.b / air.b), 0, 1);
}

/* Of the picture, the veil's slope and offset against the dark channel, and the air's colour. */
POINT_OPERATION(dehaze, Haze) {
  const Real dark = dark_channel(pixel, third);
  const Real veil = vmin(vmax(second.r * dark + second.a, splat(0)), dark);
  /* A sky is all veil. Taking all of that out would turn its noise into blotches. */
  const Real cube = veil * veil * veil;
  const Real share = by->per_veil * veil * (0.95f - 0.3f * cube * cube) + by->even;
  const Real gain = by->per_veil > 0 ? 1.0f / (1.0f - share) : 1.0f + share, air = 1.0f - gain;
  return (Rgba){gain * pixel.r + air * third.r, gain * pixel.g + air * third.g,
                gain * pixel.b + air * third.b, pixel.a};
}

#endif
