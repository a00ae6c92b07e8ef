/* Pixels in memory, rectangles at another scale, and sharing work on a picture among threads.
 * Nothing in this folder needs GTK or GIMP. */
#pragma once

#include "plugin/base/bands.h"
#include "plugin/engine/job.h"

typedef struct {
  ClfxRect rect; /* where the pixels lie; rows are packed */
  ClfxFormat format;
  GBytes *profile; /* borrowed; NULL for sRGB */
  guint8 *data;
  size_t capacity;
} ClfxPixels;

/* Whether so many pixels would leave room for the image itself. */
gboolean clfx_pixels_fit_memory(ClfxRect rect, ClfxFormat format);

/* Reuses the buffer if it is large enough. Fails (CLFX_ERROR_TOO_LARGE) for pixels that do not fit
 * in memory. */
gboolean clfx_pixels_reserve(ClfxPixels *pixels, ClfxRect rect, ClfxFormat format, GError **error);
void clfx_pixels_clear(ClfxPixels *pixels);

ClfxSource clfx_pixels_source(const ClfxPixels *pixels, guint64 revision);

static inline size_t clfx_pixels_stride(const ClfxPixels *pixels) {
  return (size_t)pixels->rect.width * clfx_pixel_bytes(pixels->format);
}

static inline guint8 *clfx_pixels_at(const ClfxPixels *pixels, int x, int y) {
  return pixels->data + (size_t)(y - pixels->rect.y) * clfx_pixels_stride(pixels) +
         (size_t)(x - pixels->rect.x) * clfx_pixel_bytes(pixels->format);
}

/* The smallest rectangle that covers `rect` times `scale`. */
ClfxRect clfx_rect_scale(ClfxRect rect, double scale);

/* Cuts the rows of `rect` into bands, and calls `work` for each. `cost` is the number of pixels
 * that the work reads, and sets the number of threads. */
void clfx_for_each_band(ClfxRect rect, size_t cost, ClfxBandWork work, const void *data);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClfxPixels, clfx_pixels_clear)
