#include "plugin/recipe/curve-text.h"

#include "kernels/weights/pchip.h"
#include "plugin/recipe/input-error.h"
#include "plugin/recipe/matrix.h"

#include <stdlib.h>

static int compare_inputs(const void *a, const void *b) {
  const double first = *(const double *)a, second = *(const double *)b;
  return (first > second) - (first < second);
}

static gboolean check_points(const ClfxMatrix *points, GError **error) {
  if (points->width != 2 || points->height < 2 || points->height > CLFX_MAX_CURVE_POINTS)
    return clfx_refuse(error, _("A curve has 2 to %d points, written as: 0 0; 0.25 0.2; 1 1"),
                       CLFX_MAX_CURVE_POINTS);
  for (int i = 0; i < 2 * points->height; i++)
    if (points->cells[i] < 0 || points->cells[i] > 1)
      return clfx_refuse(error, _("A curve's values go from 0 to 1. Divide levels by 255."));
  return TRUE;
}

ClfxMatrix *clfx_curve_parse(const char *text, GError **error) {
  g_autoptr(ClfxMatrix) points = clfx_table_parse(*text ? text : "0 0; 1 1", error);
  if (!points || !check_points(points, error))
    return NULL;
  qsort(points->cells, (size_t)points->height, 2 * sizeof(double), compare_inputs);
  for (int i = 1; i < points->height; i++)
    if (clfx_point_x(points, i) - clfx_point_x(points, i - 1) < 0.999 * CLFX_LEAST_CURVE_STEP) {
      clfx_refuse(error, _("Two points of the curve have almost the same input."));
      return NULL;
    }
  return g_steal_pointer(&points);
}
