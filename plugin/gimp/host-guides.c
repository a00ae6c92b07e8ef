/* Choosing a layer as a guide. */
#include "plugin/base/i18n.h"
#include "plugin/gimp/guides.h"
#include "plugin/gimp/host-private.h"

#define NO_LAYER (-1)

static gboolean is_offered(G_GNUC_UNUSED gint32 image, gint32 layer, void *data) {
  const ClfxHost *host = data;
  return layer != NO_LAYER && layer != host->drawable && gimp_item_is_layer(layer) &&
         !gimp_drawable_is_indexed(layer);
}

static char *guide_of(const ClfxHost *host, gint32 layer) {
  if (layer == NO_LAYER)
    return NULL;
  g_autofree char *name = gimp_item_get_name(layer);
  if (name && !clfx_guide_is_id(name) && clfx_guide_find(host->image, name) == layer)
    return g_steal_pointer(&name);
  return g_strdup_printf("%d", layer);
}

static gint32 layer_of(const ClfxHost *host, const char *guide) {
  const gint32 layer = guide ? clfx_guide_find(host->image, guide) : NO_LAYER;
  return is_offered(host->image, layer, (void *)host) ? layer : NO_LAYER;
}

/* A mask's own layer; else the lowest other layer, which is usually the photograph. */
static gint32 likeliest_layer(const ClfxHost *host) {
  if (gimp_item_is_layer_mask(host->drawable))
    return gimp_layer_from_mask(host->drawable);
  int count = 0;
  g_autofree gint32 *layers = gimp_image_get_layers(host->image, &count);
  while (count-- > 0)
    if (is_offered(host->image, layers[count], (void *)host))
      return layers[count];
  return NO_LAYER;
}

char *clfx_host_suggest_guide(const ClfxHost *host, const char *guide, gboolean required) {
  const gint32 layer = layer_of(host, guide);
  return guide_of(host, layer == NO_LAYER && required ? likeliest_layer(host) : layer);
}

GtkWidget *clfx_host_new_guide_chooser(ClfxHost *host, const char *guide, gboolean required) {
  GtkWidget *chooser = gimp_layer_combo_box_new(is_offered, host);
  GimpIntComboBox *combo = GIMP_INT_COMBO_BOX(chooser);
  const gint32 layer = layer_of(host, guide);
  if (!required || layer == NO_LAYER)
    gimp_int_combo_box_prepend(combo, GIMP_INT_STORE_VALUE, NO_LAYER, GIMP_INT_STORE_LABEL,
                               C_("guide", "None"), -1);
  gimp_int_combo_box_set_active(combo, layer);
  gtk_widget_set_size_request(chooser, 0, -1); /* long names are shortened to fit */
  g_object_set(chooser, "ellipsize", PANGO_ELLIPSIZE_START, NULL);
  return chooser;
}

char *clfx_host_chosen_guide(const ClfxHost *host, GtkWidget *chooser) {
  int layer = NO_LAYER;
  gimp_int_combo_box_get_active(GIMP_INT_COMBO_BOX(chooser), &layer);
  return guide_of(host, layer);
}
