/* replace-color's point operation, which matches by hue or by colour. */
#ifndef CLFX_REPLACE_COLOR_H
#define CLFX_REPLACE_COLOR_H

#include "kernels/passes/points/operation.h"
#include "kernels/passes/replace-color/selection.h"

typedef struct {
  float from[3], shift[3];
  /* For each channel, 1 over how far the brightest shade of `from` would lie above `to`. */
  float per_excess[3];
  int by_hue, output;
  float from_hue, per_chroma; /* the second is 1 / the chroma of `from` */
  Ramp distance, saturation;
} Replacement;

INLINE Real brightest(Rgba pixel) {
  return vmax(vmax(pixel.r, pixel.g), pixel.b);
}

INLINE Real chroma_of(Rgba pixel) {
  return brightest(pixel) - vmin(vmin(pixel.r, pixel.g), pixel.b);
}

INLINE Real saturation_of(Rgba pixel) {
  return chroma_of(pixel) / vmax(brightest(pixel), splat(0.1f));
}

/* In sixths of a turn, from -1 to 5. Grey has 0. */
INLINE Real hue_of(Rgba pixel) {
  const Mask red = pixel.r == brightest(pixel), green = pixel.g == brightest(pixel);
  const Real lean = pick(red, pixel.g - pixel.b, pick(green, pixel.b - pixel.r, pixel.r - pixel.g));
  return pick(red, splat(0), pick(green, splat(2), splat(4))) +
         lean / vmax(chroma_of(pixel), splat(1e-30f));
}

/* The lighter shades of a dark colour would pass white. They bend, so that they stay apart. */
INLINE Real moved(Real value, Real amount, GLOBAL const Replacement *by, int channel) {
  const Real straight = value + amount * by->shift[channel];
  const Real knee = vmax(value, splat(by->from[channel] + by->shift[channel]));
  const Real above = vmax(straight - knee, splat(0)), room = vmax(1.0f - knee, splat(1e-6f));
  const Real bend = above * vmax(1.0f - room * by->per_excess[channel], splat(0));
  return pick(bend > 0.0f, knee + above * room / (room + bend), straight);
}

POINT_OPERATION(replace_color, Replacement) {
  Real weight, amount;
  if (by->by_hue) {
    const Real turn = vabs(hue_of(pixel) - by->from_hue);
    weight = (1.0f - ramp(vmin(turn, 6.0f - turn) * (1.0f / 3), by->distance)) *
             ramp(saturation_of(pixel), by->saturation);
    amount = weight * chroma_of(pixel) * by->per_chroma;
  } else {
    const Real distance = vmax(vmax(vabs(pixel.r - by->from[0]), vabs(pixel.g - by->from[1])),
                               vabs(pixel.b - by->from[2]));
    weight = amount = 1.0f - ramp(distance, by->distance);
  }
  if (by->output != SHOW_IMAGE)
    return show_weight(pixel, weight, by->output);
  return (Rgba){moved(pixel.r, amount, by, 0), moved(pixel.g, amount, by, 1),
                moved(pixel.b, amount, by, 2), pixel.a};
}

#endif
