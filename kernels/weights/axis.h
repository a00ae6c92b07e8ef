/* A linear map along one axis of an image: each output is a weighted sum of consecutive inputs. */
#pragma once

#include "kernels/api/graph.h"

typedef struct {
  int start;   /* the first input; it never decreases from one output to the next */
  int weights; /* where the output's weights begin; outputs may share them */
} ClfxAxisEntry;

typedef struct {
  int size; /* of the output */
  int taps;
  ClfxAxisEntry *entries;
  GArray *weights; /* of float */
} ClfxAxis;

/* Owned by the graph. */
ClfxAxis *clfx_axis_new(ClfxGraph *graph, int size, int taps);

/* Gives an output weights of its own, all 0, to be filled before the next call. */
float *clfx_axis_set(ClfxAxis *axis, int output, int start);

/* Gives an output the weights of an earlier one. */
void clfx_axis_repeat(ClfxAxis *axis, int output, int start, int earlier);

/* The same 2·reach + 1 weights, centred on every output. */
ClfxAxis *clfx_axis_uniform(ClfxGraph *graph, int size, const double *weights, int reach);

typedef enum { CLFX_RESIZE_LINEAR, CLFX_RESIZE_CUBIC } ClfxResize;

/* Outputs lie `step` inputs apart. Where that shrinks, the filter widens in proportion. */
ClfxAxis *clfx_axis_resize(ClfxGraph *graph, int size, double step, ClfxResize filter);

/* Keys's cubic. A `slope` of −0.5 gives Catmull and Rom's. */
double clfx_cubic_weight(double offset, double slope);

static inline const float *clfx_axis_weights(const ClfxAxis *axis, int output) {
  return &g_array_index(axis->weights, float, axis->entries[output].weights);
}
