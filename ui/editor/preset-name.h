/* The dialog that saves a recipe under a name. */
#pragma once

#include "plugin/recipe/recipe.h"
#include "ui/toolkit/widgets.h"

/* Returns the name, or NULL for Cancel. `parent`, `suggestion` and `note` may be NULL. */
char *clfx_save_preset_dialog(GtkWidget *parent, const ClfxRecipe *recipe, const char *suggestion,
                              const char *note);
