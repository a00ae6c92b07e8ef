#include "kernels/filters/vignette.h"
#include "kernels/passes/finish/vignette.h"
#include "kernels/passes/plans.h"

const ClfxNode *clfx_plan_vignette_step(const ClfxPlanning *step) {
  const ClfxValue *values = step->values;
  if (values[AMOUNT].number == 0)
    return step->input;
  const double width = step->input->width, height = step->input->height;
  const double roundness = values[ROUNDNESS].number, midpoint = values[MIDPOINT].number,
               softness = values[SOFTNESS].number;
  /* The half sides of the picture, on a scale on which the vignette is a circle. */
  const double across = pow(width / height, MAX(roundness, 0)), diagonal = hypot(across, 1);
  const Vignette by = {(float)(values[CENTER_X].number * width - 0.5),
                       (float)(values[CENTER_Y].number * height - 0.5),
                       (float)(2 * across / diagonal / width),
                       (float)(2 / diagonal / height),
                       (float)MAX(-roundness, 0),
                       (float)values[AMOUNT].number,
                       clfx_ramp(midpoint * (1 - softness), softness)};
  const ClfxInput input = {.node = step->input, .light = CLFX_LIGHT_LINEAR};
  const ClfxNode *shaded = PLAN_OPERATION(step->graph, vignette, input, by, 100);
  const ClfxFormat stored = step->graph->format;
  if (stored.type != CLFX_U8)
    return shaded;
  /* At 8 bits a slow change of light over a flat area would show as rings. */
  const Dither dither = {1.0f / 255};
  const ClfxInput levels = {.node = shaded, .light = stored.light};
  return PLAN_OPERATION(step->graph, dither, levels, dither, 60);
}
