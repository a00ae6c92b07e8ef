#include "kernels/weights/axis.h"

#include <math.h>

ClfxAxis *clfx_axis_new(ClfxGraph *graph, int size, int taps) {
  ClfxAxis *axis = clfx_graph_allocate(graph, sizeof *axis);
  axis->size = size;
  axis->taps = taps;
  axis->entries = clfx_graph_allocate(graph, size * sizeof *axis->entries);
  axis->weights =
      clfx_graph_own(graph, g_array_new(FALSE, TRUE, sizeof(float)), (GDestroyNotify)g_array_unref);
  return axis;
}

float *clfx_axis_set(ClfxAxis *axis, int output, int start) {
  const guint first = axis->weights->len;
  g_array_set_size(axis->weights, first + axis->taps);
  axis->entries[output] = (ClfxAxisEntry){start, (int)first};
  return &g_array_index(axis->weights, float, first);
}

void clfx_axis_repeat(ClfxAxis *axis, int output, int start, int earlier) {
  axis->entries[output] = (ClfxAxisEntry){start, axis->entries[earlier].weights};
}

ClfxAxis *clfx_axis_uniform(ClfxGraph *graph, int size, const double *weights, int reach) {
  ClfxAxis *axis = clfx_axis_new(graph, size, 2 * reach + 1);
  float *first = clfx_axis_set(axis, 0, -reach);
  for (int i = 0; i < axis->taps; i++)
    first[i] = (float)weights[i];
  for (int output = 1; output < size; output++)
    clfx_axis_repeat(axis, output, output - reach, 0);
  return axis;
}

double clfx_cubic_weight(double offset, double slope) {
  const double t = MIN(fabs(offset), 2);
  return t <= 1 ? ((slope + 2) * t - slope - 3) * t * t + 1 : slope * (((t - 5) * t + 8) * t - 4);
}

ClfxAxis *clfx_axis_resize(ClfxGraph *graph, int size, double step, ClfxResize filter) {
  const double width = MAX(step, 1), reach = filter == CLFX_RESIZE_CUBIC ? 2 * width : width;
  ClfxAxis *axis = clfx_axis_new(graph, size, (int)ceil(2 * reach));
  for (int output = 0; output < size; output++) {
    const double center = (output + 0.5) * step - 0.5;
    const int start = (int)floor(center - reach) + 1;
    float *weights = clfx_axis_set(axis, output, start), sum = 0;
    for (int i = 0; i < axis->taps; i++) {
      const double offset = fabs(start + i - center) / width;
      sum += weights[i] = (float)(filter == CLFX_RESIZE_CUBIC ? clfx_cubic_weight(offset, -0.5)
                                                              : MAX(1 - offset, 0));
    }
    for (int i = 0; i < axis->taps; i++)
      weights[i] /= sum;
  }
  return axis;
}
