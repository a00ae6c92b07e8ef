#include "plugin/recipe/preset.h"

#include "plugin/recipe/input-error.h"
#include "plugin/recipe/lut-store.h"
#include "plugin/recipe/preset-store.h"
#include "plugin/recipe/recipe-text.h"
#include "plugin/recipe/text.h"
#include "plugin/recipe/user-folder.h"

#include <errno.h>
#include <glib/gstdio.h>

static void preset_free(gpointer data) {
  ClfxPreset *preset = data;
  g_free(preset->name);
  g_free(preset->label);
  g_free(preset->problem);
  clfx_recipe_free(preset->recipe);
  g_free(preset);
}

static int compare_labels(gconstpointer a, gconstpointer b) {
  g_autofree char *first = g_utf8_casefold((*(ClfxPreset *const *)a)->label, -1);
  g_autofree char *second = g_utf8_casefold((*(ClfxPreset *const *)b)->label, -1);
  return g_utf8_collate(first, second);
}

GPtrArray *clfx_preset_list(void) {
  GPtrArray *presets = g_ptr_array_new_with_free_func(preset_free);
  g_autoptr(GPtrArray) names = clfx_preset_names();
  for (guint i = 0; i < names->len; i++) {
    g_autoptr(GError) error = NULL;
    ClfxPreset *preset = g_new0(ClfxPreset, 1);
    preset->name = g_strdup(names->pdata[i]);
    preset->shipped = !clfx_preset_is_saved(preset->name);
    preset->label = g_strdup(preset->shipped ? _(preset->name) : preset->name);
    preset->recipe = clfx_preset_load(preset->name, &error);
    preset->problem = error ? g_strdup(error->message) : NULL;
    g_ptr_array_add(presets, preset);
  }
  g_ptr_array_sort(presets, compare_labels);
  return presets;
}

gboolean clfx_preset_is_saved(const char *name) {
  g_autofree char *path = clfx_preset_find_file(name);
  return path != NULL;
}

/* A look may have come with an XCF, and be in no file yet. */
static gboolean keep_looks(ClfxRecipe *recipe, GError **error) {
  for (guint i = 0; i < recipe->steps->len; i++) {
    ClfxValue *look = clfx_step_look(recipe->steps->pdata[i]);
    if (!look || !look->lut)
      continue;
    g_autofree char *given = look->text;
    look->text = clfx_lut_keep(given, look->lut, error);
    if (!look->text)
      return FALSE;
  }
  return TRUE;
}

gboolean clfx_preset_save(const char *name, const ClfxRecipe *recipe, GError **error) {
  g_autofree char *path = clfx_preset_find_file(name);
  if (!path)
    path = clfx_preset_new_file(name, error);
  g_autoptr(ClfxRecipe) lasting = clfx_recipe_copy(recipe);
  return path && keep_looks(lasting, error) && clfx_recipe_save(path, lasting, error);
}

gboolean clfx_preset_delete(const char *name, GError **error) {
  g_autofree char *path = clfx_preset_find_file(name);
  if (!path)
    return clfx_refuse_text(error, _("You have saved no preset “%s”."), name);
  return g_unlink(path) == 0 ||
         clfx_refuse(error, _("The preset cannot be deleted: %s."), g_strerror(errno));
}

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
