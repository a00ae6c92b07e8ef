#include "plugin/base/bands.h"

#include "plugin/base/subnormals.h"
#include "plugin/base/threads.h"

#define PIXELS_PER_THREAD 100000
#define BANDS_PER_THREAD 4

typedef struct {
  ClfxRect rect;
  int band_height;
  int next_row; /* atomic */
  ClfxFloatMode mode;
  ClfxBandWork work;
  const void *data;
} Bands;

static void take_bands(void *data) {
  Bands *bands = data;
  const ClfxFloatMode own = clfx_float_mode();
  clfx_float_mode_set(bands->mode);
  for (int row;
       (row = g_atomic_int_add(&bands->next_row, bands->band_height)) < bands->rect.height;)
    bands->work((ClfxRect){bands->rect.x, bands->rect.y + row, bands->rect.width,
                           MIN(bands->band_height, bands->rect.height - row)},
                bands->data);
  clfx_float_mode_set(own);
}

void clfx_share_bands(ClfxRect rect, int rows, int threads, ClfxBandWork work, const void *data) {
  if (clfx_rect_is_empty(rect))
    return;
  threads = MIN(threads, clfx_divide_up(rect.height, rows));
  Bands bands = {rect, rows, 0, clfx_float_mode(), work, data};
  g_autofree ClfxThread **others = g_new(ClfxThread *, threads - 1);
  int started = 0;
  while (started < threads - 1 && (others[started] = clfx_thread_start(take_bands, &bands)))
    started++;
  take_bands(&bands);
  while (started > 0)
    clfx_thread_finish(others[--started]);
}

void clfx_share_rows(ClfxRect rect, size_t cost, int threads, ClfxBandWork work, const void *data) {
  threads = (int)MIN(cost / PIXELS_PER_THREAD + 1, (size_t)threads);
  clfx_share_bands(rect, clfx_divide_up(rect.height, threads * BANDS_PER_THREAD), threads, work,
                   data);
}
