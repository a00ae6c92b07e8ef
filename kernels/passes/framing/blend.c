/* On the CPU the writer blends, as part of the step's last pass. On a device, where one more trip
 * through memory costs little, it is a point operation, so that no other kernel carries the code.
 */
#include "kernels/passes/framing/framing.h"

#include "kernels/api/params.h"
#include "kernels/passes/framing/blend.h"

static Blend blend_of(const ClfxGraph *graph, const ClfxNode *after, gboolean has_mask,
                      const ClfxValue *values) {
  const float opacity = (float)values[CLFX_OPACITY].number;
  const gboolean inverted = values[CLFX_INVERT_MASK].choice;
  return (Blend){.at_black = has_mask && !inverted ? 0 : opacity,
                 .to_white = !has_mask  ? 0
                             : inverted ? -opacity
                                        : opacity,
                 .apply = values[CLFX_APPLY].choice,
                 .has_alpha = after->format.alpha,
                 .to_xyz = graph->space->to_xyz,
                 .from_xyz = graph->space->from_xyz,
                 .is_deep = clfx_sample_bytes(graph->format.type) > 2};
}

/* The writer knows only the sRGB curve, and a whole-image pass should hold no more than it must. */
static gboolean suits_writer(const ClfxGraph *graph, const ClfxNode *after) {
  return !graph->for_device && !after->pass->whole && !clfx_node_is_operation(after) &&
         (graph->space->curve != CLFX_SPACE_OWN || after->light == CLFX_LIGHT_LINEAR);
}

ClfxNode *clfx_plan_blend(ClfxGraph *graph, const ClfxNode *before, ClfxNode *after,
                          const ClfxNode *mask, const ClfxValue *values) {
  const Blend by = blend_of(graph, after, mask != NULL, values);
  if (by.at_black == 1 && by.to_white == 0 && by.apply == APPLY_ALL)
    return after;
  const ClfxInput result = {.node = after, .light = CLFX_LIGHT_LINEAR},
                  original = {.node = before, .light = CLFX_LIGHT_LINEAR};
  const double cost = by.apply == APPLY_ALL ? 80 : 250;
  if (!suits_writer(graph, after)) {
    ClfxNode *node = PLAN_OPERATION(graph, blend_step, result, by, cost);
    clfx_node_add_input(node, original);
    if (mask)
      clfx_node_add_input(node, clfx_stored(mask));
    return node;
  }
  ClfxInput *inputs = after->inputs + after->n_inputs;
  inputs[after->n_blend_inputs++] = original;
  if (mask)
    inputs[after->n_blend_inputs++] =
        (ClfxInput){.node = mask, .light = CLFX_LIGHT_NONE, .view = CLFX_VIEW_PREMULTIPLIED};
  after->blend = CLFX_GRAPH_COPY(graph, by);
  after->cost += cost;
  after->format.light = clfx_node_stored_from(after);
  return after;
}

const ClfxNode *clfx_plan_weighed_mask(ClfxGraph *graph, const ClfxNode *made, const ClfxNode *mask,
                                       const ClfxValue *values, const ClfxFormat *as_picture) {
  const Blend by = blend_of(graph, made, mask != NULL, values);
  if (by.at_black == 1 && by.to_white == 0 && !as_picture)
    return made;
  ClfxNode *node = PLAN_OPERATION(graph, weigh_mask, clfx_stored(made), by, 10);
  if (mask)
    clfx_node_add_input(node, clfx_stored(mask));
  if (as_picture) {
    node->format = *as_picture;
    node->light = as_picture->light;
  }
  return node;
}
