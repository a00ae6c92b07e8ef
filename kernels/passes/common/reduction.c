#include "kernels/passes/common/reduction.h"

#include "kernels/pixel/reader.h"

/* The input pixels that one tile of cells covers. */
enum { TILE_WIDTH = 2048, TILE_HEIGHT = 256 };

typedef struct {
  ClfxReduction is;
  ClfxFigures found; /* stored atomically, since a job that is cut may conclude more than once */
} Reduction;

/* The node of cells has `cell_floats` pixels across for each cell, and a tile may split one. */
static ClfxRect cells_under(const ClfxReduction *reduction, ClfxRect rect) {
  const int first = rect.x / reduction->cell_floats;
  return (ClfxRect){first, rect.y,
                    clfx_divide_up(rect.x + rect.width, reduction->cell_floats) - first,
                    rect.height};
}

static ClfxRect pixels_of(const ClfxReduction *reduction, ClfxRect cells) {
  const ClfxRect area = reduction->area;
  return clfx_rect_intersect(
      (ClfxRect){area.x + cells.x * reduction->step_x, area.y + cells.y * reduction->step_y,
                 (cells.width - 1) * reduction->step_x + reduction->cell_width,
                 (cells.height - 1) * reduction->step_y + reduction->cell_height},
      area);
}

static ClfxRect cells_window(const ClfxNode *node, G_GNUC_UNUSED int input, ClfxRect rect) {
  const ClfxReduction *reduction = &((const Reduction *)node->params)->is;
  return pixels_of(reduction, cells_under(reduction, rect));
}

static void measure_cells(ClfxTile *tile) {
  const ClfxReduction *reduction = &((const Reduction *)tile->node->params)->is;
  const ClfxRect cells = cells_under(reduction, tile->rect);
  const int count = reduction->cell_floats;
  ClfxReader reader = clfx_reader_new(tile, 0, reduction->cell_height);
  ClfxLines *rows = CLFX_TAKE(tile->scratch, ClfxLines, reduction->cell_height);
  float *floats = CLFX_TAKE(tile->scratch, float, count *cells.width);
  for (int y = cells.y; y < cells.y + cells.height; y++) {
    const ClfxRect band = pixels_of(reduction, (ClfxRect){cells.x, y, cells.width, 1});
    for (int row = 0; row < band.height; row++)
      rows[row] = clfx_reader_row(&reader, band.y - reader.window.y + row);
    for (int i = 0; i < cells.width; i++) {
      const ClfxRect cell = pixels_of(reduction, (ClfxRect){cells.x + i, y, 1, 1});
      reduction->measure((ClfxCell){rows, cell.x - band.x, cell.width, cell.height},
                         reduction->data, floats + (size_t)i * count);
    }
    const ClfxBlock measured = {{cells.x * count, y, cells.width * count, 1}, (guint8 *)floats, 0};
    clfx_block_copy(&tile->output, &measured, tile->rect, sizeof(float));
  }
}

static const ClfxPass cells_pass = {
    .name = "reduction_cells", .cpu = measure_cells, .window = cells_window, .reduces = TRUE};

const float *clfx_read_floats(ClfxTile *tile, int input) {
  const ClfxNode *from = tile->node->inputs[input].node;
  const ClfxRect all = clfx_node_bounds(from);
  const size_t bytes = clfx_pixel_bytes(from->format);
  const ClfxBlock copy = {all, clfx_scratch_take(tile->scratch, clfx_rect_area(all) * bytes),
                          all.width * bytes};
  for (int i = 0; i < tile->inputs[input].count; i++)
    clfx_block_copy(&copy, &tile->inputs[input].blocks[i], all, bytes);
  return (const float *)copy.pixels;
}

static ClfxRect figures_window(const ClfxNode *node, int input, G_GNUC_UNUSED ClfxRect rect) {
  return node->figures->signature ? (ClfxRect){0} : clfx_node_bounds(node->inputs[input].node);
}

static void conclude_figures(ClfxTile *tile) {
  Reduction *reduction = (Reduction *)tile->node->params;
  const ClfxNode *cells = tile->node->inputs[0].node;
  float *figures = CLFX_TAKE(tile->scratch, float, reduction->is.figures);
  if (reduction->found.signature) {
    memcpy(figures, reduction->found.values, reduction->is.figures * sizeof(float));
  } else {
    reduction->is.conclude(tile->scratch, clfx_read_floats(tile, 0),
                           cells->width / reduction->is.cell_floats, cells->height,
                           reduction->is.data, figures);
    for (int i = 0; i < reduction->is.figures; i++)
      __atomic_store(&reduction->found.values[i], &figures[i], __ATOMIC_RELAXED);
  }
  if (reduction->is.check)
    reduction->is.check(figures, reduction->is.data, &tile->error);
  const ClfxBlock all = {clfx_node_bounds(tile->node), (guint8 *)figures, 0};
  clfx_block_copy(&tile->output, &all, tile->rect, clfx_pixel_bytes(tile->node->format));
}

static const ClfxPass figures_pass = {
    .name = "reduction_figures", .cpu = conclude_figures, .window = figures_window};

/* Cells that abut cover all of a side. Others are samples, and only whole ones are taken. */
static int count_cells(int side, int cell, int step) {
  return cell == step ? clfx_divide_up(side, step) : MAX(side - cell, 0) / step + 1;
}

const ClfxNode *clfx_plan_reduction(ClfxGraph *graph, ClfxInput input, ClfxReduction reduction) {
  const Reduction settings = {.is = reduction};
  Reduction *shared = CLFX_GRAPH_COPY(graph, settings);
  /* Whole rows are read, also between the cells. */
  const double cost =
      reduction.cell_height * (reduction.cost * reduction.cell_width + 30.0 * reduction.step_x);
  ClfxNode *cells =
      clfx_graph_add_data(graph, &cells_pass, input, shared, cost / reduction.cell_floats, 1);
  cells->width = count_cells(reduction.area.width, reduction.cell_width, reduction.step_x) *
                 reduction.cell_floats;
  cells->height = count_cells(reduction.area.height, reduction.cell_height, reduction.step_y);
  cells->tile_width = clfx_divide_up(TILE_WIDTH, reduction.step_x) * reduction.cell_floats;
  cells->tile_height = clfx_divide_up(TILE_HEIGHT, reduction.step_y);
  cells->lasting_key = reduction.key;
  ClfxNode *figures = clfx_graph_add_data(graph, &figures_pass, (ClfxInput){.node = cells}, shared,
                                          0, reduction.is_color ? 4 : 2);
  figures->width = reduction.figures / clfx_format_channels(figures->format);
  figures->height = 1;
  figures->figures = &shared->found;
  return figures;
}
