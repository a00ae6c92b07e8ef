#include "kernels/filters/adjust.h"
#include "kernels/api/params.h"
#include "kernels/passes/color/adjust.h"
#include "kernels/passes/plans.h"

/* The gains act on sRGB's primaries, so that a preset gives one colour in every profile. */
static ClfxColorMatrix balance_of(const ClfxValue *values, const ClfxSpace *space, gboolean grey) {
  const double warmth = grey ? 0 : values[TEMPERATURE].number,
               tint = grey ? 0 : values[TINT].number;
  const double red = exp2(warmth / 2), green = exp2(-tint), blue = exp2(-warmth / 2);
  const double scale = exp2(values[EXPOSURE].number) /
                       (LUMINANCE_RED * red + LUMINANCE_GREEN * green + LUMINANCE_BLUE * blue);
  const ClfxColorMatrix gains = {
      {[0] = (float)(scale * red), [4] = (float)(scale * green), [8] = (float)(scale * blue)}};
  if (warmth == 0 && tint == 0)
    return gains;
  return clfx_color_matrix_multiply(space->from_srgb,
                                    clfx_color_matrix_multiply(gains, space->to_srgb));
}

static Adjustment adjustment_of(const ClfxPlanning *step) {
  const ClfxValue *values = step->values;
  const ClfxSpace *space = step->graph->space;
  const gboolean grey = step->input->format.colors == 1;
  const double black = values[BLACK].number, white = values[WHITE].number,
               gamma = values[GAMMA].number;
  return (Adjustment){
      .balances = values[EXPOSURE].number != 0 ||
                  (!grey && (values[TEMPERATURE].number != 0 || values[TINT].number != 0)),
      .has_levels = black != 0 || white != 1 || gamma != 1,
      .saturates = !grey && (values[SATURATION].number != 1 || values[VIBRANCE].number != 0),
      .balance = balance_of(values, space, grey),
      .black = (float)black,
      /* GIMP's Levels, too, only shifts the values where the two points meet. */
      .gain = white - black > 1e-9 ? (float)(1 / (white - black)) : 1,
      .exponent = (float)(1 / gamma),
      .saturation = (float)values[SATURATION].number,
      .vibrance = (float)values[VIBRANCE].number,
      .to_xyz = space->to_xyz,
      .from_xyz = space->from_xyz};
}

static const ClfxNode *plan_pass(ClfxGraph *graph, const ClfxNode *node, Adjustment by) {
  const gboolean linear = by.balances || by.saturates;
  if (!linear && !by.has_levels)
    return node;
  const ClfxInput input = {.node = node,
                           .light = linear ? CLFX_LIGHT_LINEAR : CLFX_LIGHT_PERCEPTUAL};
  const ClfxLight seen = clfx_input_format(&input).light;
  by.to_levels = clfx_curve_between(seen, CLFX_LIGHT_PERCEPTUAL);
  by.from_levels = clfx_curve_between(CLFX_LIGHT_PERCEPTUAL, seen);
  return PLAN_OPERATION(graph, adjust, input, by, 100 * (linear + by.has_levels + by.saturates));
}

const ClfxNode *clfx_plan_adjust_step(const ClfxPlanning *step) {
  const Adjustment all = adjustment_of(step);
  if (step->graph->space->curve != CLFX_SPACE_OWN || !all.has_levels)
    return plan_pass(step->graph, step->input, all);
  /* The kernel knows only the sRGB curve, so here the light changes between passes. */
  const ClfxNode *node = step->input;
  for (int part = 0; part < 3; part++) {
    Adjustment one = all;
    one.balances &= part == 0;
    one.has_levels &= part == 1;
    one.saturates &= part == 2;
    node = plan_pass(step->graph, node, one);
  }
  return node;
}
