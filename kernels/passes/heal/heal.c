/* heal's two passes: one fills the holes in the rectangle that holds them, and one puts that back.
 */
#include "kernels/filters/heal.h"
#include "kernels/api/errand.h"
#include "kernels/passes/framing/framing.h"
#include "kernels/passes/heal/heal.h"
#include "kernels/passes/plans.h"
#include "kernels/pixel/writer.h"
#include "plugin/base/bands.h"
#include "plugin/base/error.h"
#include "plugin/base/i18n.h"
#include "plugin/base/system/memory.h"

/* Smaller holes are filled side by side on the processors. A larger one has them all, or the
 * device. */
enum { LARGE_HOLE = 56 * 56 };
/* The surroundings grow until they have so many sources. */
enum { ENOUGH_SOURCES = 200 };

typedef struct {
  const Holes *holes;
  GError **error; /* atomic; the first one stays */
} Filling;

static gboolean refuse(GError **error, const char *message) {
  g_set_error_literal(error, CLFX_ERROR, CLFX_ERROR_INPUT, message);
  return FALSE;
}

static gboolean gather_surroundings(Pyramid *pyramid, const Holes *holes, const Hole *hole,
                                    int threads, GError **error) {
  const ClfxRect context = holes->by->context;
  for (int margin = clfx_heal_margin(hole->radius);; margin *= 2) {
    const ClfxRect window =
        clfx_rect_intersect(clfx_rect_grow(hole->rect, margin, margin), context);
    if (!clfx_pyramid_build(pyramid, holes, hole, window, threads))
      return clfx_memory_refuse(error);
    if (pyramid->levels[0].n_sources >= ENOUGH_SOURCES || clfx_rect_equal(window, context))
      return pyramid->n_levels > 0 ||
             refuse(error, _("There is nothing to heal from. Leave some of the picture out of the "
                             "hole, and allow it as a source."));
    clfx_pyramid_clear(pyramid);
  }
}

static void fill_hole(const Filling *filling, const Hole *hole, int threads,
                      const ClfxErrands *errands) {
  const Holes *holes = filling->holes;
  if (g_atomic_pointer_get(filling->error) || g_atomic_int_get(holes->tile->stop))
    return;
  Pyramid pyramid;
  GError *error = NULL;
  if (gather_surroundings(&pyramid, holes, hole, threads, &error) &&
      clfx_patches_match(&pyramid, holes->by->seed, threads, errands, holes->tile->stop, &error) &&
      !g_atomic_int_get(holes->tile->stop) && !clfx_poisson_fill(&pyramid, holes, hole, threads))
    clfx_memory_refuse(&error);
  clfx_pyramid_clear(&pyramid);
  if (error && !g_atomic_pointer_compare_and_exchange(filling->error, NULL, error))
    g_error_free(error);
}

static gboolean is_large(const Hole *hole) {
  return clfx_rect_area(hole->rect) >= LARGE_HOLE && hole->radius > HOLE_CELL / 2;
}

static void fill_if_small(ClfxRect band, const void *data) {
  const Filling *filling = data;
  const Hole *hole = &g_array_index(filling->holes->list, Hole, band.y);
  if (!is_large(hole))
    fill_hole(filling, hole, 1, NULL);
}

static void copy_band(ClfxRect band, const void *data) {
  const ClfxTile *tile = data;
  ClfxBlock placed = tile->output;
  placed.rect = ((const Healing *)tile->node->params)->changes;
  for (int i = 0; i < tile->inputs[0].count; i++)
    clfx_block_copy(&placed, &tile->inputs[0].blocks[i], band,
                    clfx_pixel_bytes(tile->node->format));
}

static void fill_holes(ClfxTile *tile, const Holes *holes) {
  const Filling filling = {holes, &tile->error};
  clfx_share_rows(holes->by->changes, clfx_rect_area(tile->rect) / 4, tile->threads, copy_band,
                  tile);
  clfx_share_bands((ClfxRect){0, 0, 1, (int)holes->list->len}, 1, tile->threads, fill_if_small,
                   &filling);
  for (guint i = 0; i < holes->list->len; i++)
    if (is_large(&g_array_index(holes->list, Hole, i)))
      fill_hole(&filling, &g_array_index(holes->list, Hole, i), tile->threads, tile->errands);
}

static void fill_cpu(ClfxTile *tile) {
  const Healing *by = tile->node->params;
  Holes holes;
  if (!clfx_holes_find(&holes, tile))
    clfx_memory_refuse(&tile->error);
  else if (holes.list->len == 0)
    refuse(&tile->error,
           _(by->hole.input < 0 && !by->strokes
                 ? N_("There is nothing to heal. Select, brush over or erase what should go.")
                 : N_("There is nothing to heal: the hole marks no pixel of the picture.")));
  else
    fill_holes(tile, &holes);
  clfx_holes_clear(&holes);
}

static ClfxRect fill_window(const ClfxNode *node, int input, G_GNUC_UNUSED ClfxRect rect) {
  const Healing *by = node->params;
  ClfxRect window = input == by->hole.input ? by->changes : by->context;
  const Placed placed = input == by->hole.input ? by->hole : input ? by->source : (Placed){0};
  window.x += placed.x;
  window.y += placed.y;
  return clfx_rect_intersect(window, clfx_node_bounds(node->inputs[input].node));
}

