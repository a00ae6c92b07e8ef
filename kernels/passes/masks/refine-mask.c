#include "kernels/filters/refine-mask.h"
#include "kernels/passes/common/pyramid.h"
#include "kernels/passes/gaussian/gaussian.h"
#include "kernels/passes/masks/refine-mask.cl"
#include "kernels/passes/plans.h"

/* The fit is made at a size at which the radius is at least so many pixels. */
#define COARSE_RADIUS 8
/* The default radius is this share of the picture's mean side. */
#define USUAL_RADIUS (1.0 / 50)
/* The second fit learns from the first one's mask. */
#define FITS 2

static const NoParams none;

static const ClfxNode *plan_fit(ClfxGraph *graph, const ClfxNode *colors, const ClfxNode *mask,
                                double radius) {
  const ClfxNode *mean = clfx_plan_local_mean(graph, mask, radius / 2), *means[4];
  for (Sums which = {0}; which.part < 4; which.part++) {
    ClfxNode *sums = clfx_graph_add_data(graph, &refine_sums_pass, clfx_stored(colors),
                                         CLFX_GRAPH_COPY(graph, which), 20, 4);
    clfx_node_add_input(sums, clfx_stored(mask));
    clfx_node_add_input(sums, clfx_stored(mean));
    means[which.part] = clfx_plan_local_mean(graph, sums, radius);
  }
  ClfxNode *fit =
      clfx_graph_add_data(graph, &refine_solve_pass, clfx_stored(means[0]), &none, 100, 4);
  for (int part = 1; part < 4; part++)
    clfx_node_add_input(fit, clfx_stored(means[part]));
  return clfx_plan_local_mean(graph, fit, radius / 4);
}

static const ClfxNode *plan_snap(ClfxGraph *graph, const ClfxNode *rough, const ClfxNode *guide,
                                 double radius) {
  const int halvings = clfx_count_halvings(radius, COARSE_RADIUS);
  const ClfxInput seen = {.node = guide, .light = CLFX_LIGHT_PERCEPTUAL};
  const ClfxNode *colors = clfx_plan_halvings(
      graph, clfx_graph_add_data(graph, &refine_read_guide_pass, seen, &none, 20, 3), halvings);
  const ClfxNode *mean = clfx_plan_local_mean(graph, rough, radius / 2);
  ClfxNode *pair = clfx_graph_add_data(graph, &refine_pair_pass, clfx_stored(rough), &none, 0, 2);
  clfx_node_add_input(pair, clfx_stored(mean));
  const MaskFit by = {clfx_ramp(0.15, 0.7), clfx_ramp(0.002, 0.04)};
  const ClfxNode *mask = rough;
  for (int i = 0; i < FITS; i++) {
    const ClfxNode *fit = plan_fit(graph, colors, clfx_plan_halvings(graph, mask, halvings),
                                   ldexp(radius, -halvings));
    ClfxNode *snapped = PLAN_OPERATION(graph, refine_mask, seen, by, 60);
    clfx_operation_add_coarse(snapped, fit, halvings);
    clfx_node_add_input(snapped, clfx_stored(pair));
    clfx_node_make_data(snapped, 1);
    mask = snapped;
  }
  return mask;
}

/* Each pass can triple the reach. `turned` takes the diagonals in place of the axes. */
static const ClfxNode *plan_square(ClfxGraph *graph, const ClfxNode *mask, int reach,
                                   gboolean turned, float sign) {
  for (int done = 0; done < reach;) {
    const int step = MIN(2 * done + 1, reach - done), far = turned ? 2 * step : step;
    const Growth by = {step, turned ? step : 0, sign};
    const ClfxInput around = {
        .node = mask, .light = CLFX_LIGHT_NONE, .reach_x = far, .reach_y = far};
    ClfxNode *grown = clfx_plan_window(graph, &refine_grow_pass, around, clfx_stored(mask),
                                       CLFX_GRAPH_COPY(graph, by), 30);
    grown->tile_width = grown->tile_height = MAX(256, 4 * far);
    mask = grown;
    done += step;
  }
  return mask;
}

/* By an octagon, which is a square and a turned one in a row. */
static const ClfxNode *plan_growth(ClfxGraph *graph, const ClfxNode *mask, double growth) {
  const int radius = (int)lround(fabs(growth)), turned = (int)(0.293 * radius + 0.25);
  const float sign = growth < 0 ? -1 : 1;
  return plan_square(graph, plan_square(graph, mask, radius - 2 * turned, FALSE, sign), turned,
                     TRUE, sign);
}

const ClfxNode *clfx_plan_refine_mask_step(const ClfxPlanning *step) {
  ClfxGraph *graph = step->graph;
  const ClfxValue *values = step->values;
  const ClfxInput stored = {.node = step->input, .light = graph->format.light};
  const ClfxNode *mask = clfx_graph_add_data(graph, &refine_read_mask_pass, stored, &none, 10, 1);
  const double radius = values[RADIUS].number
                            ? values[RADIUS].number
                            : USUAL_RADIUS * sqrt((double)mask->width * mask->height);
  if (step->guide)
    mask = plan_snap(graph, mask, step->guide, MAX(radius, 1));
  mask = plan_growth(graph, mask, values[GROW].number);
  return values[FEATHER].number ? clfx_plan_local_mean(graph, mask, values[FEATHER].number / 2)
                                : mask;
}
