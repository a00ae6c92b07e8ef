#include "kernels/passes/common/luminance.h"

#include "kernels/passes/common/luminance.cl"
#include "kernels/passes/gaussian/gaussian.h"

const ClfxNode *clfx_plan_brightness(ClfxGraph *graph, const ClfxNode *input, ClfxBrightness kind,
                                     double fill_sigma) {
  const float *y = graph->space->to_xyz.cells + 3;
  const Brightness settings = {y[0], y[1], y[2], kind == CLFX_LIGHTNESS},
                   *by = CLFX_GRAPH_COPY(graph, settings);
  const ClfxInput image = {.node = input, .light = CLFX_LIGHT_LINEAR};
  const ClfxInput own = {.node = clfx_graph_add_data(graph, &brightness_weigh_pass, image, by, 50,
                                                     1 + input->format.alpha)};
  if (!input->format.alpha)
    return own.node;
  const ClfxNode *around = clfx_plan_local_mean(graph, own.node, fill_sigma);
  ClfxNode *filled = clfx_graph_add_data(graph, &brightness_fill_pass, own, by, 10, 1);
  clfx_node_add_input(filled, (ClfxInput){.node = around});
  return filled;
}
