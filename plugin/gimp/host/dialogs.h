/* The dialogs, for procedures that run interactively. Call them on the main thread, after
 * gimp_plugin_enable_precision() and with the text domain bound. Each starts GTK itself, blocks
 * until it is closed, and changes no image: the caller applies what was chosen, and remembers it.
 * Those that return a boolean return TRUE for OK; after Cancel the settings are as they were. */
#pragma once

#include "plugin/batch/settings.h"
#include "plugin/recipe/recipe.h"

/* `recipe` holds the values to start from, and may have no steps. On OK its steps are replaced by
 * checked ones, whose guides exist: each is a layer's name, or a drawable's ID where no name would
 * find it. The drawable is one that can be filtered.
 * The result is one enabled step of `filter`, or at least one step where that is NULL. */
gboolean clfx_run_recipe_dialog(const ClfxFilter *filter, gint32 drawable, ClfxRecipe *recipe);

/* Saves the choice of device itself. */
void clfx_run_devices_dialog(void);

/* Needs no image. On OK the input and the output folder are not empty, and the recipe parses
 * or the settings export. */
gboolean clfx_run_batch_dialog(ClfxBatchSettings *settings);
