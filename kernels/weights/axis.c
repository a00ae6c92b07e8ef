#include "kernels/weights/axis.h"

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
