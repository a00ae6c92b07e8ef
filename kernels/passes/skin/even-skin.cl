/* The skin without its blotches: a local mean, wherever the colour is skin's and the tones round it
 * are calm. Eyes, lips, brows and hair are not calm. */
#include "kernels/passes/common/point.h"
#include "kernels/pixel/ramp.h"

/* The standard deviation, over the local tone, at which half of the smoothing is left. */
#define CALM 0.11f

typedef struct {
  int has_color;
} Complexion;

INLINE Real tone_of(Rgba color) {
  return (color.r + color.g + color.b) * (1.0f / 3);
}

/* The colour as it shows on black, and the square of its tone. */
INLINE Rgba visible(Rgba pixel, UNUSED Rgba same, UNUSED NoParams none) {
  const Real alpha = vclamp(pixel.a, 0, 1);
  const Rgba color = {vclamp(pixel.r, -16, 16) * alpha, vclamp(pixel.g, -16, 16) * alpha,
                      vclamp(pixel.b, -16, 16) * alpha, alpha};
  return (Rgba){color.r, color.g, color.b, tone_of(color) * tone_of(color)};
}

/* Skin of every shade is redder than it is green or blue, and not black, yellow or vivid. */
INLINE Real likeness_to_skin(Rgba color) {
  const Real unit = 1.0f / (vmax(color.r, splat(0)) + 0.02f);
  const Real over_green = (color.r - color.g) * unit, over_blue = (color.r - color.b) * unit;
  return ramp_between(over_green, 0.02f, 0.08f) * (1.0f - ramp_between(over_green, 0.45f, 0.6f)) *
         ramp_between(color.r, 0.15f, 0.3f) * ramp_between(over_blue, 0.04f, 0.14f) *
         (1.0f - ramp_between(over_blue, 0.7f, 0.85f));
}

INLINE Rgba even_skin(Rgba means, UNUSED Rgba same, Complexion by) {
  const Real tone = tone_of(means), scale = CALM * (0.95f * vmax(tone, splat(0)) + 0.02f);
  const Real unrest = vmax(means.a - tone * tone, splat(0)) / (scale * scale);
  const Real skin = (by.has_color ? likeness_to_skin(means) : splat(1)) / (1.0f + unrest * unrest);
  return (Rgba){skin * means.r, skin * means.g, skin * means.b, skin};
}

POINT_PASS("even-skin", skin_visible, NoParams, visible)
POINT_PASS("even-skin", skin_even, Complexion, even_skin)
