#include "ui/preview/loader.h"

/* A piece takes a few milliseconds to read. */
#define PIECE_WIDTH (32 * CLFX_TRANSPORT_GRID)

typedef struct {
  ClfxHostPixels from;
  ClfxPixels pixels;
  int x, y; /* the next piece, in the source */
} Copy;

struct ClfxLoader {
  ClfxListener progressed;
  GPtrArray *copies;
  guint finished; /* the number of copies that are complete */
  guint idle;
  GError *error;
};

static void copy_free(void *data) {
  Copy *copy = data;
  clfx_pixels_clear(&copy->pixels);
  g_free(copy);
}

ClfxLoader *clfx_loader_new(ClfxListener progressed) {
  ClfxLoader *loader = g_new0(ClfxLoader, 1);
  loader->progressed = progressed;
  loader->copies = g_ptr_array_new_with_free_func(copy_free);
  return loader;
}

void clfx_loader_free(ClfxLoader *loader) {
  g_clear_handle_id(&loader->idle, g_source_remove);
  g_ptr_array_unref(loader->copies);
  g_clear_error(&loader->error);
  g_free(loader);
}

static gboolean read_piece(Copy *copy, GError **error) {
  const ClfxHostPixels *from = &copy->from;
  const int right = clfx_round_up(copy->x + 1, PIECE_WIDTH);
  const int bottom = clfx_round_up(copy->y + 1, CLFX_TRANSPORT_GRID);
  const ClfxRect piece = clfx_rect_intersect(
      (ClfxRect){copy->x, copy->y, right - copy->x, bottom - copy->y}, from->part);
  if (!clfx_rect_is_empty(piece) &&
      !from->source.read(from->source.data, piece,
                         clfx_pixels_at(&copy->pixels, piece.x + from->x, piece.y + from->y),
                         clfx_pixels_stride(&copy->pixels), error))
    return FALSE;
  const gboolean row_ends = right >= from->part.x + from->part.width;
  copy->x = row_ends ? from->part.x : right;
  copy->y = row_ends ? bottom : copy->y;
  return TRUE;
}

static gboolean on_idle(void *data) {
  ClfxLoader *loader = data;
  Copy *copy = g_ptr_array_index(loader->copies, loader->finished);
  if (read_piece(copy, &loader->error) && copy->y >= copy->from.part.y + copy->from.part.height)
    loader->finished++;
  const gboolean continues = !loader->error && !clfx_loader_is_done(loader);
  if (!continues)
    loader->idle = 0;
  clfx_notify(loader->progressed);
  return continues;
}

const ClfxPixels *clfx_loader_add(ClfxLoader *loader, const ClfxHostPixels *from, GError **error) {
  const ClfxRect part = from->part;
  const ClfxRect placed = {part.x + from->x, part.y + from->y, part.width, part.height};
  ClfxPixels pixels = {0};
  if (!clfx_pixels_reserve(&pixels, clfx_rect_is_empty(part) ? (ClfxRect){0} : placed,
                           from->source.format, error))
    return NULL;
  pixels.profile = from->source.profile;
  Copy *copy = g_new(Copy, 1);
  *copy = (Copy){*from, pixels, part.x, part.y};
  g_ptr_array_add(loader->copies, copy);
  if (!loader->idle && !loader->error)
    loader->idle = g_idle_add(on_idle, loader);
  return &copy->pixels;
}

gboolean clfx_loader_is_done(const ClfxLoader *loader) {
  return loader->finished == loader->copies->len;
}

int clfx_loader_percent(const ClfxLoader *loader) {
  if (clfx_loader_is_done(loader))
    return 100;
  const Copy *copy = g_ptr_array_index(loader->copies, loader->finished);
  return 100 * (copy->y - copy->from.part.y) / MAX(copy->from.part.height, 1);
}

const GError *clfx_loader_error(const ClfxLoader *loader) {
  return loader->error;
}
