/* The drawables that a dialog reads, and those that it offers as guides and masks. */
#include "plugin/gimp/api/drawable.h"
#include "plugin/gimp/host/host.h"
#include "plugin/gimp/pixels/guides.h"
#include "plugin/recipe/input-error.h"

#define THUMBNAIL_SIDE 24

static gboolean open_pixels(ClfxHost *table, ClfxItem item, ClfxHostPixels *pixels,
                            GError **error) {
  const ClfxGimpHost *host = (ClfxGimpHost *)table;
  ClfxDrawable *drawable = clfx_drawable_open(item, error);
  if (!drawable)
    return FALSE;
  g_ptr_array_add(host->opened, drawable);
  int x = 0, y = 0, origin_x = 0, origin_y = 0;
  clfx_drawable_offsets(item, &x, &y);
  clfx_drawable_offsets(host->subject->shown, &origin_x, &origin_y);
  const ClfxSource source = clfx_drawable_source(drawable);
  *pixels = (ClfxHostPixels){source, clfx_source_bounds(&source), x - origin_x, y - origin_y};
  return TRUE;
}

gboolean clfx_host_open_drawable(ClfxHost *table, ClfxHostPixels *pixels, GError **error) {
  return open_pixels(table, ((ClfxGimpHost *)table)->subject->shown, pixels, error);
}

gboolean clfx_host_has_selection(const ClfxHost *table) {
  const ClfxGimpHost *host = (const ClfxGimpHost *)table;
  return !host->subject->ignores_selection && !gimp_selection_is_empty(host->image);
}

gboolean clfx_host_open_selection(ClfxHost *table, ClfxHostPixels *pixels, GError **error) {
  const ClfxGimpHost *host = (ClfxGimpHost *)table;
  if (!open_pixels(table, gimp_image_get_selection(host->image), pixels, error))
    return FALSE;
  ClfxRect selected = clfx_drawable_selected_region(host->subject->shown);
  selected.x -= pixels->x;
  selected.y -= pixels->y;
  pixels->part = clfx_rect_intersect(selected, pixels->part);
  return TRUE;
}

gboolean clfx_host_open_guide(ClfxHost *table, const char *guide, ClfxHostPixels *pixels,
                              GError **error) {
  const ClfxItem item = clfx_guide_find(((ClfxGimpHost *)table)->image, guide);
  if (item != CLFX_NO_ITEM)
    return open_pixels(table, item, pixels, error);
  return clfx_refuse(error, _("The layer “%s” no longer exists."), guide);
}

static gboolean is_offered(const ClfxGimpHost *host, ClfxItem item, gboolean with_own) {
  return item != CLFX_NO_ITEM && (with_own || item != host->drawable) &&
         !gimp_drawable_is_indexed(item);
}

/* How a recipe refers to the drawable: by name, which a preset can keep, or by ID where the name
 * would not find this drawable. */
static char *guide_of(const ClfxGimpHost *host, ClfxItem item) {
  const gboolean is_mask = gimp_item_is_layer_mask(item);
  g_autofree char *own = gimp_item_get_name(is_mask ? gimp_layer_from_mask(item) : item);
  g_autofree char *name = g_strconcat(is_mask ? CLFX_MASK_OF : "", own, NULL);
  if (!clfx_guide_is_id(name) && clfx_guide_find(host->image, name) == item)
    return g_steal_pointer(&name);
  return g_strdup_printf("%d", clfx_item_id(item));
}

static char *label_of(const ClfxGimpHost *host, ClfxItem item) {
  const gboolean is_mask = gimp_item_is_layer_mask(item);
  g_autofree char *name = gimp_item_get_name(is_mask ? gimp_layer_from_mask(item) : item);
  g_autofree char *label = NULL;
  if (is_mask)
    label = g_strdup_printf(_("Mask of %s"), name);
  else if (gimp_item_is_channel(item))
    label = g_strdup_printf(_("Channel %s"), name);
  else
    label = g_strdup(name);
  const ClfxItem image = gimp_item_get_image(item);
  if (image == host->image)
    return g_steal_pointer(&label);
  g_autofree char *image_name = gimp_image_get_name(image);
  return g_strdup_printf("%s-%d / %s", image_name, clfx_item_id(image), label);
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

static void offer_drawable(const Listing *listing, ClfxItem item) {
  if (!is_offered(listing->host, item, listing->with_own))
    return;
  ClfxGuideOffer *offer = g_new(ClfxGuideOffer, 1);
  *offer = (ClfxGuideOffer){guide_of(listing->host, item), label_of(listing->host, item),
                            clfx_drawable_thumbnail(item, THUMBNAIL_SIDE)};
  g_ptr_array_add(listing->offers, offer);
}

/* In the order of the Layers dialog: each layer, its mask, and then a group's members. */
static void offer_image(const Listing *listing, ClfxItem image) {
  g_autoptr(GArray) layers = clfx_list_layers(image), channels = clfx_list_channels(image);
  for (guint i = 0; i < layers->len; i++) {
    const ClfxItem layer = g_array_index(layers, ClfxItem, i);
    offer_drawable(listing, layer);
    offer_drawable(listing, gimp_layer_get_mask(layer));
    if (gimp_item_is_group(layer)) {
      g_autoptr(GArray) members = clfx_list_members(layer);
      g_array_insert_vals(layers, i + 1, members->data, members->len);
    }
  }
  for (guint i = 0; i < channels->len; i++)
    offer_drawable(listing, g_array_index(channels, ClfxItem, i));
}

GPtrArray *clfx_host_list_guides(const ClfxHost *table, gboolean with_own) {
  const ClfxGimpHost *host = (const ClfxGimpHost *)table;
  const Listing listing = {host, with_own, g_ptr_array_new_with_free_func(offer_free)};
  offer_image(&listing, host->image);
  g_autoptr(GArray) images = clfx_list_images();
  const ClfxItem scratch = gimp_item_get_image(host->subject->shown);
  for (guint i = 0; i < images->len; i++) {
    const ClfxItem image = g_array_index(images, ClfxItem, i);
    if (image != host->image && image != scratch)
      offer_image(&listing, image);
  }
  return listing.offers;
}

char *clfx_host_find_guide(const ClfxHost *table, const char *guide, gboolean with_own) {
  const ClfxGimpHost *host = (const ClfxGimpHost *)table;
  const ClfxItem item = guide ? clfx_guide_find(host->image, guide) : CLFX_NO_ITEM;
  return is_offered(host, item, with_own) ? guide_of(host, item) : NULL;
}

/* A mask's own layer; else the lowest other layer, which is usually the photograph. */
char *clfx_host_likeliest_guide(const ClfxHost *table) {
  const ClfxGimpHost *host = (const ClfxGimpHost *)table;
  if (gimp_item_is_layer_mask(host->drawable))
    return guide_of(host, gimp_layer_from_mask(host->drawable));
  g_autoptr(GArray) layers = clfx_list_layers(host->image);
  for (guint i = layers->len; i-- > 0;)
    if (is_offered(host, g_array_index(layers, ClfxItem, i), FALSE))
      return guide_of(host, g_array_index(layers, ClfxItem, i));
  return NULL;
}
