/* The veil of haze, from the dark channel (He, Sun and Tang 2009). An opening takes the place of
 * their erosion, so that a skyline stays where it is and gets no halo. */
#include "kernels/passes/common/window.h"
#include "kernels/passes/dehaze/dehaze.h"

/* Added to the dark channel's variance: detail below its root is the scene's, and not the veil's.
 */
#define RIDGE 1e-3f

typedef struct {
  int radius;
  float sign; /* −1 erodes */
} Extreme;

/* The picture is premultiplied. Where it is transparent, it counts as air. */
INLINE Rgba darkness(Rgba pixel, Rgba air, UNUSED NoParams none) {
  return grey_pixel(vclamp(dark_channel(pixel, air) + (1.0f - pixel.a), 0, 1));
}

INLINE Rgba extreme(WINDOW(dark), UNUSED WINDOW(same), Extreme by) {
  Real most = splat(-1);
  for (int dy = -by.radius; dy <= by.radius; dy++)
    for (int dx = -by.radius; dx <= by.radius; dx++)
      most = vmax(by.sign * LOOK(dark, dx, dy).r, most);
  return grey_pixel(by.sign * most);
}

INLINE Rgba moments(Rgba dark, Rgba opened, UNUSED NoParams none) {
  return (Rgba){dark.r, opened.r, dark.r * dark.r, dark.r * opened.r};
}

INLINE Rgba fit_line(Rgba means, UNUSED Rgba same, UNUSED NoParams none) {
  const Real slope = (means.a - means.r * means.g) / (means.b - means.r * means.r + RIDGE);
  return (Rgba){slope, slope, slope, means.g - slope * means.r};
}

POINT_PASS("veil", veil_darkness, NoParams, darkness)
WINDOW_PASS("veil", veil_extreme, Extreme, extreme)
POINT_PASS("veil", veil_moments, NoParams, moments)
POINT_PASS("veil", veil_fit, NoParams, fit_line)
