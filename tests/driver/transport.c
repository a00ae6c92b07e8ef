#include "tests/driver/transport.h"

#include "plugin/base/error.h"

#include <string.h>

void canvas_free(Canvas *canvas) {
  g_free(canvas->pixels);
  g_free(canvas->written);
  g_free(canvas);
}

static gboolean begin_transfer(const Canvas *canvas, ClfxRect rect, GError **error) {
  Traffic *traffic = canvas->traffic;
  g_assert_true(traffic->any_thread || g_thread_self() == traffic->thread);
  g_assert_true(clfx_rect_contains(canvas->extent, rect));
  const int number = g_atomic_int_add(&traffic->transfers, 1) + 1;
  if (number == traffic->cancel_at)
    g_cancellable_cancel(traffic->cancellable);
  if (number != traffic->fail_at)
    return TRUE;
  g_set_error_literal(error, CLFX_ERROR, CLFX_ERROR_TRANSPORT, "the transfer was told to fail");
  return FALSE;
}

static size_t row_start(const Canvas *canvas, ClfxRect rect, int row) {
  return (size_t)(rect.y + row - canvas->extent.y) * (size_t)canvas->extent.width +
         (size_t)(rect.x - canvas->extent.x);
}

gboolean canvas_read(void *data, ClfxRect rect, guint8 *pixels, size_t stride, GError **error) {
  const Canvas *canvas = data;
  if (!begin_transfer(canvas, rect, error))
    return FALSE;
  for (int row = 0; row < rect.height; row++)
    memcpy(pixels + row * stride,
           canvas->pixels + row_start(canvas, rect, row) * canvas->pixel_bytes,
           rect.width * canvas->pixel_bytes);
  return TRUE;
}

gboolean canvas_write(void *data, ClfxRect rect, guint8 *pixels, size_t stride, GError **error) {
  const Canvas *canvas = data;
  if (!begin_transfer(canvas, rect, error))
    return FALSE;
  if ((rect.x != canvas->extent.x && rect.x % CLFX_TRANSPORT_GRID != 0) ||
      (rect.y != canvas->extent.y && rect.y % CLFX_TRANSPORT_GRID != 0))
    g_atomic_int_inc(&canvas->traffic->off_grid_writes);
  for (int row = 0; row < rect.height; row++) {
    const size_t start = row_start(canvas, rect, row);
    g_assert_null(memchr(canvas->written + start, TRUE, (size_t)rect.width));
    memset(canvas->written + start, TRUE, (size_t)rect.width);
    memcpy(canvas->pixels + start * canvas->pixel_bytes, pixels + row * stride,
           rect.width * canvas->pixel_bytes);
  }
  return TRUE;
}
