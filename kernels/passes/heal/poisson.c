/* Copies each block from its source, and then removes the steps between the copies and at the rim,
 * by the smoothest correction that does so (Pérez, Gangnet and Blake 2003). Nothing is averaged, so
 * grain keeps its strength. */
#include "kernels/passes/heal/heal.h"

#include "plugin/base/bands.h"
#include "plugin/base/system/memory.h"

enum { CYCLES = 5, MOST_GRIDS = 21 };

/* The correction at a cell, and its equation. A cell with no `diagonal` is not being filled. */
typedef struct {
  Quad value, wanted;
  float right, below; /* its ties to those cells */
  float anchor;       /* its tie to 0: from the rim, and from the screening */
  float diagonal;
} Cell;

/* With a border of empty cells all round. */
typedef struct {
  Cell *cells;
  int width, height;
} Grid;

typedef struct {
  const Pyramid *pyramid;
  const Holes *holes;
  const Hole *hole;
  ClfxRect part; /* of the window, under the finest grid */
  float screening;
  Grid grids[MOST_GRIDS];
  int n_grids, threads;
} Solver;

typedef struct {
  const Grid *grid;
  int color;
} Sweep;

static Cell *cell_at(const Grid *grid, int x, int y) {
  return grid->cells + (size_t)(y + 1) * (grid->width + 2) + (x + 1);
}

static int depth_at(const Pyramid *pyramid, int x, int y) {
  const Level *level = pyramid->levels;
  return x < 0 || y < 0 || x >= level->width || y >= level->height
             ? IGNORED
             : LEVEL_PART(guint8, pyramid->memory, level->depths)[(size_t)y * level->width + x];
}

/* The pixel's source, in the window. */
static const Quad *source_of(const Pyramid *pyramid, int x, int y) {
  const Match *match = match_at(pyramid->memory, pyramid->levels[0], x / 2, y / 2);
  return pyramid->pixels + (ptrdiff_t)(y + match->dy) * pyramid->window.width + (x + match->dx);
}

static Quad before_correction(const Pyramid *pyramid, int x, int y, int depth) {
  return depth ? *source_of(pyramid, x, y) : pyramid->pixels[(size_t)y * pyramid->window.width + x];
}

/* The step between two pixels should be that in the source of the left or upper one. */
static Cell equation_at(const Solver *solver, int x, int y) {
  const Pyramid *pyramid = solver->pyramid;
  Cell cell = {.anchor = solver->screening, .diagonal = solver->screening};
  const Quad *source = source_of(pyramid, x, y);
  for (int way = 0; way < 4; way++) {
    const int forward = way < 2 ? 1 : -1, dx = way % 2 ? 0 : forward, dy = way % 2 ? forward : 0;
    const int depth = depth_at(pyramid, x + dx, y + dy);
    if (depth == IGNORED)
      continue;
    const ptrdiff_t step = (ptrdiff_t)dy * pyramid->window.width + dx;
    const Quad *guide = forward > 0 ? source : source_of(pyramid, x + dx, y + dy) - step;
    cell.wanted +=
        guide[0] - guide[step] - (*source - before_correction(pyramid, x + dx, y + dy, depth));
    cell.diagonal += 1;
    cell.anchor += depth ? 0.0f : 1.0f;
    cell.right += depth && way == 0 ? 1.0f : 0.0f;
    cell.below += depth && way == 1 ? 1.0f : 0.0f;
  }
  return cell;
}

/* By bands, so that the threads share the page faults. */
static void clear_border(const Grid *grid, ClfxRect band) {
  if (band.y == 0)
    memset(cell_at(grid, -1, -1), 0, (grid->width + 2) * sizeof(Cell));
  if (band.y + band.height == grid->height)
    memset(cell_at(grid, -1, grid->height), 0, (grid->width + 2) * sizeof(Cell));
  for (int y = band.y; y < band.y + band.height; y++)
    *cell_at(grid, -1, y) = *cell_at(grid, grid->width, y) = (Cell){0};
}

