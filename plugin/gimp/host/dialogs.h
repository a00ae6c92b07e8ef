/* The dialogs, for procedures that run interactively. Call them on the main thread, with the text
 * domain bound. Each starts GTK itself, blocks until it is closed, and changes no image: the caller
 * applies what was chosen, and remembers it. Those that return a boolean return TRUE for OK; after
 * Cancel the settings are as they were. */
#pragma once

#include "plugin/batch/settings.h"
#include "plugin/gimp/api/api.h"
#include "plugin/recipe/object-uses.h"

/* What a recipe is being made for. */
typedef struct ClfxSubject {
  ClfxItem drawable;
  ClfxItem shown; /* the pixels that the recipe gets: the drawable's, or those of a filtered copy */
  gboolean ignores_selection;
  gboolean is_live; /* OK adds a live filter where it can */
  char *(*caveat)(const struct ClfxSubject *subject, const ClfxRecipe *recipe); /* optional */
  void *data;
} ClfxSubject;

/* `recipe` holds the values to start from, and may have no steps. On OK its steps are replaced by
 * checked ones, whose guides exist: each is a layer's name, or a drawable's ID where no name would
 * find it. The drawable is one that can be filtered.
 * The result is one enabled step of `filter`, or at least one step where that is NULL. */
gboolean clfx_run_recipe_dialog(const ClfxFilter *filter, const ClfxSubject *subject,
                                ClfxRecipe *recipe);

/* As in ui/dialogs.h. */
gboolean clfx_run_object_dialog(const ClfxSubject *subject, ClfxStep *step,
                                ClfxObjectChoice *choice);
gboolean clfx_run_live_chain_dialog(const GPtrArray *names, int *chosen);

/* Saves the preset itself. `note` may be NULL. */
gboolean clfx_run_save_preset_dialog(const ClfxRecipe *recipe, const char *note);

/* Saves the choice of device itself. */
void clfx_run_devices_dialog(void);

/* Needs no image. On OK the input and the output folder are not empty, and the recipe parses
 * or the settings export. */
gboolean clfx_run_batch_dialog(ClfxBatchSettings *settings);
