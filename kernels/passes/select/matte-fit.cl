/* Fisher's discriminant between the colours on the two sides of an outline, at each place. Where it
 * tells them apart well, it is the object's share of a pixel. The worse it does on a side, the
 * harder the outline pulls the mask there. */
#include "kernels/passes/common/point.h"
#include "kernels/passes/select/matte.h"

/* Added to the colours' variances: a difference below its root is no edge. */
#define RIDGE 1.5e-4f
/* What every pixel counts for either side, so that a mean is defined far from that side. */
#define LEAST_WEIGHT 1e-5f
/* So many deviations of the background's scatter are still 0, and of the object's still 1. */
#define BACKGROUND_MARGIN 1.2f
#define OBJECT_MARGIN 0.8f
#define MOST_MARGINS 0.45f

typedef struct {
  int part;
} Which;

typedef struct {
  float per_variance, most; /* the outline's pull for each cell of distance */
} Pull;

/* A pixel counts by how surely it is on its side. Loose hair makes the outside sure later. */
INLINE Real side_weight(Real distance, int is_object) {
  const Real sure = is_object ? ramp_between(distance, 0, 2) : ramp_between(-distance, 0, 4);
  return sure * sure + LEAST_WEIGHT;
}

INLINE Rgba matted_color(Rgba pixel, UNUSED Rgba same, UNUSED NoParams none) {
  return as_matted(pixel);
}

INLINE Rgba side_sums(Rgba color, Rgba distance, Which which) {
  const Real w = side_weight(distance.r, which.part);
  return (Rgba){w * color.r, w * color.g, w * color.b, w};
}

INLINE Rgba less_mean(Rgba color, Rgba sums) {
  const Real unit = 1.0f / sums.a;
  return (Rgba){color.r - sums.r * unit, color.g - sums.g * unit, color.b - sums.b * unit, color.a};
}

INLINE Rgba mean_difference(Rgba object, Rgba background, UNUSED NoParams none) {
  const Real unit = 1.0f / object.a;
  return less_mean((Rgba){object.r * unit, object.g * unit, object.b * unit, splat(1)}, background);
}

/* The squares of a colour's distance from its side's mean, or their mixed products. */
INLINE Rgba scatter_sums(Rgba color, Rgba distance, Rgba object, Rgba background, Which which) {
  const Mask in = distance.r > 0.0f;
  const Real w = pick(in, 0.5f * side_weight(distance.r, 1), side_weight(distance.r, 0));
  const Rgba e =
      less_mean(color, (Rgba){pick(in, object.r, background.r), pick(in, object.g, background.g),
                              pick(in, object.b, background.b), pick(in, object.a, background.a)});
  return which.part == 0 ? (Rgba){w * e.r * e.r, w * e.g * e.g, w * e.b * e.b, w}
                         : (Rgba){w * e.r * e.g, w * e.r * e.b, w * e.g * e.b, w};
}

/* It gives about 1 for the object's mean and 0 for the background's, or a half for both where they
 * are alike. */
INLINE Rgba discriminant(Rgba object, Rgba background, Rgba squares, Rgba products,
                         UNUSED NoParams none) {
  const Rgba gap = mean_difference(object, background, none);
  const Real unit = 1.0f / squares.a, mean_unit = 1.0f / background.a;
  const Rgba w = solve_colors(
      (Rgba){squares.r * unit + RIDGE, squares.g * unit + RIDGE, squares.b * unit + RIDGE, unit},
      (Rgba){products.r * unit, products.g * unit, products.b * unit, unit}, gap);
  const Real scale = 1.0f / (w.r * gap.r + w.g * gap.g + w.b * gap.b + 1.0f);
  const Real at_background = (w.r * background.r + w.g * background.g + w.b * background.b);
  return (Rgba){w.r * scale, w.g * scale, w.b * scale, (0.5f - at_background * mean_unit) * scale};
}

/* For the object and then the background: the squared error, and the weight. */
INLINE Rgba error_sums(Rgba color, Rgba distance, Rgba fit, UNUSED NoParams none) {
  const Real share = fitted_share(color, fit), lack = 1.0f - share;
  const Real inside = side_weight(distance.r, 1), outside = side_weight(distance.r, 0);
  const Real noise = RIDGE * (fit.r * fit.r + fit.g * fit.g + fit.b * fit.b);
  return (Rgba){inside * (lack * lack + noise), inside, outside * (share * share + noise), outside};
}

/* The share at which the mask leaves 0, and its slope from there. */
INLINE Point stretch_of(Rgba errors) {
  const Real low = BACKGROUND_MARGIN * vsqrt(vmax(errors.b / errors.a, splat(1e-8f)));
  const Real both = low + OBJECT_MARGIN * vsqrt(vmax(errors.r / errors.g, splat(1e-8f)));
  const Real kept = vmin(both, splat(MOST_MARGINS));
  return (Point){low * kept / both, 1.0f / (1.0f - kept)};
}

INLINE Rgba stretched_fit(Rgba fit, Rgba errors, UNUSED NoParams none) {
  const Point by = stretch_of(errors);
  return (Rgba){fit.r * by.y, fit.g * by.y, fit.b * by.y, (fit.a - by.x) * by.y};
}

INLINE Rgba pulls(Rgba distance, Rgba errors, Pull by) {
  const Real gain = by.per_variance * stretch_of(errors).y;
  return (Rgba){distance.r, vclamp(gain * errors.r / errors.g, 0, by.most),
                vclamp(gain * errors.b / errors.a, 0, by.most), splat(1)};
}

POINT_PASS("matte-fit", matte_colors, NoParams, matted_color)
POINT_PASS("matte-fit", matte_sides, Which, side_sums)
POINT_PASS("matte-fit", matte_difference, NoParams, mean_difference)
POINT_PASS_OF_FOUR("matte-fit", matte_scatter, Which, scatter_sums)
POINT_PASS_OF_FOUR("matte-fit", matte_solve, NoParams, discriminant)
POINT_PASS_OF_THREE("matte-fit", matte_errors, NoParams, error_sums)
POINT_PASS("matte-fit", matte_stretch, NoParams, stretched_fit)
POINT_PASS("matte-fit", matte_pulls, Pull, pulls)
