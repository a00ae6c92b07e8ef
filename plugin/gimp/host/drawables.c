/* The drawables that a dialog reads, and those that it offers as guides and masks. */
#include "plugin/gimp/host/host.h"
#include "plugin/gimp/pixels/drawable.h"
#include "plugin/gimp/pixels/guides.h"
#include "plugin/recipe/input-error.h"

#define NO_DRAWABLE (-1)
#define THUMBNAIL_SIDE 24

static gboolean open_pixels(ClfxHost *table, gint32 id, ClfxHostPixels *pixels, GError **error) {
  const ClfxGimpHost *host = (ClfxGimpHost *)table;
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

gboolean clfx_host_open_drawable(ClfxHost *table, ClfxHostPixels *pixels, GError **error) {
  return open_pixels(table, ((ClfxGimpHost *)table)->drawable, pixels, error);
}

gboolean clfx_host_has_selection(const ClfxHost *table) {
  return !gimp_selection_is_empty(((const ClfxGimpHost *)table)->image);
}

gboolean clfx_host_open_selection(ClfxHost *table, ClfxHostPixels *pixels, GError **error) {
  const ClfxGimpHost *host = (ClfxGimpHost *)table;
  if (!open_pixels(table, gimp_image_get_selection(host->image), pixels, error))
    return FALSE;
  ClfxRect selected = clfx_drawable_selected_region(host->drawable);
  selected.x -= pixels->x;
  selected.y -= pixels->y;
  pixels->part = clfx_rect_intersect(selected, pixels->part);
  return TRUE;
}

gboolean clfx_host_open_guide(ClfxHost *table, const char *guide, ClfxHostPixels *pixels,
                              GError **error) {
  const gint32 id = clfx_guide_find(((ClfxGimpHost *)table)->image, guide);
  if (id != NO_DRAWABLE)
    return open_pixels(table, id, pixels, error);
  return clfx_refuse(error, _("The layer “%s” no longer exists."), guide);
}

static gboolean is_offered(const ClfxGimpHost *host, gint32 id, gboolean with_own) {
  return id != NO_DRAWABLE && (with_own || id != host->drawable) && !gimp_drawable_is_indexed(id);
}

/* How a recipe refers to the drawable: by name, which a preset can keep, or by ID where the name
 * would not find this drawable. */
static char *guide_of(const ClfxGimpHost *host, gint32 id) {
  const gboolean is_mask = gimp_item_is_layer_mask(id);
  g_autofree char *item = gimp_item_get_name(is_mask ? gimp_layer_from_mask(id) : id);
  g_autofree char *name = g_strconcat(is_mask ? CLFX_MASK_OF : "", item, NULL);
  if (!clfx_guide_is_id(name) && clfx_guide_find(host->image, name) == id)
    return g_steal_pointer(&name);
  return g_strdup_printf("%d", id);
}

static char *label_of(const ClfxGimpHost *host, gint32 id) {
  const gboolean is_mask = gimp_item_is_layer_mask(id);
  g_autofree char *name = gimp_item_get_name(is_mask ? gimp_layer_from_mask(id) : id);
  g_autofree char *label = NULL;
  if (is_mask)
    label = g_strdup_printf(_("Mask of %s"), name);
  else if (gimp_item_is_channel(id))
    label = g_strdup_printf(_("Channel %s"), name);
  else
    label = g_strdup(name);
  const gint32 image = gimp_item_get_image(id);
  if (image == host->image)
    return g_steal_pointer(&label);
  g_autofree char *image_name = gimp_image_get_name(image);
  return g_strdup_printf("%s-%d / %s", image_name, image, label);
}

typedef struct {
  const ClfxGimpHost *host;
  gboolean with_own;
  GPtrArray *offers;
} Listing;

static void offer_free(void *data) {
  ClfxGuideOffer *offer = data;
  g_free(offer->guide);
  g_free(offer->label);
  g_clear_object(&offer->thumbnail);
  g_free(offer);
}

static void offer_drawable(const Listing *listing, gint32 id) {
  if (!is_offered(listing->host, id, listing->with_own))
    return;
  ClfxGuideOffer *offer = g_new(ClfxGuideOffer, 1);
  *offer = (ClfxGuideOffer){
      guide_of(listing->host, id), label_of(listing->host, id),
      gimp_drawable_get_thumbnail(id, THUMBNAIL_SIDE, THUMBNAIL_SIDE, GIMP_PIXBUF_SMALL_CHECKS)};
  g_ptr_array_add(listing->offers, offer);
}

/* In the order of the Layers dialog: each layer, its mask, and then a group's members. */
static void offer_layers(const Listing *listing, const gint32 *layers, int count) {
  g_autoptr(GArray) waiting = g_array_new(FALSE, FALSE, sizeof(gint32));
  g_array_append_vals(waiting, layers, (guint)count);
  for (guint i = 0; i < waiting->len; i++) {
    const gint32 layer = g_array_index(waiting, gint32, i);
    offer_drawable(listing, layer);
    offer_drawable(listing, gimp_layer_get_mask(layer));
    if (gimp_item_is_group(layer)) {
      g_autofree gint32 *members = gimp_item_get_children(layer, &count);
      g_array_insert_vals(waiting, i + 1, members, (guint)count);
    }
  }
}

static void offer_image(const Listing *listing, gint32 image) {
  int count = 0;
  g_autofree gint32 *layers = gimp_image_get_layers(image, &count);
  offer_layers(listing, layers, count);
  g_autofree gint32 *channels = gimp_image_get_channels(image, &count);
  for (int i = 0; i < count; i++)
    offer_drawable(listing, channels[i]);
}

GPtrArray *clfx_host_list_guides(const ClfxHost *table, gboolean with_own) {
  const ClfxGimpHost *host = (const ClfxGimpHost *)table;
  const Listing listing = {host, with_own, g_ptr_array_new_with_free_func(offer_free)};
  offer_image(&listing, host->image);
  int count = 0;
  g_autofree gint32 *images = gimp_image_list(&count);
  for (int i = 0; i < count; i++)
    if (images[i] != host->image)
      offer_image(&listing, images[i]);
  return listing.offers;
}

char *clfx_host_find_guide(const ClfxHost *table, const char *guide, gboolean with_own) {
  const ClfxGimpHost *host = (const ClfxGimpHost *)table;
  const gint32 id = guide ? clfx_guide_find(host->image, guide) : NO_DRAWABLE;
  return is_offered(host, id, with_own) ? guide_of(host, id) : NULL;
}

/* A mask's own layer; else the lowest other layer, which is usually the photograph. */
char *clfx_host_likeliest_guide(const ClfxHost *table) {
  const ClfxGimpHost *host = (const ClfxGimpHost *)table;
  if (gimp_item_is_layer_mask(host->drawable))
    return guide_of(host, gimp_layer_from_mask(host->drawable));
  int count = 0;
  g_autofree gint32 *layers = gimp_image_get_layers(host->image, &count);
  while (count-- > 0)
    if (is_offered(host, layers[count], FALSE))
      return guide_of(host, layers[count]);
  return NULL;
}
