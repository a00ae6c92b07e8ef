/* Cleans an outline of the network's grid and specks, and measures the distance to its edge. */
#include "kernels/api/tile.h"
#include "kernels/filters/select-object.h"
#include "kernels/passes/select/select.h"

#include <math.h>

enum { SIDE = CLFX_OUTLINE_SIDE, CELLS = CLFX_OUTLINE_CELLS };

/* An island or a hole is a speck if it has less than this share of the object's area, and no logit
 * as far from 0 as this. */
#define SPECK_SHARE 0.02
#define SURE_LOGIT 3.0f
/* Where the network is unsure, its cells alternate. So much of a binomial blur evens them out, and
 * leaves a line of one cell. */
#define SMOOTHING 0.6f

typedef struct {
  const ClfxOutline *outline; /* NULL where the input has the cells */
  const ClfxValue *values;
  float cell_width, cell_height;
} Measure;

static float *smooth(const guint16 *cells, ClfxScratch *scratch) {
  float *logits = CLFX_TAKE(scratch, float, CELLS), *columns = CLFX_TAKE(scratch, float, SIDE);
  for (int y = 0; y < SIDE; y++) {
    const guint16 *row = cells + (size_t)y * SIDE, *above = y > 0 ? row - SIDE : row,
                  *below = y < SIDE - 1 ? row + SIDE : row;
    for (int x = 0; x < SIDE; x++)
      columns[x] = (float)(above[x] + 2 * row[x] + below[x]);
    for (int x = 0; x < SIDE; x++) {
      const float blurred = columns[MAX(x - 1, 0)] + 2 * columns[x] + columns[MIN(x + 1, SIDE - 1)];
      const float cell = SMOOTHING / 16 * blurred + (1 - SMOOTHING) * (float)row[x];
      logits[y * SIDE + x] = (cell - G_MAXUINT16 / 2.0f) * (2 * CLFX_OUTLINE_LOGIT / G_MAXUINT16);
    }
  }
  return logits;
}

/* Lists the cells that join `first` and have its sign, and returns their number. */
static int flood(const float *logits, int first, guint8 *is_seen, int *list) {
  const gboolean is_inside = logits[first] > 0;
  int count = 1;
  list[0] = first;
  is_seen[first] = TRUE;
  for (int i = 0; i < count; i++) {
    const int cell = list[i], x = cell % SIDE;
    const int neighbors[] = {x > 0 ? cell - 1 : -1, x < SIDE - 1 ? cell + 1 : -1, cell - SIDE,
                             cell + SIDE};
    for (size_t side = 0; side < G_N_ELEMENTS(neighbors); side++) {
      const int next = neighbors[side];
      if (next < 0 || next >= CELLS || is_seen[next] || (logits[next] > 0) != is_inside)
        continue;
      is_seen[next] = TRUE;
      list[count++] = next;
    }
  }
  return count;
}

static gboolean is_speck(const float *logits, const int *list, int count,
                         const ClfxMatrix *clicks) {
  for (int i = 0; i < count; i++) {
    if (fabsf(logits[list[i]]) >= SURE_LOGIT)
      return FALSE;
    for (int click = 0; clicks && click < clicks->height; click++)
      if (clfx_outline_cell(clicks, click) == list[i])
        return FALSE;
  }
  return TRUE;
}

static void remove_specks(float *logits, gboolean inside, const ClfxMatrix *clicks,
                          ClfxScratch *scratch) {
  guint8 *is_seen = memset(CLFX_TAKE(scratch, guint8, CELLS), 0, CELLS);
  int *list = CLFX_TAKE(scratch, int, CELLS), area = 0;
  for (int i = 0; i < CELLS; i++)
    area += logits[i] > 0;
  for (int first = 0; first < CELLS; first++) {
    if (is_seen[first] || (logits[first] > 0) != inside)
      continue;
    const int count = flood(logits, first, is_seen, list);
    if (count < SPECK_SHARE * area && is_speck(logits, list, count, clicks))
      for (int i = 0; i < count; i++)
        logits[list[i]] = inside ? -1 : 1;
  }
}

