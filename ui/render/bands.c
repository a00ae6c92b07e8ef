#include "ui/render/bands.h"

#include "plugin/base/system.h"

#define PIXELS_PER_THREAD ((size_t)1 << 18)
#define BANDS_PER_THREAD 4

typedef struct {
  ClfxRect rect;
  int band_height;
  int next_row; /* atomic */
  void (*work)(ClfxRect band, const void *data);
  const void *data;
} Bands;

static void take_bands(void *data, G_GNUC_UNUSED void *unused) {
  Bands *bands = data;
  for (;;) {
    const int row = g_atomic_int_add(&bands->next_row, bands->band_height);
    if (row >= bands->rect.height)
      return;
    bands->work((ClfxRect){bands->rect.x, bands->rect.y + row, bands->rect.width,
                           MIN(bands->band_height, bands->rect.height - row)},
                bands->data);
  }
}

void clfx_for_each_band(ClfxRect rect, size_t cost, void (*work)(ClfxRect band, const void *data),
                        const void *data) {
  if (clfx_rect_is_empty(rect))
    return;
  const int threads = (int)MIN(cost / PIXELS_PER_THREAD + 1, (size_t)clfx_usable_processors());
  Bands bands = {rect, clfx_divide_up(rect.height, threads * BANDS_PER_THREAD), 0, work, data};
  GThreadPool *pool = g_thread_pool_new(take_bands, NULL, threads, FALSE, NULL);
  for (int i = 1; i < threads; i++)
    g_thread_pool_push(pool, &bands, NULL);
  take_bands(&bands, NULL);
  g_thread_pool_free(pool, FALSE, TRUE);
}
