#include "kernels/passes/gaussian/gaussian.h"

#include "kernels/passes/matrix/linear.h"

static const ClfxAxis *or_unchanged(ClfxGraph *graph, const ClfxAxis *axis, int size) {
  const double one = 1;
  return axis ? axis : clfx_axis_uniform(graph, size, &one, 0);
}

/* An axis that is NULL has fewer levels than the other, and stays as it is. */
static ClfxNode *plan_level(ClfxGraph *graph, ClfxInput input, const ClfxAxis *across,
                            const ClfxAxis *down) {
  return clfx_plan_resample(graph, input, or_unchanged(graph, across, input.node->width),
                            or_unchanged(graph, down, input.node->height));
}

static ClfxNode *plan_coarse(ClfxGraph *graph, ClfxInput input, double sigma_x, double sigma_y,
                             ClfxBlurAccuracy accuracy) {
  const ClfxGaussianAxis x =
      clfx_gaussian_axis(graph, input.node->width, sigma_x, input.edge, accuracy);
  const ClfxGaussianAxis y =
      clfx_gaussian_axis(graph, input.node->height, sigma_y, input.edge, accuracy);
  const int levels = MAX(x.levels, y.levels);
  const ClfxEdge edge = input.edge;
  input.edge = CLFX_EDGE_CLAMP;
  for (int level = 0; level < levels; level++)
    input = (ClfxInput){.node = plan_level(graph, input, x.shrink[level], y.shrink[level]),
                        .light = input.light};
  input.edge = edge;
  ClfxNode *node = plan_level(graph, input, x.blur, y.blur);
  for (int level = levels - 1; level >= 0; level--)
    node = plan_level(graph, (ClfxInput){.node = node, .light = input.light}, x.enlarge[level],
                      y.enlarge[level]);
  return node;
}

ClfxNode *clfx_plan_gaussian(ClfxGraph *graph, ClfxInput input, double sigma_x, double sigma_y,
                             ClfxBlurAccuracy accuracy) {
  ClfxNode *node;
  input.reach_x = input.reach_y = 0;
  if (!clfx_sample_is_integer(graph->format.type))
    accuracy = clfx_accuracy_above_white(accuracy);
  if (!clfx_blur_can_shrink(MAX(sigma_x, sigma_y), accuracy)) {
    const double *across = clfx_gaussian_taps(graph, sigma_x, accuracy.tail, &input.reach_x);
    const double *down = clfx_gaussian_taps(graph, sigma_y, accuracy.tail, &input.reach_y);
    node = clfx_plan_separable(graph, input, across, down);
  } else {
    node = plan_coarse(graph, input, sigma_x, sigma_y, accuracy);
  }
  clfx_node_finish(node, input);
  return node;
}

ClfxNode *clfx_plan_local_mean(ClfxGraph *graph, const ClfxNode *data, double sigma) {
  static const ClfxBlurAccuracy accuracy = {
      .tail = 1e-7, .steps_per_sigma = 3, .coarse_sigmas = 5.5};
  return clfx_plan_gaussian(graph, clfx_stored(data), sigma, sigma, accuracy);
}