static const ClfxPass fill_pass = {
    .name = "heal", .cpu = fill_cpu, .window = fill_window, .whole = TRUE, .has_errands = TRUE};

static ClfxRect paste_window(const ClfxNode *node, int input, ClfxRect rect) {
  const ClfxRect changes = ((const Healing *)node->params)->changes;
  if (input == 0)
    return rect;
  rect = clfx_rect_intersect(rect, changes);
  return (ClfxRect){rect.x - changes.x, rect.y - changes.y, rect.width, rect.height};
}

static void paste_cpu(ClfxTile *tile) {
  const ClfxRect rect = tile->rect,
                 part = clfx_rect_intersect(rect, ((const Healing *)tile->node->params)->changes);
  const gboolean is_touched = !clfx_rect_is_empty(part), is_covered = clfx_rect_equal(part, rect);
  ClfxReader picture = clfx_reader_new(tile, 0, 1),
             healed = is_touched ? clfx_reader_new(tile, 1, 1) : picture;
  ClfxWriter writer = clfx_writer_new(tile);
  for (int y = rect.y; y < rect.y + rect.height; y++) {
    if (!is_covered)
      memcpy(writer.row.data, clfx_reader_row(&picture, y - rect.y).data,
             writer.row.stride * writer.row.channels * sizeof(float));
    const gboolean crosses = is_touched && y >= part.y && y < part.y + part.height;
    for (int channel = 0; crosses && channel < writer.row.channels; channel++) {
      const ClfxLines lines = clfx_reader_row(&healed, y - part.y);
      const float *from = clfx_line(&lines, 0, channel);
      float *to = clfx_line(&writer.row, 0, channel) + (part.x - rect.x);
      /* The copy has the source's own bits, which may be no numbers. */
      for (int x = 0; x < part.width; x++)
        to[x] = fabsf(from[x]) <= FLT_MAX ? from[x] : 0;
    }
    clfx_writer_store(&writer, y - rect.y);
  }
}

static const ClfxPass paste_pass = {.name = "heal_paste", .cpu = paste_cpu, .window = paste_window};

/* A mask is read where it lies, so that its bounds are known. Returns them. */
static ClfxRect add_mask(ClfxNode *fill, const ClfxNode *aligned, Placed *placed) {
  ClfxRect place;
  const ClfxNode *mask = clfx_unaligned(aligned, &place);
  *placed = (Placed){fill->n_inputs, place.x, place.y};
  clfx_node_add_input(fill, clfx_stored(mask));
  return (ClfxRect){-place.x, -place.y, mask->width, mask->height};
}

const ClfxNode *clfx_plan_heal_step(const ClfxPlanning *step) {
  const ClfxValue *values = step->values;
  const ClfxRect all = clfx_node_bounds(step->input);
  const gboolean is_marked = step->guide || values[STROKES].matrix;
  Healing *by = clfx_graph_allocate(step->graph, sizeof *by);
  *by = (Healing){.hole.input = -1,
                  .source.input = -1,
                  .fills_transparency = !is_marked && step->input->format.alpha,
                  .strokes = values[STROKES].matrix,
                  .avoided = values[AVOID].matrix,
                  .grow = (int)lround(values[GROW].number),
                  .seed = (int)values[SEED].number,
                  .width = all.width,
                  .height = all.height};
  ClfxNode *fill = clfx_graph_add(step->graph, &fill_pass, clfx_stored(step->input), by, 0);
  ClfxRect marked = is_marked ? clfx_strokes_bounds(by, by->strokes) : all;
  if (step->guide)
    marked =
        clfx_rect_union(marked, clfx_rect_intersect(add_mask(fill, step->guide, &by->hole), all));
  by->changes = clfx_rect_intersect(clfx_rect_grow(marked, by->grow, by->grow), all);
  if (clfx_rect_is_empty(marked) || clfx_rect_is_empty(by->changes))
    by->changes = all;
  const int margin =
      2 * clfx_heal_margin(MIN(by->changes.width, by->changes.height) / 2 + HOLE_CELL);
  by->context = clfx_rect_grow(by->changes, margin, margin);
  if (step->second_guide)
    by->context = clfx_rect_union(by->context, add_mask(fill, step->second_guide, &by->source));
  by->context = by->avoided ? all : clfx_rect_intersect(by->context, all);

  fill->format = step->input->format;
  fill->width = by->changes.width;
  fill->height = by->changes.height;
  /* A guess, since the holes are not known yet: they cover the rectangle unless it is huge. */
  fill->cost = 1e11 / MAX((double)clfx_rect_area(by->changes), 1e6) *
               (clfx_rect_equal(by->changes, all) ? 0.3 : 1);
  /* Its inputs and its output are held whole. */
  for (int i = 0; i <= fill->n_inputs; i++) {
    const ClfxNode *held = i < fill->n_inputs ? fill->inputs[i].node : fill;
    fill->held_per_pixel += (double)(clfx_pixel_bytes(held->format) * clfx_rect_area(by->context)) /
                            (double)clfx_rect_area(all);
  }
  ClfxNode *paste = clfx_graph_add(step->graph, &paste_pass, clfx_stored(step->input), by, 10);
  clfx_node_add_input(paste, clfx_stored(fill));
  *step->changes = by->changes;
  return paste;
}
