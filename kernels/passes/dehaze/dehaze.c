#include "kernels/filters/dehaze.h"
#include "kernels/passes/common/pyramid.h"
#include "kernels/passes/common/reduction.h"
#include "kernels/passes/dehaze/veil.cl"
#include "kernels/passes/gaussian/gaussian.h"
#include "kernels/passes/plans.h"

/* The veil is found in a copy whose longer side has from this many pixels to twice as many. */
enum { COARSE_SIDE = 256, AIR_CELL = 4 };
/* Haze that is added lies on near things too. */
#define EVEN_SHARE 0.2

typedef struct {
  float darkest, sums[4];
} AirCell;

static void measure_air(ClfxCell cell, G_GNUC_UNUSED const void *data, float *floats) {
  AirCell found = {FLT_MAX, {0}};
  for (int y = 0; y < cell.height; y++)
    for (int x = cell.x; x < cell.x + cell.width; x++) {
      const Rgba pixel = clfx_lines_pixel(&cell.rows[y], 0, x);
      const float samples[] = {pixel.r[0], pixel.g[0], pixel.b[0], pixel.a[0]};
      for (int channel = 0; channel < 4; channel++) {
        found.darkest = MIN(found.darkest, CLAMP(samples[channel], 0, 1));
        found.sums[channel] += CLAMP(samples[channel], 0, 1e6f) / (float)(cell.width * cell.height);
      }
    }
  memcpy(floats, &found, sizeof found);
}

/* The mean colour of the haziest cells. Their weights have no threshold, at which devices could
 * disagree. Real air is never dark, nor of a pure hue. */
static void conclude_air(G_GNUC_UNUSED ClfxScratch *scratch, const float *floats, int columns,
                         int rows, G_GNUC_UNUSED const void *data, float *air) {
  const AirCell *cells = (const AirCell *)floats;
  double sums[4] = {0, 0, 0, DBL_MIN};
  for (int i = 0; i < columns * rows; i++) {
    const double weight = pow(cells[i].darkest + 1e-3, 16);
    for (int channel = 0; channel < 4; channel++)
      sums[channel] += weight * cells[i].sums[channel];
  }
  const double least = MAX(0.5 * MAX(MAX(sums[0], sums[1]), sums[2]) / sums[3], 0.05);
  for (int channel = 0; channel < 3; channel++)
    air[channel] = (float)MAX(sums[channel] / sums[3], least);
  air[3] = 1;
}

static const ClfxNode *plan_air(ClfxGraph *graph, ClfxInput picture) {
  return clfx_plan_reduction(graph, picture,
                             (ClfxReduction){.area = clfx_node_bounds(picture.node),
                                             .cell_width = AIR_CELL,
                                             .cell_height = AIR_CELL,
                                             .step_x = AIR_CELL,
                                             .step_y = AIR_CELL,
                                             .cell_floats = sizeof(AirCell) / sizeof(float),
                                             .figures = 4,
                                             .is_color = TRUE,
                                             .measure = measure_air,
                                             .conclude = conclude_air,
                                             .cost = 100,
                                             .key = 1});
}

static const ClfxNode *plan_extreme(ClfxGraph *graph, const ClfxNode *dark, Extreme by) {
  const ClfxInput around = {
      .node = dark, .light = CLFX_LIGHT_NONE, .reach_x = by.radius, .reach_y = by.radius};
  return clfx_plan_window(graph, &veil_extreme_pass, around, clfx_stored(dark),
                          CLFX_GRAPH_COPY(graph, by), 200);
}

/* The guided filter's line from a pixel's dark channel to its veil. */
static const ClfxNode *plan_veil(ClfxGraph *graph, ClfxInput picture, const ClfxNode *air) {
  static const NoParams none;
  const int side = MAX(picture.node->width, picture.node->height), radius = side / 100 + 1;
  ClfxNode *dark = clfx_graph_add_data(graph, &veil_darkness_pass, picture, &none, 30, 1);
  clfx_node_add_input(dark, clfx_stored(air));
  const ClfxNode *opened =
      plan_extreme(graph, plan_extreme(graph, dark, (Extreme){radius, -1}), (Extreme){radius, 1});
  ClfxNode *moments =
      clfx_graph_add_data(graph, &veil_moments_pass, clfx_stored(dark), &none, 5, 4);
  clfx_node_add_input(moments, clfx_stored(opened));
  const ClfxNode *means = clfx_plan_local_mean(graph, moments, side / 40.0);
  ClfxNode *line = clfx_plan_local_mean(
      graph, clfx_graph_add_data(graph, &veil_fit_pass, clfx_stored(means), &none, 20, 2),
      side / 40.0);
  line->lasting_key = 2;
  return line;
}

const ClfxNode *clfx_plan_dehaze_step(const ClfxPlanning *step) {
  ClfxGraph *graph = step->graph;
  const double amount = step->values[AMOUNT].number;
  if (amount == 0)
    return step->input;
  const int halvings =
      clfx_count_halvings(MAX(step->input->width, step->input->height), COARSE_SIDE);
  ClfxInput coarse = {
      .node = step->input, .light = CLFX_LIGHT_LINEAR, .view = CLFX_VIEW_PREMULTIPLIED};
  if (halvings)
    coarse = clfx_stored(clfx_plan_halvings(graph, clfx_plan_halve(graph, coarse), halvings - 1));
  const ClfxNode *air = plan_air(graph, coarse), *veil = plan_veil(graph, coarse, air);
  const double even = amount < 0 ? EVEN_SHARE : 0;
  const Haze by = {(float)(amount * (1 - even)), (float)(amount * even)};
  const ClfxInput input = {.node = step->input, .light = CLFX_LIGHT_LINEAR};
  ClfxNode *node = PLAN_OPERATION(graph, dehaze, input, by, 100);
  clfx_operation_add_coarse(node, veil, halvings);
  /* Enlarged, its one pixel is read once for a tile. */
  clfx_operation_add_coarse(node, air, 16);
  return node;
}
