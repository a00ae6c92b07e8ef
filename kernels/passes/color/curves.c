#include "kernels/filters/curves.h"
#include "kernels/passes/color/curves.h"
#include "kernels/passes/plans.h"
#include "kernels/weights/pchip.h"

static gboolean is_identity(const ClfxMatrix *points) {
  for (int i = 0; i < points->height; i++)
    if (clfx_point_x(points, i) != clfx_point_y(points, i))
      return FALSE;
  return clfx_point_x(points, 0) == 0 && clfx_point_x(points, points->height - 1) == 1;
}

/* Returns the number of segments. */
static int fill_curve(Curve *curve, const ClfxMatrix *points) {
  curve->n_segments = is_identity(points) ? 0 : points->height - 1;
  curve->first = (float)clfx_point_y(points, 0);
  for (int i = 0; i < curve->n_segments; i++) {
    const ClfxCubic cubic = clfx_pchip_segment(points, i);
    const double start = clfx_point_x(points, i);
    curve->segments[i] = (Segment){(float)start, (float)(clfx_point_x(points, i + 1) - start),
                                   (float)cubic.a, (float)cubic.b, (float)cubic.c};
  }
  return curve->n_segments;
}

const ClfxNode *clfx_plan_curves_step(const ClfxPlanning *step) {
  Curves by = {0};
  int segments = 3 * fill_curve(&by.all, step->values[RGB].matrix);
  for (int channel = 0; step->input->format.colors == 3 && channel < 3; channel++)
    segments += fill_curve(&by.channels[channel], step->values[RED + channel].matrix);
  const ClfxInput input = {.node = step->input, .light = CLFX_LIGHT_PERCEPTUAL};
  return segments ? PLAN_OPERATION(step->graph, curves, input, by, 20 + 8.0 * segments)
                  : step->input;
}
