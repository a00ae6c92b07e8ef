/* GimpPixelRgn is deprecated, but GEGL's buffers need gegl_init(), which costs more than most
 * filters do. This is the only file that uses it. */
#define GIMP_DISABLE_DEPRECATION_WARNINGS
#include "plugin/gimp/api/drawable.h"

#include "plugin/base/error.h"
#include "plugin/base/i18n.h"

#include <libgimp/gimp.h>
#include <string.h>

struct ClfxDrawable {
  GimpDrawable *tiles;
  ClfxFormat format;
  GBytes *profile;
};

/* GIMP names a format as babl does: "R'G'B'A u8", "Y half". Reading the name saves starting babl.
 */
static gboolean parse_format(const char *name, ClfxFormat *format) {
  const char *space = strchr(name, ' ');
  if (!space || (name[0] != 'R' && name[0] != 'Y'))
    return FALSE;
  for (ClfxSampleType type = CLFX_U8; type <= CLFX_DOUBLE; type++) {
    if (g_str_equal(space + 1, clfx_sample_name(type))) {
      *format = (ClfxFormat){
          .type = type,
          .colors = name[0] == 'R' ? 3 : 1,
          .alpha = space[-1] == 'A',
          .light = g_ascii_isalpha(name[1]) || name[1] == ' ' ? CLFX_LIGHT_LINEAR
                                                              : CLFX_LIGHT_PERCEPTUAL,
      };
      return TRUE;
    }
  }
  return FALSE;
}

static gboolean query_format(ClfxItem item, ClfxFormat *format) {
  int count = 0;
  GimpParam *reply =
      gimp_run_procedure("gimp-drawable-get-format", &count, GIMP_PDB_DRAWABLE, item, GIMP_PDB_END);
  const gboolean known =
      reply[0].data.d_status == GIMP_PDB_SUCCESS && parse_format(reply[1].data.d_string, format);
  gimp_destroy_params(reply, count);
  if (known && gimp_item_is_channel(item))
    format->light = CLFX_LIGHT_NONE;
  return known;
}

static GBytes *query_profile(ClfxItem item) {
  g_autoptr(GObject) profile = G_OBJECT(gimp_image_get_color_profile(gimp_item_get_image(item)));
  gsize length = 0;
  const guint8 *bytes =
      profile ? gimp_color_profile_get_icc_profile(GIMP_COLOR_PROFILE(profile), &length) : NULL;
  return bytes ? g_bytes_new(bytes, length) : NULL;
}

ClfxDrawable *clfx_drawable_open(ClfxItem item, GError **error) {
  if (!gimp_item_is_valid(item) || !gimp_item_is_drawable(item)) {
    g_set_error(error, CLFX_ERROR, CLFX_ERROR_INPUT,
                _("There is no layer, mask or channel with the ID %d."), item);
    return NULL;
  }
  ClfxFormat format;
  if (!query_format(item, &format)) {
    g_set_error_literal(error, CLFX_ERROR, CLFX_ERROR_INPUT,
                        _("Indexed images cannot be filtered. Choose Image > Mode > RGB first."));
    return NULL;
  }
  ClfxDrawable *drawable = g_new(ClfxDrawable, 1);
  *drawable = (ClfxDrawable){gimp_drawable_get(item), format, query_profile(item)};
  return drawable;
}

void clfx_drawable_close(ClfxDrawable *drawable) {
  gimp_drawable_detach(drawable->tiles);
  g_bytes_unref(drawable->profile);
  g_free(drawable);
}

/* In the job's buffer a tile's rows are too far apart for the hardware prefetcher, so this
 * prefetches about 2 KB ahead. */
static void copy_rows(guint8 *to, size_t to_stride, const guint8 *from, size_t from_stride,
                      const GimpPixelRgn *part) {
  const size_t bytes = (size_t)part->w * part->bpp, rows = (size_t)part->h;
  const size_t cache_line = 64, ahead = 2048 / bytes + 1;
  for (size_t y = 0; y < rows; y++) {
    for (size_t x = 0; x < bytes && y + ahead < rows; x += cache_line) {
      __builtin_prefetch(from + (y + ahead) * from_stride + x);
      __builtin_prefetch(to + (y + ahead) * to_stride + x, 1);
    }
    memcpy(to + y * to_stride, from + y * from_stride, bytes);
  }
}

/* Where the region's current part, which is one tile's share of `rect`, lies in a buffer. */
static size_t part_offset(const GimpPixelRgn *part, ClfxRect rect, size_t stride) {
  return (size_t)(part->y - rect.y) * stride + (size_t)(part->x - rect.x) * part->bpp;
}

static gboolean read_rect(void *data, ClfxRect rect, guint8 *pixels, size_t stride,
                          G_GNUC_UNUSED GError **error) {
  const ClfxDrawable *drawable = data;
  GimpPixelRgn part;
  gimp_pixel_rgn_init(&part, drawable->tiles, rect.x, rect.y, rect.width, rect.height, FALSE,
                      FALSE);
  for (void *parts = gimp_pixel_rgns_register(1, &part); parts;
       parts = gimp_pixel_rgns_process(parts))
    copy_rows(pixels + part_offset(&part, rect, stride), stride, part.data, part.rowstride, &part);
  return TRUE;
}

static gboolean write_rect(void *data, ClfxRect rect, guint8 *pixels, size_t stride,
                           G_GNUC_UNUSED GError **error) {
  const ClfxDrawable *drawable = data;
  const int width = (int)gimp_tile_width(), height = (int)gimp_tile_height();
  for (int row = rect.y / height; row * height < rect.y + rect.height; row++) {
    for (int column = rect.x / width; column * width < rect.x + rect.width; column++) {
      /* Holding a zeroed tile keeps GimpPixelRgn from fetching the old pixels from GIMP. */
      GimpTile *tile = gimp_drawable_get_tile(drawable->tiles, TRUE, row, column);
      gimp_tile_ref_zero(tile);
      const ClfxRect share =
          clfx_rect_intersect(rect, (ClfxRect){column * width, row * height, width, height});
      GimpPixelRgn part;
      gimp_pixel_rgn_init(&part, drawable->tiles, share.x, share.y, share.width, share.height, TRUE,
                          TRUE);
      for (void *parts = gimp_pixel_rgns_register(1, &part); parts;
           parts = gimp_pixel_rgns_process(parts))
        copy_rows(part.data, part.rowstride, pixels + part_offset(&part, rect, stride), stride,
                  &part);
      gimp_tile_unref(tile, TRUE);
    }
  }
  return TRUE;
}

ClfxSource clfx_drawable_source(ClfxDrawable *drawable) {
  return (ClfxSource){
      .width = (int)drawable->tiles->width,
      .height = (int)drawable->tiles->height,
      .format = drawable->format,
      .profile = drawable->profile,
      .read = read_rect,
      .data = drawable,
      .revision = (guint64)drawable->tiles->drawable_id,
  };
}

ClfxSink clfx_drawable_shadow(ClfxDrawable *drawable) {
  return (ClfxSink){.write = write_rect, .data = drawable};
}
