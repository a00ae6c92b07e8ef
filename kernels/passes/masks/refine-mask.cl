/* A guided filter in colour (He, Sun and Tang 2010) in which a pixel counts by how sure its side of
 * the mask is. So the fit learns from the object and from the background, and not from the strip
 * between them, where the rough mask is wrong. */
#include "kernels/passes/common/window.h"
#include "kernels/passes/masks/masks.h"

/* Added to the colours' variances: a difference below its root is no edge. */
#define RIDGE 4e-4f
/* What a pixel on the rough edge still counts, for a mask that is sure nowhere. */
#define LEAST_WEIGHT 0.02f

typedef struct {
  int part; /* which four of the fourteen sums */
} Sums;

typedef struct {
  int x, y;   /* one step; the other is at a right angle to it */
  float sign; /* −1 shrinks */
} Growth;

INLINE Rgba mask_of(Rgba pixel, UNUSED Rgba same, UNUSED NoParams none) {
  return grey_pixel(vclamp((pixel.r + pixel.g + pixel.b) * pixel.a * (1.0f / 3), 0, 1));
}

INLINE Rgba color_of(Rgba guide, UNUSED Rgba same, UNUSED NoParams none) {
  return centered(guide);
}

INLINE Rgba with_mean(Rgba mask, Rgba mean, UNUSED NoParams none) {
  return (Rgba){mask.r, mask.r, mask.r, mean.r};
}

INLINE Rgba weighted_sums(Rgba color, Rgba mask, Rgba mean, Sums which) {
  const Real sure = (2.0f * mean.r - 1.0f) * (2.0f * mask.r - 1.0f), square = sure * sure;
  const Real w = LEAST_WEIGHT + square * square;
  const Real r = w * color.r, g = w * color.g, b = w * color.b;
  if (which.part == 0)
    return (Rgba){r, g, b, w};
  if (which.part == 1)
    return (Rgba){r * mask.r, g * mask.r, b * mask.r, w * mask.r};
  return which.part == 2 ? (Rgba){r * color.r, g * color.g, b * color.b, w}
                         : (Rgba){r * color.g, r * color.b, g * color.b, w};
}

/* The colours' weights, and the constant. */
INLINE Rgba solve(Rgba colors, Rgba masked, Rgba squares, Rgba products, UNUSED NoParams none) {
  const Real unit = 1.0f / colors.a;
  const Real r = colors.r * unit, g = colors.g * unit, b = colors.b * unit, mask = masked.a * unit;
  const Rgba w = solve_colors(
      (Rgba){squares.r * unit - r * r + RIDGE, squares.g * unit - g * g + RIDGE,
             squares.b * unit - b * b + RIDGE, unit},
      (Rgba){products.r * unit - r * g, products.g * unit - r * b, products.b * unit - g * b, unit},
      (Rgba){masked.r * unit - r * mask, masked.g * unit - g * mask, masked.b * unit - b * mask,
             unit});
  return (Rgba){w.r, w.g, w.b, mask - w.r * r - w.g * g - w.b * b};
}

INLINE Rgba grow(WINDOW(mask), UNUSED WINDOW(same), Growth by) {
  Real most = splat(-1);
  for (int i = -1; i <= 1; i++)
    for (int j = -1; j <= 1; j++)
      most = vmax(by.sign * LOOK(mask, i * by.x - j * by.y, i * by.y + j * by.x).r, most);
  return grey_pixel(by.sign * most);
}

POINT_PASS("refine-mask", refine_read_mask, NoParams, mask_of)
POINT_PASS("refine-mask", refine_read_guide, NoParams, color_of)
POINT_PASS("refine-mask", refine_pair, NoParams, with_mean)
POINT_PASS_OF_THREE("refine-mask", refine_sums, Sums, weighted_sums)
POINT_PASS_OF_FOUR("refine-mask", refine_solve, NoParams, solve)
WINDOW_PASS("refine-mask", refine_grow, Growth, grow)
