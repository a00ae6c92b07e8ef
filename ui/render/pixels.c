#include "ui/render/pixels.h"

#include "plugin/base/error.h"
#include "plugin/base/i18n.h"
#include "plugin/base/system.h"

#include <math.h>

gboolean clfx_pixels_reserve(ClfxPixels *pixels, ClfxRect rect, ClfxFormat format, GError **error) {
  const size_t bytes = clfx_rect_area(rect) * clfx_pixel_bytes(format);
  if (bytes > pixels->capacity) {
    /* GIMP holds the image, and the preview a copy of it and a result. */
    const size_t limit = clfx_memory_total() / 4;
    clfx_pixels_clear(pixels);
    pixels->data = bytes <= limit ? g_try_malloc(bytes) : NULL;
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
                      .revision = revision};
}

ClfxRect clfx_rect_scale(ClfxRect rect, double scale) {
  const double slack = 1e-6; /* so that rounding error adds no row or column */
  const int x = (int)floor(rect.x * scale + slack), y = (int)floor(rect.y * scale + slack);
  return (ClfxRect){x, y, (int)ceil((rect.x + rect.width) * scale - slack) - x,
                    (int)ceil((rect.y + rect.height) * scale - slack) - y};
}
