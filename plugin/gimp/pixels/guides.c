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
  ClfxDrawable *drawable = clfx_drawable_open(id, error);
  if (!drawable)
    return FALSE;

  int x = 0, y = 0, target_x = 0, target_y = 0;
  clfx_drawable_offsets(id, &x, &y);
  clfx_drawable_offsets(target, &target_x, &target_y);
  guides->guides = g_renew(ClfxGuide, guides->guides, guides->n_guides + 1);
  guides->guides[guides->n_guides++] =
      (ClfxGuide){g_strdup(name), clfx_drawable_source(drawable), x - target_x, y - target_y};
  return TRUE;
}

ClfxGuides *clfx_guides_open(const ClfxRecipe *recipe, ClfxItem target, GError **error) {
  g_autoptr(ClfxGuides) guides = g_new0(ClfxGuides, 1);
  g_autoptr(GPtrArray) names = clfx_recipe_guides(recipe);
  for (guint i = 0; i < names->len; i++)
    if (!add_guide(guides, names->pdata[i], target, error))
      return NULL;
  return g_steal_pointer(&guides);
}

void clfx_guides_close(ClfxGuides *guides) {
  for (int i = 0; i < guides->n_guides; i++) {
    g_free((char *)guides->guides[i].name);
    clfx_drawable_close(guides->guides[i].source.data);
  }
  g_free(guides->guides);
  g_free(guides);
}
