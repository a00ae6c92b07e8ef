/* Marks the pixels to heal, and groups them into holes that can be filled one by one. */
#include "kernels/passes/heal/heal.h"

#include "plugin/base/bands.h"

/* A hole that is longer than so many radii, and than so many cells, is cut, so that a wire across
 * the frame does not have the whole picture for its surroundings. */
enum { LONGEST_IN_RADII = 12, LEAST_CUT_CELLS = 16 };

static guint8 *pixel_at(const Holes *holes, int x, int y) {
  const ClfxRect all = holes->by->changes;
  return holes->is_hole + (size_t)(y - all.y) * all.width + (x - all.x);
}

/* Marks the part of `band` that lies within `grow` of the run. */
static void mark_run(const Holes *holes, ClfxRect run, ClfxRect band) {
  const int grow = holes->by->grow;
  for (int y = MAX(run.y - grow, band.y); y <= run.y + grow && y < band.y + band.height; y++) {
    const int wider = (int)sqrt((grow + 0.5) * (grow + 0.5) - (y - run.y) * (y - run.y));
    const ClfxRect part =
        clfx_rect_intersect((ClfxRect){run.x - wider, y, run.width + 2 * wider, 1}, band);
    memset(pixel_at(holes, part.x, y), 1, (size_t)part.width);
  }
}

static void mark_band(ClfxRect band, const void *data) {
  const Holes *holes = data;
  const Healing *by = holes->by;
  const ClfxRect seen = clfx_rect_intersect(clfx_rect_grow(band, 0, by->grow), by->changes);
  guint8 is_set[ROW_PIECE];
  for (int y = seen.y; y < seen.y + seen.height; y++)
    for (int x = seen.x; x < seen.x + seen.width; x += ROW_PIECE) {
      const int count = MIN(ROW_PIECE, seen.x + seen.width - x);
      if (by->fills_transparency)
        clfx_heal_read_transparency(holes->tile, x, y, count, is_set);
      else
        clfx_heal_read_mask(holes->tile, by->hole, x, y, count, is_set);
      const guint8 *end = is_set + count;
      for (const guint8 *run = is_set, *gap; (run = memchr(run, 1, (size_t)(end - run)));
           run = gap) {
        gap = memchr(run, 0, (size_t)(end - run));
        gap = gap ? gap : end;
        mark_run(holes, (ClfxRect){x + (int)(run - is_set), y, (int)(gap - run), 1}, band);
      }
    }
}

static ClfxRect pixels_of(const Holes *holes, ClfxRect cells) {
  const ClfxRect all = holes->by->changes;
  return clfx_rect_intersect((ClfxRect){all.x + cells.x * HOLE_CELL, all.y + cells.y * HOLE_CELL,
                                        cells.width * HOLE_CELL, cells.height * HOLE_CELL},
                             all);
}

/* A cell's label is for now less than 0: the number of its pixels to heal. */
static void count_band(ClfxRect cells, const void *data) {
  const Holes *holes = data;
  const ClfxRect band = pixels_of(holes, cells);
  for (int y = band.y; y < band.y + band.height; y++) {
    const guint8 *row = pixel_at(holes, band.x, y), *first = memchr(row, 1, (size_t)band.width);
    int *labels = holes->labels + (size_t)((y - holes->by->changes.y) / HOLE_CELL) * holes->columns;
    for (int x = first ? (int)(first - row) / HOLE_CELL * HOLE_CELL : band.width; x < band.width;
         x += HOLE_CELL) {
      int count = 0;
      for (int i = 0; i < MIN(HOLE_CELL, band.width - x); i++)
        count += row[x + i];
      labels[x / HOLE_CELL] -= count;
    }
  }
}

/* For each cell, the side of the largest square of full cells that ends in it. */
static void measure_squares(const Holes *holes, int *squares) {
  for (int y = 0, at = 0; y < holes->rows; y++)
    for (int x = 0; x < holes->columns; x++, at++) {
      const int before = x && y ? MIN(MIN(squares[at - 1], squares[at - holes->columns]),
                                      squares[at - holes->columns - 1])
                                : 0;
      const gboolean is_full =
          -holes->labels[at] == (int)clfx_rect_area(pixels_of(holes, (ClfxRect){x, y, 1, 1}));
      squares[at] = is_full ? before + 1 : 0;
    }
}

