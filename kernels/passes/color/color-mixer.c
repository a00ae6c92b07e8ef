#include "kernels/filters/color-mixer.h"
#include "kernels/passes/color/color-mixer.h"
#include "kernels/passes/color/oklab.h"
#include "kernels/passes/plans.h"

/* Oklab's hues of red, orange and skin, yellow, foliage, aqua, sky, purple and magenta. */
static const double CENTERS[MIXER_BANDS + 1] = {22, 58, 100, 140, 195, 252, 300, 342, 382};
#define STOPS_AT_FULL_LIGHTNESS 2

static BandEffect effect_of(const ClfxValue *values, int band) {
  const double turn = values[HUES + band].number * G_PI / 180,
               factor = 1 + values[SATURATIONS + band].number;
  return (BandEffect){(float)(factor * cos(turn)), (float)(factor * sin(turn)),
                      (float)(STOPS_AT_FULL_LIGHTNESS * values[LIGHTNESSES + band].number)};
}

const ClfxNode *clfx_plan_color_mixer_step(const ClfxPlanning *step) {
  const ClfxValue *values = step->values;
  gboolean changes = values[MONOCHROME].choice;
  for (int i = HUES; i < LIGHTNESSES + MIXER_BANDS; i++)
    changes |= values[i].number != 0;
  if (!changes || step->input->format.colors == 1)
    return step->input;
  const ClfxSpace *space = step->graph->space;
  const float *y = space->to_xyz.cells + 3;
  Mixer by = {.to_cones = clfx_color_matrix_multiply(SRGB_TO_CONES, space->to_srgb),
              .to_oklab = ROOTS_TO_OKLAB,
              .luminance = {y[0], y[1], y[2]},
              .monochrome = values[MONOCHROME].choice,
              .first = effect_of(values, 0),
              .first_a = (float)cos(CENTERS[0] * G_PI / 180),
              .first_b = (float)sin(CENTERS[0] * G_PI / 180)};
  clfx_color_matrix_invert(by.to_cones, &by.from_cones);
  clfx_color_matrix_invert(by.to_oklab, &by.from_oklab);
  for (int band = 0; band < MIXER_BANDS; band++) {
    const BandEffect own = effect_of(values, band),
                     next = effect_of(values, (band + 1) % MIXER_BANDS);
    by.ramps[band] =
        clfx_ramp((CENTERS[band] - CENTERS[0]) / 360, (CENTERS[band + 1] - CENTERS[band]) / 360);
    by.steps[band] =
        (BandEffect){next.real - own.real, next.imaginary - own.imaginary, next.stops - own.stops};
  }
  const ClfxInput input = {.node = step->input, .light = CLFX_LIGHT_LINEAR};
  return PLAN_OPERATION(step->graph, color_mixer, input, by, 350);
}
