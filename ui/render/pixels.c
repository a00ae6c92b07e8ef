#include "ui/render/pixels.h"

#include "plugin/base/error.h"
#include "plugin/base/i18n.h"
#include "plugin/base/system/machine.h"
#include "plugin/base/system/memory.h"

#include <math.h>

/* A quarter of the memory, because GIMP's image, the preview's copy and a result coexist. */
gboolean clfx_pixels_fit_memory(ClfxRect rect, ClfxFormat format) {
  return clfx_rect_area(rect) * clfx_pixel_bytes(format) <= clfx_memory_total() / 4;
}

gboolean clfx_pixels_reserve(ClfxPixels *pixels, ClfxRect rect, ClfxFormat format, GError **error) {
  const size_t bytes = clfx_rect_area(rect) * clfx_pixel_bytes(format);
  if (bytes > pixels->capacity) {
    clfx_pixels_clear(pixels);
    pixels->data = clfx_pixels_fit_memory(rect, format) ? g_try_malloc(bytes) : NULL;
    if (!pixels->data) {
      g_set_error_literal(error, CLFX_ERROR, CLFX_ERROR_TOO_LARGE,
                          _("There is not enough memory to preview this image."));
      return FALSE;
    }
    pixels->capacity = bytes;
  }
  pixels->rect = rect;
  pixels->format = format;
  return TRUE;
}

void clfx_pixels_clear(ClfxPixels *pixels) {
  g_free(pixels->data);
  *pixels = (ClfxPixels){0};
}

ClfxSource clfx_pixels_source(const ClfxPixels *pixels, guint64 revision) {
  return (ClfxSource){.width = pixels->rect.width,
                      .height = pixels->rect.height,
                      .format = pixels->format,
                      .pixels = pixels->data,
                      .profile = pixels->profile,
                      .revision = revision};
}

ClfxRect clfx_rect_scale(ClfxRect rect, double scale) {
  const double slack = 1e-6; /* so that rounding error adds no row or column */
  const int x = (int)floor(rect.x * scale + slack), y = (int)floor(rect.y * scale + slack);
  return (ClfxRect){x, y, (int)ceil((rect.x + rect.width) * scale - slack) - x,
                    (int)ceil((rect.y + rect.height) * scale - slack) - y};
}

void clfx_for_each_band(ClfxRect rect, size_t cost, ClfxBandWork work, const void *data) {
  clfx_share_rows(rect, cost, clfx_usable_processors(), work, data);
}
