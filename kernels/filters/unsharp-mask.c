#include "kernels/filters/unsharp-mask.cl"
#include "kernels/api/params.h"
#include "kernels/passes/gaussian.h"
#include "kernels/weights/gaussian-axis.h"

enum { SIGMA, AMOUNT, THRESHOLD, EDGE, LIGHT };

static const ClfxParam params[] = {
    [SIGMA] = {.name = "sigma",
               .type = CLFX_PARAM_NUMBER,
               .initial = "3",
               .label = N_("_Sigma"),
               .help = N_("Size of the detail to strengthen, in pixels"),
               .max = 1500,
               .slider_max = 40,
               .digits = 2,
               .in_pixels = TRUE},
    [AMOUNT] = {.name = "amount",
                .type = CLFX_PARAM_NUMBER,
                .initial = "0.5",
                .label = N_("_Amount"),
                .help = N_("How much of the detail is added again"),
                .max = 300,
                .slider_max = 5,
                .digits = 2},
    [THRESHOLD] = {.name = "threshold",
                   .type = CLFX_PARAM_NUMBER,
                   .initial = "0",
                   .label = N_("_Threshold"),
                   .help = N_("Differences smaller than this, such as noise, are left alone"),
                   .max = 1,
                   .slider_max = 0.2,
                   .digits = 3},
    [EDGE] = CLFX_EDGE_PARAM(clfx_edge_choices),
    [LIGHT] = CLFX_LIGHT_PARAM("linear"),
};

static const ClfxNode *plan(const ClfxPlanning *step) {
  const ClfxValue *values = step->values;
  const double sigma = values[SIGMA].number;
  const Sharpening by = {(float)values[AMOUNT].number, (float)values[THRESHOLD].number};
  if (sigma == 0 || by.amount == 0)
    return step->input;
  const ClfxInput sharp = {.node = step->input, .light = values[LIGHT].choice};
  const ClfxInput weighted = {.node = step->input,
                              .light = sharp.light,
                              .view = CLFX_VIEW_PREMULTIPLIED,
                              .edge = values[EDGE].choice};
  /* The blur's error counts most where the result lands near black, which may be anywhere. */
  ClfxBlurAccuracy accuracy = clfx_visible_accuracy(sharp.light);
  accuracy.tail /= 4;
  const ClfxNode *blurred = clfx_plan_gaussian(step->graph, weighted, sigma, sigma, accuracy);
  ClfxNode *node =
      clfx_graph_add(step->graph, &unsharp_mask_pass, sharp, CLFX_GRAPH_COPY(step->graph, by), 30);
  clfx_node_add_input(node, (ClfxInput){.node = blurred, .light = sharp.light});
  return node;
}

const ClfxFilter clfx_unsharp_mask = {
    .name = "unsharp-mask",
    .label = N_("_Unsharp Mask"),
    .blurb = N_("Sharpen by strengthening fine detail"),
    .help = N_("With d the difference between a value v and its Gaussian blur, the result is v + "
               "amount · sign(d) · max(|d| − threshold, 0)."),
    CLFX_FILTER_PARAMS(params),
    .plan = plan,
};
