/* The pixels that a preview reads. */
#include "plugin/gimp/drawable.h"
#include "plugin/gimp/guides.h"
#include "plugin/gimp/host-private.h"
#include "plugin/recipe/input-error.h"

static gboolean open_pixels(ClfxHost *host, gint32 id, ClfxHostPixels *pixels, GError **error) {
  ClfxDrawable *drawable = clfx_drawable_open(id, error);
  if (!drawable)
    return FALSE;
  g_ptr_array_add(host->opened, drawable);
  int x = 0, y = 0, origin_x = 0, origin_y = 0;
  gimp_drawable_offsets(id, &x, &y);
  gimp_drawable_offsets(host->drawable, &origin_x, &origin_y);
  const ClfxSource source = clfx_drawable_source(drawable);
  *pixels = (ClfxHostPixels){source, clfx_source_bounds(&source), x - origin_x, y - origin_y};
  return TRUE;
}

gboolean clfx_host_open_drawable(ClfxHost *host, ClfxHostPixels *pixels, GError **error) {
  return open_pixels(host, host->drawable, pixels, error);
}

gboolean clfx_host_has_selection(const ClfxHost *host) {
  return !gimp_selection_is_empty(host->image);
}

gboolean clfx_host_open_selection(ClfxHost *host, ClfxHostPixels *pixels, GError **error) {
  if (!open_pixels(host, gimp_image_get_selection(host->image), pixels, error))
    return FALSE;
  ClfxRect selected = clfx_drawable_selected_region(host->drawable);
  selected.x -= pixels->x;
  selected.y -= pixels->y;
  pixels->part = clfx_rect_intersect(selected, pixels->part);
  return TRUE;
}

gboolean clfx_host_open_guide(ClfxHost *host, const char *guide, ClfxHostPixels *pixels,
                              GError **error) {
  const gint32 id = clfx_guide_find(host->image, guide);
  if (id != -1)
    return open_pixels(host, id, pixels, error);
  return clfx_refuse(error, _("The layer “%s” no longer exists."), guide);
}
