#include "plugin/batch/settings.h"

#include "plugin/recipe/recipe-text.h"

#include <string.h>

gboolean clfx_batch_settings_export(const ClfxBatchSettings *settings) {
  return settings->resize || settings->quality || settings->srgb || settings->strip;
}

ClfxRecipe *clfx_batch_settings_recipe(const ClfxBatchSettings *settings, GError **error) {
  const gboolean is_blank = !settings->recipe[strspn(settings->recipe, " \t\r\n")];
  return is_blank && clfx_batch_settings_export(settings)
             ? clfx_recipe_new()
             : clfx_recipe_parse(settings->recipe, error);
}

void clfx_batch_settings_clear(ClfxBatchSettings *settings) {
  g_free(settings->input);
  g_free(settings->output);
  g_free(settings->recipe);
  g_free(settings->extension);
}