static void set_up_band(ClfxRect band, const void *data) {
  const Solver *solver = data;
  clear_border(solver->grids, band);
  for (int y = band.y; y < band.y + band.height; y++)
    for (int x = 0; x < band.width; x++) {
      const int depth = depth_at(solver->pyramid, solver->part.x + x, solver->part.y + y);
      *cell_at(solver->grids, x, y) =
          depth && depth != IGNORED ? equation_at(solver, solver->part.x + x, solver->part.y + y)
                                    : (Cell){0};
    }
}

/* A coarse cell joins four. Its ties are halved, since the cells' middles are twice as far apart.
 */
static void coarsen_band(ClfxRect band, const void *data) {
  const Grid *coarse = data, *fine = coarse - 1;
  clear_border(coarse, band);
  for (int y = band.y; y < band.y + band.height; y++)
    for (int x = 0; x < band.width; x++) {
      const Cell *above = cell_at(fine, 2 * x, 2 * y - 1), *upper = cell_at(fine, 2 * x, 2 * y),
                 *lower = cell_at(fine, 2 * x, 2 * y + 1);
      Cell cell = {.right = (upper[1].right + lower[1].right) / 2,
                   .below = (lower[0].below + lower[1].below) / 2,
                   .anchor = upper[0].anchor + upper[1].anchor + lower[0].anchor + lower[1].anchor};
      cell.diagonal = cell.anchor + cell.right + cell.below +
                      (upper[-1].right + lower[-1].right) / 2 +
                      (above[0].below + above[1].below) / 2;
      *cell_at(coarse, x, y) = cell;
    }
}

static inline Quad pull_on(const Cell *cell, ptrdiff_t row) {
  return cell->wanted + cell->right * cell[1].value + cell[-1].right * cell[-1].value +
         cell->below * cell[row].value + cell[-row].below * cell[-row].value;
}

static void relax_band(ClfxRect band, const void *data) {
  const Sweep *sweep = data;
  const ptrdiff_t row = sweep->grid->width + 2;
  for (int y = band.y; y < band.y + band.height; y++)
    for (Cell *cell = cell_at(sweep->grid, (y + sweep->color) % 2, y),
              *end = cell_at(sweep->grid, band.width, y);
         cell < end; cell += 2)
      if (cell->diagonal > 0)
        cell->value = pull_on(cell, row) / cell->diagonal;
}

static void restrict_band(ClfxRect band, const void *data) {
  const Grid *coarse = data, *fine = coarse - 1;
  for (int y = band.y; y < band.y + band.height; y++)
    for (int x = 0; x < band.width; x++) {
      Quad residual = {0};
      for (int i = 0; i < 4; i++) {
        const Cell *cell = cell_at(fine, 2 * x + i % 2, 2 * y + i / 2);
        if (cell->diagonal > 0)
          residual += pull_on(cell, fine->width + 2) - cell->diagonal * cell->value;
      }
      cell_at(coarse, x, y)->wanted = residual;
      cell_at(coarse, x, y)->value = (Quad){0};
    }
}

static void correct_band(ClfxRect band, const void *data) {
  const Grid *fine = data;
  for (int y = band.y; y < band.y + band.height; y++)
    for (int x = 0; x < band.width; x++)
      cell_at(fine, x, y)->value += cell_at(fine + 1, x / 2, y / 2)->value;
}

static void share(const Solver *solver, const Grid *grid, ClfxBandWork work, const void *data) {
  const ClfxRect all = {0, 0, grid->width, grid->height};
  clfx_share_rows(all, 2 * clfx_rect_area(all), solver->threads, work, data);
}

static void relax(const Solver *solver, const Grid *grid, int sweeps) {
  for (int half = 0; half < 2 * sweeps; half++)
    share(solver, grid, relax_band, &(Sweep){grid, half % 2});
}

