#include "kernels/filters/brightness-contrast.h"
#include "kernels/api/params.h"
#include "kernels/passes/color/brightness-contrast.h"
#include "kernels/passes/plans.h"

const ClfxNode *clfx_plan_brightness_contrast_step(const ClfxPlanning *step) {
  const double brightness = step->values[BRIGHTNESS].number,
               contrast = step->values[CONTRAST].number;
  if (brightness == 0 && contrast == 1)
    return step->input;
  const Line line = {(float)contrast, (float)(brightness + 0.5 - 0.5 * contrast)};
  const ClfxInput input = {.node = step->input, .light = step->values[LIGHT].choice};
  return PLAN_OPERATION(step->graph, brightness_contrast, input, line, 10);
}
