#include "kernels/filters/local-contrast.h"
#include "kernels/api/params.h"
#include "kernels/passes/common/luminance.h"
#include "kernels/passes/common/pyramid.h"
#include "kernels/passes/local-contrast/local-contrast.cl"
#include "kernels/passes/plans.h"

/* The pyramid ends where the picture's shorter side has at most this many pixels. */
enum { COARSEST_SIDE = 16, MOST_LEVELS = 16 };

typedef struct {
  const ClfxNode *lightness, *waves[2];
} Level;

static Level plan_coarser(ClfxGraph *graph, Level finer) {
  return (Level){clfx_plan_halve(graph, clfx_stored(finer.lightness)),
                 {clfx_plan_halve(graph, clfx_stored(finer.waves[0])),
                  clfx_plan_halve(graph, clfx_stored(finer.waves[1]))}};
}

/* The detail of `level` and of all coarser levels. `detail` is that of `coarser`, or NULL. */
static ClfxNode *plan_level(ClfxGraph *graph, Level level, Level coarser, const ClfxNode *detail,
                            gboolean is_first) {
  Waves which = {.is_first = is_first, .is_coarsest = !detail};
  const ClfxNode *enlarged =
      detail ? clfx_plan_expand(graph, detail, level.lightness) : level.lightness;
  ClfxNode *sum = clfx_graph_add_data(graph, &contrast_begin_pass, clfx_stored(level.lightness),
                                      CLFX_GRAPH_COPY(graph, which), 0, 2);
  clfx_node_add_input(sum, clfx_stored(enlarged));
  for (; which.higher < 2; which.higher++) {
    enlarged = clfx_plan_expand(graph, coarser.waves[which.higher], level.lightness);
    sum = clfx_graph_add_data(graph, &contrast_add_pass, clfx_stored(sum),
                              CLFX_GRAPH_COPY(graph, which), 50, which.higher ? 1 : 2);
    clfx_node_add_input(sum, clfx_stored(enlarged));
    /* The first level's own waves hold no detail, and need not wait in memory. */
    clfx_node_add_input(sum, clfx_stored(is_first ? level.lightness : level.waves[which.higher]));
  }
  return sum;
}

/* At half the picture's size, which leaves its noise alone and saves three quarters of the work. */
static const ClfxNode *plan_detail(ClfxGraph *graph, const ClfxNode *lightness) {
  Level levels[MOST_LEVELS] = {{.lightness = clfx_plan_halve(graph, clfx_stored(lightness))}};
  for (Waves which = {0}; which.higher < 2; which.higher++)
    levels[0].waves[which.higher] =
        clfx_graph_add_data(graph, &contrast_waves_pass, clfx_stored(levels[0].lightness),
                            CLFX_GRAPH_COPY(graph, which), 30, 4);
  int last = 0;
  do {
    levels[last + 1] = plan_coarser(graph, levels[last]);
    last++;
  } while (MIN(levels[last].lightness->width, levels[last].lightness->height) > COARSEST_SIDE);
  ClfxNode *detail = NULL;
  while (last-- > 0)
    detail = plan_level(graph, levels[last], levels[last + 1], detail, last == 0);
  detail->lasting_key = 1;
  /* Every level stays in memory until the coarsest is done. For each pixel of the picture, the
   * first level takes 1 byte, and all the others together 3. */
  detail->held_per_pixel = 4;
  return detail;
}

const ClfxNode *clfx_plan_local_contrast_step(const ClfxPlanning *step) {
  ClfxGraph *graph = step->graph;
  const ClfxValue *values = step->values;
  const float *y = graph->space->to_xyz.cells + 3;
  const Toning by = {y[0],
                     y[1],
                     y[2],
                     (float)values[AMOUNT].number,
                     (float)values[SHADOWS].number,
                     (float)values[HIGHLIGHTS].number};
  if (by.amount == 0 && by.shadows == 0 && by.highlights == 0)
    return step->input;
  const double fill_sigma = MIN(step->input->width, step->input->height) / (double)COARSEST_SIDE;
  const ClfxNode *lightness = clfx_plan_brightness(graph, step->input, CLFX_LIGHTNESS, fill_sigma);
  const ClfxNode *detail = clfx_plan_expand(graph, plan_detail(graph, lightness), step->input);
  ClfxNode *node = clfx_graph_add(graph, &contrast_tone_pass,
                                  (ClfxInput){.node = step->input, .light = CLFX_LIGHT_LINEAR},
                                  CLFX_GRAPH_COPY(graph, by), 140);
  clfx_node_add_input(node, clfx_stored(detail));
  return node;
}
