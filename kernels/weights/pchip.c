#include "kernels/weights/pchip.h"

#include <math.h>

static double length_of(const ClfxMatrix *points, int segment) {
  return clfx_point_x(points, segment + 1) - clfx_point_x(points, segment);
}

static double secant_of(const ClfxMatrix *points, int segment) {
  return (clfx_point_y(points, segment + 1) - clfx_point_y(points, segment)) /
         length_of(points, segment);
}

/* The slope of the parabola through the last three points, held to what cannot overshoot. */
static double end_slope(const ClfxMatrix *points, int outer, int inner) {
  const double h = length_of(points, outer), next_h = length_of(points, inner);
  const double secant = secant_of(points, outer), next_secant = secant_of(points, inner);
  const double slope = ((2 * h + next_h) * secant - h * next_secant) / (h + next_h);
  return slope * secant <= 0 ? 0 : copysign(MIN(fabs(slope), 3 * fabs(secant)), secant);
}

static double slope_at(const ClfxMatrix *points, int index) {
  const int last = points->height - 1;
  if (last == 1)
    return secant_of(points, 0);
  if (index == 0)
    return end_slope(points, 0, 1);
  if (index == last)
    return end_slope(points, last - 1, last - 2);
  const double before = secant_of(points, index - 1), after = secant_of(points, index);
  const double weight_before = 2 * length_of(points, index) + length_of(points, index - 1),
               weight_after = length_of(points, index) + 2 * length_of(points, index - 1);
  return before * after <= 0
             ? 0
             : (weight_before + weight_after) / (weight_before / before + weight_after / after);
}

ClfxCubic clfx_pchip_segment(const ClfxMatrix *points, int index) {
  const double h = length_of(points, index), secant = secant_of(points, index);
  const double start = slope_at(points, index), end = slope_at(points, index + 1);
  return (ClfxCubic){start, (3 * secant - 2 * start - end) / h,
                     (start + end - 2 * secant) / (h * h)};
}

double clfx_pchip_at(const ClfxMatrix *points, double x) {
  double y = clfx_point_y(points, 0);
  for (int i = 0; i + 1 < points->height; i++) {
    const ClfxCubic cubic = clfx_pchip_segment(points, i);
    const double t = CLAMP(x - clfx_point_x(points, i), 0, length_of(points, i));
    y += t * (cubic.a + t * (cubic.b + t * cubic.c));
  }
  return y;
}
