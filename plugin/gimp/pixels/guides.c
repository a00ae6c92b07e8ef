#include "plugin/gimp/pixels/guides.h"

#include "plugin/gimp/api/drawable.h"
#include "plugin/recipe/input-error.h"

#include <libgimp/gimp.h>

ClfxItem clfx_guide_by_id(const char *name) {
  gint64 id = 0;
  return g_ascii_string_to_signed(name, 10, 1, G_MAXINT32, &id, NULL)
             ? clfx_drawable_by_id((gint32)id)
             : CLFX_NO_ITEM;
}

ClfxItem clfx_guide_find(ClfxItem image, const char *name) {
  const ClfxItem numbered = clfx_guide_by_id(name);
  if (numbered != CLFX_NO_ITEM || !*name)
    return numbered;
  const ClfxItem layer = gimp_image_get_layer_by_name(image, name);
  const ClfxItem found =
      layer != CLFX_NO_ITEM ? layer : gimp_image_get_channel_by_name(image, name);
  if (found != CLFX_NO_ITEM || !g_str_has_prefix(name, CLFX_MASK_OF))
    return found;
  const ClfxItem owner = clfx_guide_find(image, name + strlen(CLFX_MASK_OF));
  return owner != CLFX_NO_ITEM && gimp_item_is_layer(owner) ? gimp_layer_get_mask(owner)
                                                            : CLFX_NO_ITEM;
}

gboolean clfx_guides_include_selection(const ClfxRecipe *recipe, ClfxItem target) {
  return clfx_recipe_takes_selection(recipe) &&
         !gimp_selection_is_empty(gimp_item_get_image(target));
}

static ClfxGuide *open_guide(ClfxGuides *guides, const char *name, ClfxItem id, ClfxItem target,
                             GError **error) {
  ClfxDrawable *drawable = clfx_drawable_open(id, error);
  if (!drawable)
    return NULL;
  g_ptr_array_add(guides->opened, drawable);
  int x = 0, y = 0, target_x = 0, target_y = 0;
  clfx_drawable_offsets(id, &x, &y);
  clfx_drawable_offsets(target, &target_x, &target_y);
  guides->guides = g_renew(ClfxGuide, guides->guides, guides->n_guides + 1);
  guides->guides[guides->n_guides] =
      (ClfxGuide){g_strdup(name), clfx_drawable_source(drawable), x - target_x, y - target_y};
  return &guides->guides[guides->n_guides++];
}

static gboolean read_crop(void *data, ClfxRect rect, guint8 *pixels, size_t stride,
                          GError **error) {
  const ClfxCrop *crop = data;
  rect.x += crop->x;
  rect.y += crop->y;
  return crop->whole.read(crop->whole.data, rect, pixels, stride, error);
}

static gboolean add_selection(ClfxGuides *guides, ClfxItem target, GError **error) {
  const ClfxRect selected = clfx_drawable_selected_region(target);
  ClfxGuide *guide = open_guide(
      guides, CLFX_SELECTION, gimp_image_get_selection(gimp_item_get_image(target)), target, error);
  if (!guide || clfx_rect_is_empty(selected))
    return guide != NULL;
  guides->selection = (ClfxCrop){guide->source, selected.x - guide->x, selected.y - guide->y};
  guide->source.width = selected.width;
  guide->source.height = selected.height;
  guide->source.read = read_crop;
  guide->source.data = &guides->selection;
  guide->x = selected.x;
  guide->y = selected.y;
  return TRUE;
}

static gboolean add_guide(ClfxGuides *guides, const char *name, ClfxItem target, GError **error) {
  const ClfxItem id = clfx_guide_find(gimp_item_get_image(target), name);
  if (id == CLFX_NO_ITEM && g_str_has_prefix(name, CLFX_MASK_OF))
    return clfx_refuse(error, _("This image has no layer “%s” with a mask."),
                       name + strlen(CLFX_MASK_OF));
  if (id == CLFX_NO_ITEM)
    return clfx_refuse(
        error,
        _("“%s” is neither the name of a layer or channel in this image nor a drawable's ID."),
        name);
  return open_guide(guides, name, id, target, error) != NULL;
}

ClfxGuides *clfx_guides_open(const ClfxRecipe *recipe, ClfxItem target, GError **error) {
  g_autoptr(ClfxGuides) guides = g_new0(ClfxGuides, 1);
  guides->opened = g_ptr_array_new_with_free_func((GDestroyNotify)clfx_drawable_close);
  g_autoptr(GPtrArray) names = clfx_recipe_guides(recipe);
  for (guint i = 0; i < names->len; i++)
    if (!add_guide(guides, names->pdata[i], target, error))
      return NULL;
  if (clfx_guides_include_selection(recipe, target) && !add_selection(guides, target, error))
    return NULL;
  return g_steal_pointer(&guides);
}

void clfx_guides_close(ClfxGuides *guides) {
  for (int i = 0; i < guides->n_guides; i++)
    g_free((char *)guides->guides[i].name);
  g_ptr_array_unref(guides->opened);
  g_free(guides->guides);
  g_free(guides);
}
