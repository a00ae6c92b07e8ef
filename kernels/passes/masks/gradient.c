#include "kernels/filters/gradient.h"
#include "kernels/passes/masks/masks.h"
#include "kernels/passes/plans.h"

/* In pixels. Ends that meet give a hard edge, with the mask above it. */
#define LEAST_LENGTH 1e-3

const ClfxNode *clfx_plan_white_mask(ClfxGraph *graph) {
  const Gradient never_fading = {0};
  return PLAN_OPERATION(graph, gradient, (ClfxInput){0}, never_fading, 10);
}

const ClfxNode *clfx_plan_gradient_step(const ClfxPlanning *step) {
  const ClfxValue *values = step->values;
  const double width = step->input->width, height = step->input->height;
  const double x = (values[END_X].number - values[START_X].number) * width;
  double y = (values[END_Y].number - values[START_Y].number) * height;
  y = hypot(x, y) < LEAST_LENGTH ? LEAST_LENGTH : y;
  const double core = values[SHAPE].choice == SHAPE_LINEAR ? 0 : values[CORE].number;
  const Gradient by = {values[SHAPE].choice,
                       (float)(values[START_X].number * width - 0.5),
                       (float)(values[START_Y].number * height - 0.5),
                       (float)(x / (x * x + y * y)),
                       (float)(y / (x * x + y * y)),
                       (float)(1 / values[ASPECT].number),
                       clfx_ramp(core, 1 - core)};
  return PLAN_OPERATION(step->graph, gradient, (ClfxInput){0}, by, 30);
}
