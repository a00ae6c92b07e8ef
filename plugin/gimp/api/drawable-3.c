/* Formats and profiles are those of the GEGL module, so that a merged chain equals a live one. */
#include "plugin/gimp/api/drawable.h"

#include "plugin/gegl/formats.h"
#include "plugin/recipe/input-error.h"

struct ClfxDrawable {
  ClfxItem item;
  GeglBuffer *buffer, *shadow;
  ClfxFormat format;
  const Babl *encoding;
  GBytes *profile;
};

ClfxDrawable *clfx_drawable_open(ClfxItem item, GError **error) {
  if (!gimp_item_is_valid(item)) {
    clfx_refuse(error, _("There is no layer, mask or channel with the ID %d."), clfx_item_id(item));
    return NULL;
  }
  if (gimp_drawable_is_indexed(item)) {
    clfx_refuse(error, _("Indexed images cannot be filtered. Choose Image > Mode > RGB first."));
    return NULL;
  }
  const Babl *own = gimp_drawable_get_format(item);
  ClfxDrawable *drawable = g_new0(ClfxDrawable, 1);
  drawable->item = item;
  drawable->buffer = gimp_drawable_get_buffer(item);
  drawable->format = clfx_format_from_babl(own);
  drawable->encoding = clfx_format_to_babl(drawable->format, own);
  drawable->profile = clfx_profile_of_babl(drawable->encoding);
  if (gimp_item_is_channel(item))
    drawable->format.light = CLFX_LIGHT_NONE;
  return drawable;
}

void clfx_drawable_close(ClfxDrawable *drawable) {
  g_object_unref(drawable->buffer);
  g_clear_object(&drawable->shadow);
  g_bytes_unref(drawable->profile);
  g_free(drawable);
}

static gboolean read_rect(void *data, ClfxRect rect, guint8 *pixels, size_t stride,
                          G_GNUC_UNUSED GError **error) {
  const ClfxDrawable *drawable = data;
  gegl_buffer_get(drawable->buffer, &(GeglRectangle){rect.x, rect.y, rect.width, rect.height}, 1,
                  drawable->encoding, pixels, (int)stride, GEGL_ABYSS_NONE);
  return TRUE;
}

static gboolean write_rect(void *data, ClfxRect rect, guint8 *pixels, size_t stride,
                           G_GNUC_UNUSED GError **error) {
  const ClfxDrawable *drawable = data;
  gegl_buffer_set(drawable->shadow, &(GeglRectangle){rect.x, rect.y, rect.width, rect.height}, 0,
                  drawable->encoding, pixels, (int)stride);
  gegl_buffer_flush(drawable->shadow);
  return TRUE;
}

ClfxSource clfx_drawable_source(ClfxDrawable *drawable) {
  return (ClfxSource){
      .width = gegl_buffer_get_width(drawable->buffer),
      .height = gegl_buffer_get_height(drawable->buffer),
      .format = drawable->format,
      .profile = drawable->profile,
      .read = read_rect,
      .data = drawable,
      .revision = (guint64)clfx_item_id(drawable->item),
  };
}

ClfxSink clfx_drawable_shadow(ClfxDrawable *drawable) {
  if (!drawable->shadow)
    drawable->shadow = gimp_drawable_get_shadow_buffer(drawable->item);
  return (ClfxSink){.write = write_rect, .data = drawable};
}
