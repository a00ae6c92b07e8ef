/* The values last used in a dialog. `key` is a filter's name, or a word such as "chain". */
#pragma once

#include "plugin/recipe/recipe.h"

/* NULL where there are none, or the file is damaged. Under a filter's name it gives exactly one
 * step, of that filter. */
ClfxRecipe *clfx_last_used_load(const char *key);
gboolean clfx_last_used_save(const char *key, const ClfxRecipe *recipe, GError **error);
