/* Named recipes: those that ship in the binary, and the user's, one recipe file each. Names match
 * in any letter case, and a user's preset hides a shipped one of its name. */
#pragma once

#include "plugin/recipe/recipe.h"

typedef struct {
  char *name;  /* for recipes and the functions below */
  char *label; /* to show: a shipped preset's name is translated */
  gboolean shipped;
  ClfxRecipe *recipe; /* NULL if the file is damaged... */
  char *problem;      /* ...and then this says how */
} ClfxPreset;

/* Every preset, as ClfxPreset, sorted by label. The array frees them. */
GPtrArray *clfx_preset_list(void);

ClfxRecipe *clfx_preset_load(const char *name, GError **error);

/* Whether saving under this name would replace one of the user's presets. */
gboolean clfx_preset_is_saved(const char *name);

gboolean clfx_preset_save(const char *name, const ClfxRecipe *recipe, GError **error);

/* Only the user's presets can be deleted. */
gboolean clfx_preset_delete(const char *name, GError **error);

/* The values last used in a dialog are a preset without a name. `key` is a filter's name, or a word
 * such as "chain". NULL where there are none, or the file is damaged. Under a filter's name it
 * gives exactly one step, of that filter. */
ClfxRecipe *clfx_last_used_load(const char *key);
gboolean clfx_last_used_save(const char *key, const ClfxRecipe *recipe, GError **error);