static void run_cycle(const Solver *solver) {
  for (const Grid *grid = solver->grids + 1; grid < solver->grids + solver->n_grids; grid++)
    share(solver, grid, restrict_band, grid);
  for (int index = solver->n_grids - 1; index >= 0; index--) {
    const Grid *grid = &solver->grids[index];
    if (index + 1 < solver->n_grids)
      share(solver, grid, correct_band, grid);
    relax(solver, grid, index ? 3 : 2);
  }
}

static gboolean is_own(const Solver *solver, int x, int y) {
  const Holes *holes = solver->holes;
  x -= holes->by->changes.x;
  y -= holes->by->changes.y;
  return holes->is_hole[(size_t)y * holes->by->changes.width + x] &&
         holes->labels[y / HOLE_CELL * holes->columns + x / HOLE_CELL] == solver->hole->label;
}

static void write_band(ClfxRect band, const void *data) {
  const Solver *solver = data;
  const ClfxRect window = solver->pyramid->window;
  Quad run[ROW_PIECE];
  for (int y = band.y; y < band.y + band.height; y++)
    for (int start = band.x, count; start < band.x + band.width; start += MAX(count, 1)) {
      for (count = 0;
           count < MIN(ROW_PIECE, band.x + band.width - start) && is_own(solver, start + count, y);
           count++) {
        const int column = start + count - window.x, row = y - window.y;
        run[count] = *source_of(solver->pyramid, column, row) +
                     cell_at(solver->grids, column - solver->part.x, row - solver->part.y)->value;
      }
      if (count)
        clfx_heal_write_pixels(solver->holes->tile, start, y, count, run);
    }
}

/* The bounds of the blocks that have a pixel to fill, in the window. */
static ClfxRect find_part(const Pyramid *pyramid) {
  const Level level = pyramid->levels[0];
  const Match *match = LEVEL_PART(Match, pyramid->memory, level.matches);
  ClfxRect part = {0};
  for (int row = level.top; row < level.top + level.rows; row++)
    for (int column = level.left; column < level.left + level.columns; column++, match++)
      if (match->depth > 0 && match->depth != IGNORED)
        part = clfx_rect_union(part, (ClfxRect){2 * column, 2 * row, 2, 2});
  return part;
}

gboolean clfx_poisson_fill(const Pyramid *pyramid, const Holes *holes, const Hole *hole,
                           int threads) {
  /* A correction fades over about this many pixels, so that the copies' own colours hold. */
  const float fade = (float)MAX(hole->radius, 16);
  Solver solver = {pyramid, holes, hole, find_part(pyramid), 1 / (fade * fade), .threads = threads};
  size_t starts[MOST_GRIDS], count = 0;
  for (Grid grid = {NULL, solver.part.width, solver.part.height};;
       grid = (Grid){NULL, clfx_divide_up(grid.width, 2), clfx_divide_up(grid.height, 2)}) {
    starts[solver.n_grids] = count;
    solver.grids[solver.n_grids++] = grid;
    count += (size_t)(grid.width + 2) * (grid.height + 2);
    if (grid.width == 1 && grid.height == 1)
      break;
  }
  Cell *cells = clfx_memory_allocate(count * sizeof(Cell));
  if (!cells)
    return FALSE;
  for (int index = 0; index < solver.n_grids; index++) {
    solver.grids[index].cells = cells + starts[index];
    if (index == 0)
      share(&solver, solver.grids, set_up_band, &solver);
    else
      share(&solver, &solver.grids[index], coarsen_band, &solver.grids[index]);
  }
  relax(&solver, solver.grids, 1);
  for (int cycle = 0; cycle < CYCLES; cycle++)
    run_cycle(&solver);
  clfx_share_rows(hole->rect, 8 * clfx_rect_area(hole->rect), threads, write_band, &solver);
  clfx_memory_free(cells);
  return TRUE;
}