/* Labels all the cells that hang together with the first. Its `rect` is in cells. */
static Hole flood(const Holes *holes, int first, const int *squares, int *queue) {
  Hole found = {.label = first + 1};
  holes->labels[queue[0] = first] = found.label;
  for (int done = 0, queued = 1; done < queued; done++) {
    const ClfxRect cell = {queue[done] % holes->columns, queue[done] / holes->columns, 1, 1};
    const ClfxRect around = clfx_rect_intersect(clfx_rect_grow(cell, 1, 1),
                                                (ClfxRect){0, 0, holes->columns, holes->rows});
    found.rect = clfx_rect_union(found.rect, cell);
    found.radius = MAX(found.radius, (squares[queue[done]] + 1) * HOLE_CELL / 2);
    for (int y = around.y; y < around.y + around.height; y++)
      for (int x = around.x; x < around.x + around.width; x++)
        if (holes->labels[y * holes->columns + x] < 0)
          holes->labels[queue[queued++] = y * holes->columns + x] = found.label;
  }
  return found;
}

/* The bounds of the labelled pixels among these cells. */
static ClfxRect tighten(const Holes *holes, ClfxRect cells, int label) {
  ClfxRect bounds = {0};
  for (int row = cells.y; row < cells.y + cells.height; row++)
    for (int column = cells.x; column < cells.x + cells.width; column++) {
      const ClfxRect cell = pixels_of(holes, (ClfxRect){column, row, 1, 1});
      if (holes->labels[row * holes->columns + column] != label || clfx_rect_contains(bounds, cell))
        continue;
      for (int y = cell.y; y < cell.y + cell.height; y++)
        for (int x = cell.x; x < cell.x + cell.width; x++)
          if (*pixel_at(holes, x, y))
            bounds = clfx_rect_union(bounds, (ClfxRect){x, y, 1, 1});
    }
  return bounds;
}

static void add_pieces(const Holes *holes, Hole found) {
  const ClfxRect all = found.rect;
  const int most = MAX(LONGEST_IN_RADII * found.radius / HOLE_CELL, LEAST_CUT_CELLS);
  const int width = clfx_divide_up(all.width, clfx_divide_up(all.width, most)),
            height = clfx_divide_up(all.height, clfx_divide_up(all.height, most));
  for (int y = all.y; y < all.y + all.height; y += height)
    for (int x = all.x; x < all.x + all.width; x += width) {
      found.rect =
          tighten(holes, clfx_rect_intersect((ClfxRect){x, y, width, height}, all), found.label);
      if (!clfx_rect_is_empty(found.rect))
        g_array_append_val(holes->list, found);
    }
}

gboolean clfx_holes_find(Holes *holes, const ClfxTile *tile) {
  const Healing *by = tile->node->params;
  const ClfxRect all = by->changes, cells = {0, 0, clfx_divide_up(all.width, HOLE_CELL),
                                             clfx_divide_up(all.height, HOLE_CELL)};
  const size_t count = clfx_rect_area(cells);
  /* Pages of the map that no hole touches take no memory. */
  *holes = (Holes){
      by,          tile,         g_try_malloc0(clfx_rect_area(all)),     g_try_new0(int, count),
      cells.width, cells.height, g_array_new(FALSE, FALSE, sizeof(Hole))};
  g_autofree int *squares = g_try_new(int, count), *queue = g_try_new(int, count);
  if (!holes->is_hole || !holes->labels || !squares || !queue)
    return FALSE;
  if (by->fills_transparency || by->hole.input >= 0)
    clfx_share_rows(all, clfx_rect_area(all), tile->threads, mark_band, holes);
  clfx_strokes_paint(by, by->strokes, by->grow, holes->is_hole, all);
  clfx_share_rows(cells, clfx_rect_area(all) / 4, tile->threads, count_band, holes);
  measure_squares(holes, squares);
  for (int cell = 0; cell < (int)count; cell++)
    if (holes->labels[cell] < 0)
      add_pieces(holes, flood(holes, cell, squares, queue));
  return TRUE;
}

void clfx_holes_clear(Holes *holes) {
  g_free(holes->is_hole);
  g_free(holes->labels);
  g_array_unref(holes->list);
}