/* Lowers the squared distances round a point of the edge. */
static void spread(float *squares, const Measure *by, float x, float y) {
  const float across = FARTHEST / by->cell_width, down = FARTHEST / by->cell_height;
  const int left = (int)MAX(x - across, 0), right = (int)MIN(x + across, SIDE - 1);
  for (int row = (int)MAX(y - down, 0); row <= (int)MIN(y + down, SIDE - 1); row++) {
    const float rise = ((float)row - y) * by->cell_height, width = by->cell_width;
    float *line = squares + (size_t)row * SIDE;
    for (int column = left; column <= right; column++) {
      const float run = ((float)column - x) * width;
      line[column] = MIN(run * run + rise * rise, line[column]);
    }
  }
}

/* The share of the way to the neighbour at which the logits cross 0, or INFINITY. */
static float crossing(const float *logits, int cell, int neighbor) {
  return (logits[cell] > 0) == (logits[neighbor] > 0)
             ? INFINITY
             : logits[cell] / (logits[cell] - logits[neighbor]);
}

/* A cell with a crossing on each axis is nearer to the line between them than to either. */
static void measure_cell(float *squares, const float *logits, const Measure *by, int x, int y) {
  const int cell = y * SIDE + x;
  const float right = crossing(logits, cell, cell + (x < SIDE - 1)),
              below = crossing(logits, cell, cell + (y < SIDE - 1) * SIDE);
  if (right <= 1)
    spread(squares, by, (float)x + right, (float)y);
  if (below <= 1)
    spread(squares, by, (float)x, (float)y + below);
  const float left = crossing(logits, cell, cell - (x > 0)),
              above = crossing(logits, cell, cell - (y > 0) * SIDE);
  const float run = MIN(left, right) * by->cell_width, rise = MIN(above, below) * by->cell_height;
  if (isfinite(run + rise))
    squares[cell] =
        MIN(run * run * rise * rise / (run * run + rise * rise + 1e-12f), squares[cell]);
}

static void measure_distances(ClfxTile *tile) {
  const Measure *by = tile->node->params;
  const ClfxRect all = clfx_node_bounds(tile->node);
  float *logits =
      smooth(by->outline ? by->outline->cells : (const guint16 *)tile->inputs[0].blocks->pixels,
             tile->scratch);
  remove_specks(logits, TRUE, by->values[POINTS].matrix, tile->scratch);
  remove_specks(logits, FALSE, by->values[EXCLUDE].matrix, tile->scratch);
  float *distances = CLFX_TAKE(tile->scratch, float, CELLS);
  for (int i = 0; i < CELLS; i++)
    distances[i] = FARTHEST * FARTHEST;
  for (int i = 0; i < CELLS; i++)
    measure_cell(distances, logits, by, i % SIDE, i / SIDE);
  for (int i = 0; i < CELLS; i++)
    distances[i] = logits[i] > 0 ? sqrtf(distances[i]) : -sqrtf(distances[i]);
  clfx_block_copy(&tile->output, &(ClfxBlock){all, (guint8 *)distances, SIDE * sizeof(float)},
                  tile->rect, sizeof(float));
}

static const ClfxPass distance_pass = {
    .name = "outline_distance", .cpu = measure_distances, .window = clfx_whole_input};

const ClfxNode *clfx_plan_outline_distance(const ClfxPlanning *step) {
  const double aspect = sqrt((double)step->input->width / step->input->height);
  const Measure by = {step->outline, step->values, (float)aspect, (float)(1 / aspect)};
  const ClfxNode *found = step->outline ? NULL : clfx_plan_outline(step);
  ClfxNode *node = clfx_graph_add_source(step->graph, SIDE, SIDE, clfx_data_format(1));
  node->pass = &distance_pass;
  node->params = CLFX_GRAPH_COPY(step->graph, by);
  node->light = CLFX_LIGHT_NONE;
  node->cost = 2000;
  node->tile_width = node->tile_height = SIDE;
  if (found)
    clfx_node_add_input(node, clfx_stored(found));
  return node;
}
