#include "plugin/gimp/api/api.h"

#include <libgimp/gimpui.h>

gint32 clfx_item_id(ClfxItem item) {
  return item;
}

ClfxItem clfx_drawable_by_id(gint32 id) {
  return gimp_item_is_valid(id) && gimp_item_is_drawable(id) ? id : CLFX_NO_ITEM;
}

void clfx_drawable_offsets(ClfxItem drawable, int *x, int *y) {
  gimp_drawable_offsets(drawable, x, y);
}

GdkPixbuf *clfx_drawable_thumbnail(ClfxItem drawable, int side) {
  return gimp_drawable_get_thumbnail(drawable, side, side, GIMP_PIXBUF_SMALL_CHECKS);
}

static GArray *list_of(gint32 *(*list)(gint32 owner, int *count), ClfxItem owner) {
  int count = 0;
  g_autofree gint32 *items = list ? list(owner, &count) : gimp_image_list(&count);
  return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof *items), items, (guint)count);
}

GArray *clfx_list_images(void) {
  return list_of(NULL, CLFX_NO_ITEM);
}

GArray *clfx_list_layers(ClfxItem image) {
  return list_of(gimp_image_get_layers, image);
}

GArray *clfx_list_channels(ClfxItem image) {
  return list_of(gimp_image_get_channels, image);
}

GArray *clfx_list_members(ClfxItem group) {
  return list_of(gimp_item_get_children, group);
}

ClfxItem clfx_selection_save(ClfxItem image) {
  const ClfxItem layer = gimp_image_get_active_layer(image),
                 channel = gimp_image_get_active_channel(image);
  const ClfxItem saved = gimp_selection_save(image);
  if (channel != CLFX_NO_ITEM)
    gimp_image_set_active_channel(image, channel);
  else if (layer != CLFX_NO_ITEM)
    gimp_image_set_active_layer(image, layer);
  return saved;
}

void clfx_selection_restore(ClfxItem image, ClfxItem saved) {
  gimp_context_push();
  gimp_context_set_feather(FALSE);
  gimp_image_select_item(image, GIMP_CHANNEL_OP_REPLACE, saved);
  gimp_context_pop();
  gimp_image_remove_channel(image, saved);
}

const char *clfx_pdb_failure(void) {
  return gimp_get_pdb_status() == GIMP_PDB_SUCCESS ? NULL : gimp_get_pdb_error();
}

char *clfx_parasite_text(const char *name) {
  GimpParasite *parasite = gimp_get_parasite(name);
  char *text =
      parasite ? g_strndup(gimp_parasite_data(parasite), (gsize)gimp_parasite_data_size(parasite))
               : NULL;
  gimp_parasite_free(parasite);
  return text;
}

/* GIMP keeps the answer to "Would you like to rotate the image?" in this parasite. */
gboolean clfx_gimp_never_rotates(void) {
  g_autofree char *answer = clfx_parasite_text("gimp-metadata-exif-rotate(gimp)");
  return answer && g_str_has_prefix(answer, "no");
}

void clfx_gimp_start_ui(void) {
  gimp_ui_init("clfx", TRUE);
}

gboolean clfx_profiles_agree(GimpColorProfile *a, GimpColorProfile *b) {
  return gimp_color_transform_can_gegl_copy(a, b);
}

GimpColorTransform *clfx_monitor_transform(void *widget, GimpColorConfig *config,
                                           GimpColorProfile *profile, const Babl *from,
                                           const Babl *to) {
  return gimp_widget_get_color_transform(widget, config, profile, from, to);
}
