#include "plugin/gimp/api/api.h"

#include <libgimp/gimpui.h>

gint32 clfx_item_id(ClfxItem item) {
  return GIMP_IS_IMAGE(item) ? gimp_image_get_id(item) : gimp_item_get_id(item);
}

ClfxItem clfx_drawable_by_id(gint32 id) {
  return id > 0 && gimp_item_id_is_valid(id) && gimp_item_id_is_drawable(id)
             ? gimp_item_get_by_id(id)
             : NULL;
}

void clfx_drawable_offsets(ClfxItem drawable, int *x, int *y) {
  gimp_drawable_get_offsets(drawable, x, y);
}

/* GIMP 3.0 sends a thumbnail in the drawable's own precision, and libgimp takes it for bytes. */
GdkPixbuf *clfx_drawable_thumbnail(ClfxItem drawable, int side) {
  return gimp_image_get_precision(gimp_item_get_image(drawable)) < GIMP_PRECISION_U16_LINEAR
             ? gimp_drawable_get_thumbnail(drawable, side, side, GIMP_PIXBUF_SMALL_CHECKS)
             : NULL;
}

/* Takes an array that ends with NULL. */
static GArray *list_of(void *array) {
  g_autofree ClfxItem *items = array;
  GArray *list = g_array_new(FALSE, FALSE, sizeof(ClfxItem));
  for (const ClfxItem *item = items; item && *item; item++)
    g_array_append_vals(list, item, 1);
  return list;
}

GArray *clfx_list_images(void) {
  return list_of(gimp_get_images());
}

GArray *clfx_list_layers(ClfxItem image) {
  return list_of(gimp_image_get_layers(image));
}

GArray *clfx_list_channels(ClfxItem image) {
  return list_of(gimp_image_get_channels(image));
}

GArray *clfx_list_members(ClfxItem group) {
  return list_of(gimp_item_get_children(group));
}

/* It waits in its own shadow buffer. Undoing a saved channel leaves GIMP 3.2 with no layer chosen.
 */
ClfxItem clfx_selection_save(ClfxItem image) {
  GimpDrawable *selection = GIMP_DRAWABLE(gimp_image_get_selection(image));
  gboolean is_any = FALSE;
  int left = 0, top = 0, right = 0, bottom = 0;
  gimp_selection_bounds(image, &is_any, &left, &top, &right, &bottom);
  const GeglRectangle bounds = {left, top, right - left, bottom - top};
  gimp_drawable_free_shadow(selection);
  g_autoptr(GObject) from = G_OBJECT(gimp_drawable_get_buffer(selection));
  g_autoptr(GObject) to = G_OBJECT(gimp_drawable_get_shadow_buffer(selection));
  gegl_buffer_copy(GEGL_BUFFER(from), &bounds, GEGL_ABYSS_NONE, GEGL_BUFFER(to), &bounds);
  gegl_buffer_flush(GEGL_BUFFER(to));
  return selection;
}

void clfx_selection_restore(ClfxItem image, ClfxItem saved) {
  gimp_drawable_merge_shadow(saved, TRUE);
  gimp_drawable_free_shadow(saved);
  gimp_drawable_update(saved, 0, 0, gimp_image_get_width(image), gimp_image_get_height(image));
}

const char *clfx_pdb_failure(void) {
  GimpPDB *pdb = gimp_get_pdb();
  return gimp_pdb_get_last_status(pdb) == GIMP_PDB_SUCCESS ? NULL : gimp_pdb_get_last_error(pdb);
}

char *clfx_parasite_text(const char *name) {
  GimpParasite *parasite = gimp_get_parasite(name);
  guint32 size = 0;
  const char *bytes = parasite ? gimp_parasite_get_data(parasite, &size) : NULL;
  char *text = g_strndup(bytes, size);
  gimp_parasite_free(parasite);
  return text;
}

gboolean clfx_gimp_never_rotates(void) {
  g_autofree char *policy = gimp_gimprc_query("metadata-rotation-policy");
  return g_strcmp0(policy, "keep") == 0;
}

void clfx_gimp_start_ui(void) {
  gimp_ui_init("clfx");
}

/* gimp_color_transform_can_gegl_copy() holds here for any two profiles that babl can read. */
gboolean clfx_profiles_agree(GimpColorProfile *a, GimpColorProfile *b) {
  return gimp_color_profile_is_equal(a, b);
}

GimpColorTransform *clfx_monitor_transform(void *widget, GimpColorConfig *config,
                                           GimpColorProfile *profile, const Babl *from,
                                           const Babl *to) {
  return gimp_widget_get_color_transform(widget, config, profile, from, to, NULL,
                                         GIMP_COLOR_RENDERING_INTENT_RELATIVE_COLORIMETRIC, FALSE);
}
