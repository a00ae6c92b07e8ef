#include "kernels/filters/smooth-skin.h"
#include "kernels/passes/common/pyramid.h"
#include "kernels/passes/gaussian/gaussian.h"
#include "kernels/passes/plans.h"
#include "kernels/passes/skin/even-skin.cl"
#include "kernels/passes/skin/smooth-skin.h"

/* The default size is this share of the picture's mean side. */
#define USUAL_SIZE (1.0 / 60)
/* Sigmas, as shares of the size. */
#define PORES (1.0 / 20)
#define BLOTCHES 0.4
#define HEM 0.2
/* The even skin is found at a scale at which the size is at least so many pixels. */
#define COARSE_SIZE 8

const ClfxNode *clfx_plan_smooth_skin_step(const ClfxPlanning *step) {
  static const NoParams none;
  ClfxGraph *graph = step->graph;
  const ClfxValue *values = step->values;
  const Smoothing by = {(float)values[AMOUNT].number, (float)values[TEXTURE].number - 1};
  if (by.amount == 0 && by.more_texture == 0)
    return step->input;
  const double size = values[SIZE].number
                          ? values[SIZE].number
                          : USUAL_SIZE * sqrt((double)step->input->width * step->input->height);
  const int halvings = clfx_count_halvings(size, COARSE_SIZE);
  const double coarse_size = ldexp(size, -halvings);
  const ClfxInput input = {.node = step->input, .light = CLFX_LIGHT_PERCEPTUAL};
  const ClfxNode *seen = clfx_graph_add_data(graph, &skin_visible_pass, input, &none, 20, 4);
  const ClfxNode *poreless = clfx_plan_local_mean(graph, seen, MAX(PORES * size, 0.6));
  const ClfxNode *means = clfx_plan_local_mean(graph, clfx_plan_halvings(graph, seen, halvings),
                                               BLOTCHES * coarse_size);
  const Complexion complexion = {step->input->format.colors == 3};
  const ClfxNode *even =
      clfx_plan_local_mean(graph,
                           clfx_graph_add_data(graph, &skin_even_pass, clfx_stored(means),
                                               CLFX_GRAPH_COPY(graph, complexion), 80, 4),
                           HEM * coarse_size);
  ClfxNode *node = PLAN_OPERATION(graph, smooth_skin, input, by, 80);
  clfx_node_add_input(node, clfx_stored(poreless));
  clfx_operation_add_coarse(node, even, halvings);
  return node;
}
