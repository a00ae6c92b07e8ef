/* The point operations that make masks. */
#ifndef CLFX_MASKS_H
#define CLFX_MASKS_H

#include "kernels/passes/points/operation.h"
#include "kernels/pixel/ramp.h"

/* In the order of the `shape` parameter. */
enum { SHAPE_LINEAR, SHAPE_MIRRORED, SHAPE_RADIAL };

typedef struct {
  int shape;
  float start_x, start_y; /* as a column and a row */
  float along_x, along_y; /* the way to the end, over its squared length */
  float per_aspect;
  Ramp fade;
} Gradient;

POINT_OPERATION(gradient, Gradient) {
  const Real x = at.x - by->start_x, y = at.y - by->start_y;
  Real t = x * by->along_x + y * by->along_y;
  if (by->shape == SHAPE_MIRRORED)
    t = vabs(t);
  if (by->shape == SHAPE_RADIAL) {
    const Real aside = (x * by->along_y - y * by->along_x) * by->per_aspect;
    t = vsqrt(t * t + aside * aside);
  }
  return grey_pixel(1.0f - ramp(t, by->fade));
}

/* L*, a* and b* over 100, with the lightness counted less: an object has many shades. */
INLINE Rgba as_compared(Rgba roots) {
  return (Rgba){0.3f * lightness_of(roots.g), 5.0f * (roots.r - roots.g),
                2.0f * (roots.g - roots.b), roots.a};
}

typedef struct {
  ClfxColorMatrix to_xyz;
  Ramp darker, lighter, farther; /* the first is of the negated lightness */
  int n_colors;
  float colors[CLFX_MAX_COLORS][3]; /* as compared */
} Range;

POINT_OPERATION(range, Range) {
  const Rgba roots = to_lab_roots(pixel, by->to_xyz), own = as_compared(roots);
  const Real lightness = vclamp(lightness_of(roots.g), 0, 1);
  /* A colour that is hidden selects nothing. */
  Real weight = vclamp(16.0f * pixel.a, 0, 1) * (1.0f - ramp(-lightness, by->darker)) *
                (1.0f - ramp(lightness, by->lighter));
  Real nearest = splat(by->n_colors ? 1e30f : 0);
  for (int i = 0; i < by->n_colors; i++) {
    const Real l = own.r - by->colors[i][0], a = own.g - by->colors[i][1],
               b = own.b - by->colors[i][2];
    nearest = vmin(l * l + a * a + b * b, nearest);
  }
  return grey_pixel(weight * (1.0f - ramp(vsqrt(nearest), by->farther)));
}

/* The guide's colour as refine-mask fits it. Centring it keeps the sums of squares small.
 * Transparency counts as middle grey, so that a mask follows no hidden edge. */
INLINE Rgba centered(Rgba guide) {
  const Real cover = vclamp(guide.a, 0, 1);
  return (Rgba){(vclamp(guide.r, 0, 1) - 0.5f) * cover, (vclamp(guide.g, 0, 1) - 0.5f) * cover,
                (vclamp(guide.b, 0, 1) - 0.5f) * cover, cover};
}

/* Solves for the weights of three colours, by Cholesky's method. The symmetric matrix has `squares`
 * on its diagonal, and `products` at red-green, red-blue and green-blue. */
INLINE Rgba solve_colors(Rgba squares, Rgba products, Rgba with) {
  const Real rr = squares.r, rg = products.r, rb = products.g, g_by_r = rg / rr, b_by_r = rb / rr;
  const Real gg = squares.g - g_by_r * rg, gb = products.b - g_by_r * rb, b_by_g = gb / gg;
  const Real bb = squares.b - b_by_r * rb - b_by_g * gb;
  const Real with_g = with.g - g_by_r * with.r, with_b = with.b - b_by_r * with.r - b_by_g * with_g;
  const Real blue = with_b / bb, green = with_g / gg - b_by_g * blue;
  return (Rgba){with.r / rr - g_by_r * green - b_by_r * blue, green, blue, with.a};
}

typedef struct {
  Ramp contrast, trust;
} MaskFit;

/* Of the guide, the fitted weights of its colours with a constant, and the rough mask with its
 * local mean as alpha. Where that mean is near 0 or 1, no edge is near and the mask stays. */
POINT_OPERATION(refine_mask, MaskFit) {
  const Rgba color = centered(pixel);
  const Real fitted = color.r * second.r + color.g * second.g + color.b * second.b + second.a;
  const Real rough = third.r, near_edge = ramp(vmin(third.a, 1.0f - third.a), by->trust);
  const Real stretched = vclamp((fitted - by->contrast.start) * by->contrast.slope, 0, 1);
  return grey_pixel(rough + near_edge * (stretched - rough));
}

#ifndef __OPENCL_VERSION__
const ClfxNode *clfx_plan_white_mask(ClfxGraph *graph);
#endif

#endif
