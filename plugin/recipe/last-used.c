#include "plugin/recipe/last-used.h"

#include "kernels/api/filters.h"
#include "plugin/recipe/recipe-text.h"
#include "plugin/recipe/text.h"
#include "plugin/recipe/user-folder.h"

static char *last_used_path(const char *key) {
  g_autofree char *file = g_strconcat("last-used/", key, ".clfx", NULL);
  return clfx_user_path(file);
}

ClfxRecipe *clfx_last_used_load(const char *key) {
  g_autofree char *path = last_used_path(key);
  g_autofree char *text = clfx_text_load(path, NULL);
  g_autoptr(ClfxRecipe) recipe = text ? clfx_recipe_parse(text, NULL) : NULL;
  const ClfxFilter *filter = clfx_filter_find(key);
  if (recipe && filter &&
      (recipe->steps->len != 1 || ((ClfxStep *)recipe->steps->pdata[0])->filter != filter))
    return NULL;
  return g_steal_pointer(&recipe);
}

gboolean clfx_last_used_save(const char *key, const ClfxRecipe *recipe, GError **error) {
  g_autofree char *path = last_used_path(key);
  return clfx_recipe_save(path, recipe, error);
}
