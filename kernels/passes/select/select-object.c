/* Brings an outline to the picture's edges. The fit is made on a reduced picture, and only its
 * result is applied at full size. */
#include "kernels/filters/select-object.h"
#include "kernels/passes/common/pyramid.h"
#include "kernels/passes/gaussian/gaussian.h"
#include "kernels/passes/matrix/linear.h"
#include "kernels/passes/plans.h"
#include "kernels/passes/select/matte-fit.cl"
#include "kernels/passes/select/select.h"

/* A cell of the outline stays at least so many pixels of the reduced picture. */
#define LEAST_CELL 1.5
/* The sigma of the neighbourhood whose colours are fitted, in cells. */
#define NEIGHBORHOOD 3.0
/* A steeper mask would have jagged edges. */
#define MOST_PULL_PER_PIXEL 0.7

static const NoParams none;

typedef struct {
  ClfxGraph *graph;
  const ClfxNode *colors, *distance;
  double cell; /* its side, in their pixels */
} Reduced;

/* `inputs` ends with NULL. */
static const ClfxNode *plan_pass(ClfxGraph *graph, const ClfxPass *pass, const void *params,
                                 int channels, const ClfxNode *const *inputs) {
  ClfxNode *node = clfx_graph_add_data(graph, pass, clfx_stored(*inputs), params, 60, channels);
  while (*++inputs)
    clfx_node_add_input(node, clfx_stored(*inputs));
  return node;
}

#define INPUTS(...) ((const ClfxNode *[]){__VA_ARGS__, NULL})

static const ClfxNode *plan_mean(const Reduced *reduced, const ClfxPass *pass, const void *params,
                                 const ClfxNode *const *inputs) {
  return clfx_plan_local_mean(reduced->graph, plan_pass(reduced->graph, pass, params, 4, inputs),
                              NEIGHBORHOOD * reduced->cell);
}

static Reduced reduce(const ClfxPlanning *step, ClfxInput picture, double cell, int halvings) {
  ClfxGraph *graph = step->graph;
  const ClfxNode *coarse = clfx_plan_outline_distance(step);
  const ClfxNode *colors = clfx_plan_halvings(
      graph, clfx_graph_add_data(graph, &matte_colors_pass, picture, &none, 20, 3), halvings);
  const double span = ldexp(CLFX_OUTLINE_SIDE, halvings);
  const ClfxNode *distance = clfx_plan_resample(
      graph, clfx_stored(coarse),
      clfx_axis_resize(graph, colors->width, span / step->input->width, CLFX_RESIZE_CUBIC),
      clfx_axis_resize(graph, colors->height, span / step->input->height, CLFX_RESIZE_CUBIC));
  return (Reduced){graph, colors, distance, ldexp(cell, -halvings)};
}

const ClfxNode *clfx_plan_select_object_step(const ClfxPlanning *step) {
  static const Which parts[] = {{0}, {1}};
  if (step->wants_outline)
    return clfx_plan_outline(step);
  ClfxGraph *graph = step->graph;
  const double cell = sqrt((double)step->input->width * step->input->height) / CLFX_OUTLINE_SIDE;
  const double reach = step->values[REACH].number;
  const int halvings = clfx_count_halvings(cell, LEAST_CELL);
  const ClfxInput picture = {.node = step->input, .light = CLFX_LIGHT_PERCEPTUAL};
  const Reduced in = reduce(step, picture, cell, halvings);

  const ClfxNode *sides[2], *scatters[2];
  for (int i = 0; i < 2; i++)
    sides[i] = plan_mean(&in, &matte_sides_pass, &parts[i], INPUTS(in.colors, in.distance));
  for (int i = 0; i < 2; i++)
    scatters[i] = plan_mean(&in, &matte_scatter_pass, &parts[i],
                            INPUTS(in.colors, in.distance, sides[1], sides[0]));
  const ClfxNode *fit = plan_pass(graph, &matte_solve_pass, &none, 4,
                                  INPUTS(sides[1], sides[0], scatters[0], scatters[1]));
  const ClfxNode *errors =
      plan_mean(&in, &matte_errors_pass, &none, INPUTS(in.colors, in.distance, fit));
  const Pull pull = {(float)(4 / reach), (float)(MOST_PULL_PER_PIXEL * MAX(cell, 2))};
  const ClfxNode *stretched = plan_pass(graph, &matte_stretch_pass, &none, 4, INPUTS(fit, errors));
  const ClfxNode *pulled = plan_pass(graph, &matte_pulls_pass, CLFX_GRAPH_COPY(graph, pull), 3,
                                     INPUTS(in.distance, errors));

  const double trusted = MIN(6 * reach, FARTHEST * 0.6);
  const Matte by = {(float)(0.18 / reach), (float)(0.004 / reach),
                    clfx_ramp(MAX(trusted, 1 / cell), trusted / 2)};
  ClfxNode *mask = PLAN_OPERATION(graph, matte, picture, by, 80);
  clfx_operation_add_coarse(mask, stretched, halvings);
  clfx_operation_add_coarse(mask, pulled, halvings);
  clfx_node_make_data(mask, 1);
  if (step->values[OUTPUT].choice == OUTPUT_MASK)
    return mask;

  const ClfxNode *gap =
      plan_pass(graph, &matte_difference_pass, &none, 3, INPUTS(sides[1], sides[0]));
  ClfxNode *cut = PLAN_OPERATION(graph, cut_out, picture, by, 50);
  clfx_node_add_input(cut, clfx_stored(mask));
  clfx_operation_add_coarse(cut, gap, halvings);
  cut->format.alpha = TRUE;
  return cut;
}
