#include "kernels/filters/replace-color.h"
#include "kernels/api/params.h"
#include "kernels/passes/plans.h"
#include "kernels/passes/replace-color/object.h"
#include "kernels/passes/replace-color/replace-color.h"
#include "kernels/pixel/curves.h"
enum { MATCH_HUE, MATCH_COLOR, MATCH_OBJECT };

/* A colour with less chroma has no hue to go by. */
#define LEAST_CHROMA 0.05

/* A grey image knows a colour only by its luminance. Returns `grey`. */
static const double *as_grey(const double *color, double grey[3]) {
  grey[0] = grey[1] = grey[2] =
      perceptual_luminance(to_linear(splat((float)color[0])), to_linear(splat((float)color[1])),
                           to_linear(splat((float)color[2])))[0];
  return grey;
}

static Rgba as_pixel(const double *srgb, const ClfxPlanning *step) {
  const ClfxFormat format = step->input->format;
  double color[3];
  clfx_space_from_srgb(step->graph->space, CLFX_LIGHT_PERCEPTUAL,
                       format.colors == 1 ? as_grey(srgb, color) : srgb, color);
  return (Rgba){splat((float)color[0]), splat((float)color[1]), splat((float)color[2]), splat(1)};
}

static Replacement replacement(const ClfxPlanning *step) {
  const ClfxValue *values = step->values;
  const Rgba from = as_pixel(values[FROM].color, step), to = as_pixel(values[TO].color, step);
  const float chroma = chroma_of(from)[0];
  const float pale = (float)values[SATURATION].number * saturation_of(from)[0] / 2;
  Replacement with = {
      .from = {from.r[0], from.g[0], from.b[0]},
      .shift = {to.r[0] - from.r[0], to.g[0] - from.g[0], to.b[0] - from.b[0]},
      .by_hue = values[MATCH].choice != MATCH_COLOR && chroma >= LEAST_CHROMA,
      .output = values[OUTPUT].choice,
      .from_hue = hue_of(from)[0],
      .per_chroma = 1 / MAX(chroma, (float)LEAST_CHROMA),
      .distance = clfx_ramp(values[TOLERANCE].number, values[SOFTNESS].number),
      .saturation = pale > 1e-30f ? (Ramp){pale, 1 / pale} : (Ramp){-1, 1},
  };
  const float gain = with.by_hue ? 1 / MAX(brightest(from)[0], (float)LEAST_CHROMA) - 1 : 0;
  for (int channel = 0; channel < 3; channel++)
    with.per_excess[channel] = 1 / MAX(gain * (with.from[channel] + with.shift[channel]), 1e-30f);
  return with;
}

static ClfxNode *plan_object(const ClfxPlanning *step) {
  const ClfxValue *values = step->values;
  const double surroundings =
      values[SURROUNDINGS].number * MIN(step->input->width, step->input->height);
  return clfx_plan_object_match(
      step->graph, step->input,
      &(ClfxObjectMatch){values[FROM].color, values[TO].color, &values[CATCH], &values[SPARE],
                         values[TOLERANCE].number, values[SOFTNESS].number,
                         values[SATURATION].number, surroundings, values[OUTPUT].choice});
}

const ClfxNode *clfx_plan_replace_color_step(const ClfxPlanning *step) {
  const Replacement with = replacement(step);
  const gboolean is_object = with.by_hue && step->values[MATCH].choice == MATCH_OBJECT;
  /* Colours that are caught take the new colour even if the first has it already. */
  const gboolean catches = is_object && step->values[CATCH].n_colors > 0;
  if (with.output == SHOW_IMAGE && !catches && with.shift[0] == 0 && with.shift[1] == 0 &&
      with.shift[2] == 0)
    return step->input;
  const ClfxInput input = {.node = step->input, .light = CLFX_LIGHT_PERCEPTUAL};
  ClfxNode *node =
      is_object ? plan_object(step) : PLAN_OPERATION(step->graph, replace_color, input, with, 70);
  node->format.alpha |= adds_alpha(step->values);
  return node;
}
