#include "kernels/filters/range.h"
#include "kernels/passes/masks/masks.h"
#include "kernels/passes/plans.h"

/* A grey image knows a colour only by its lightness. */
static void compare_as(const ClfxPlanning *step, const double srgb[3], float compared[3]) {
  const ClfxSpace *space = step->graph->space;
  double linear[3];
  clfx_space_from_srgb(space, CLFX_LIGHT_LINEAR, srgb, linear);
  const Rgba pixel = {splat((float)linear[0]), splat((float)linear[1]), splat((float)linear[2]),
                      splat(1)};
  const Rgba color = as_compared(to_lab_roots(pixel, space->to_xyz));
  const gboolean grey = step->input->format.colors == 1;
  compared[0] = color.r[0];
  compared[1] = grey ? 0 : color.g[0];
  compared[2] = grey ? 0 : color.b[0];
}

const ClfxNode *clfx_plan_range_step(const ClfxPlanning *step) {
  const ClfxValue *values = step->values;
  const double softness = values[SOFTNESS].number;
  Range by = {.to_xyz = step->graph->space->to_xyz,
              .darker = clfx_ramp(-values[LOW].number, softness),
              .lighter = clfx_ramp(values[HIGH].number, softness),
              .farther = clfx_ramp(values[TOLERANCE].number, softness),
              .n_colors = values[COLORS].n_colors};
  for (int i = 0; i < by.n_colors; i++)
    compare_as(step, values[COLORS].colors[i], by.colors[i]);
  const ClfxInput input = {.node = step->input, .light = CLFX_LIGHT_LINEAR};
  ClfxNode *node = PLAN_OPERATION(step->graph, range, input, by, 180);
  clfx_node_make_data(node, 1);
  return node;
}
