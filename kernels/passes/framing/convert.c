/* Changes the light of an image whose profile has a curve or primaries of its own. */
#include "kernels/passes/framing/framing.h"

#include "kernels/passes/framing/convert.h"

ClfxNode *clfx_plan_convert(ClfxGraph *graph, const ClfxNode *node, ClfxLight light,
                            gboolean to_srgb_primaries) {
  const ClfxSpace *space = graph->space;
  const gboolean by_table = space->curve == CLFX_SPACE_OWN && node->format.light != light;
  const Conversion by = {by_table ? CLFX_CURVE_STEPS : 0,
                         light == CLFX_LIGHT_LINEAR ? 0 : sizeof space->to_linear / sizeof(float),
                         node->format.colors, to_srgb_primaries, space->to_srgb};
  const ClfxInput input = {.node = node, .light = by_table ? CLFX_LIGHT_NONE : light};
  ClfxNode *converted =
      PLAN_OPERATION(graph, convert_light, input, by, by_table || to_srgb_primaries ? 200 : 60);
  converted->light = converted->format.light = light;
  return converted;
}
