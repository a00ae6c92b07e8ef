/* How GIMP would show a result: its colour management, checkerboard and locked components. */
#include "plugin/gimp/host/host.h"

#include <string.h>

#define RGBA_FORMAT "R'G'B'A u8"

GtkWidget *clfx_host_new_preview_area(void) {
  return g_object_new(GIMP_TYPE_PREVIEW_AREA, "check-size", gimp_check_size(), "check-type",
                      gimp_check_type(), NULL);
}

/* The profile of a frame's bytes, which have the sRGB curve even where the image is linear. */
static GimpColorProfile *frame_profile(ClfxItem image) {
  GimpColorProfile *srgb = gimp_color_profile_new_rgb_srgb();
  GimpColorProfile *profile = gimp_image_get_color_profile(image);
  if (profile && clfx_profiles_agree(profile, srgb))
    g_clear_object(&profile);
  const GimpPrecision precision = gimp_image_get_precision(image);
  if (profile && precision % 100 != 50) { /* only the fifties are on the profile's own curve */
    GimpColorProfile *linear = profile;
    profile = gimp_color_profile_new_srgb_trc_from_color_profile(linear);
    g_object_unref(linear);
  }
  if (!profile)
    return srgb;
  g_object_unref(srgb);
  return profile;
}

static void transform_colors(void *data, guint8 *rgba, size_t count) {
  const ClfxGimpHost *host = data;
  const Babl *format = babl_format(RGBA_FORMAT);
  gimp_color_transform_process_pixels(host->transform, format, rgba, format, rgba, count);
}

static void transform_greys(void *data, guint8 *rgba, size_t count) {
  const ClfxGimpHost *host = data;
  for (size_t i = 0; i < count; i++)
    memcpy(rgba + i * 4, host->greys[rgba[i * 4]], 3);
}

static ClfxScreenTransform screen_transform(ClfxGimpHost *host, GtkWidget *area) {
  GimpColorProfile *profile = frame_profile(host->image);
  GimpColorConfig *config = host->table.color_config;
  const gboolean grey = gimp_color_profile_is_gray(profile);
  const Babl *to = babl_format(RGBA_FORMAT), *from = grey ? babl_format("Y'A u8") : to;
  host->transform = config ? clfx_monitor_transform(area, config, profile, from, to) : NULL;
  g_object_unref(profile);
  if (!host->transform)
    return (ClfxScreenTransform){0};
  for (int level = 0; grey && level < 256; level++)
    gimp_color_transform_process_pixels(host->transform, from, (guint8[]){(guint8)level, 255}, to,
                                        host->greys[level], 1);
  return (ClfxScreenTransform){grey ? transform_greys : transform_colors, host};
}

void clfx_host_describe_scene(ClfxHost *table, GtkWidget *area, ClfxScene *scene) {
  ClfxGimpHost *host = (ClfxGimpHost *)table;
  if (!gimp_item_is_layer(host->drawable))
    return;
  const gboolean grey = gimp_drawable_is_gray(host->drawable);
  for (int c = 0; c < 3; c++)
    scene->locked[c] = !gimp_image_get_component_active(
        host->image, grey ? GIMP_CHANNEL_GRAY : (GimpChannelType)(GIMP_CHANNEL_RED + c));
  scene->locked[3] = gimp_layer_get_lock_alpha(host->drawable) ||
                     !gimp_image_get_component_active(host->image, GIMP_CHANNEL_ALPHA);
  scene->to_screen = screen_transform(host, area);
}
