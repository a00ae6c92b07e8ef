/* Each dialog blocks until it is closed. Those that return a boolean return TRUE for OK, and only
 * then change their argument. GTK is already started. */
#pragma once

#include "plugin/batch/settings.h"
#include "plugin/recipe/object-uses.h"
#include "ui/host.h"

/* Edits one step of `filter`, or a whole chain where `filter` is NULL, with a preview. */
gboolean clfx_recipe_dialog(ClfxHost *host, const ClfxFilter *filter, ClfxRecipe *recipe);

/* Edits a select-object step, which gets its outline where the preview has found it. */
gboolean clfx_object_dialog(ClfxHost *host, ClfxStep *step, ClfxObjectChoice *choice);

/* The chain editor without an image, above the window that holds `parent`. Guides and masks are
 * typed. `recipe` may be NULL. Returns a checked recipe with at least one step; NULL for Cancel. */
ClfxRecipe *clfx_edit_chain(GtkWidget *parent, const ClfxRecipe *recipe);

/* `names` are a layer's live chains. `chosen` becomes an index into them, or -1 for a new one. */
gboolean clfx_live_chain_dialog(const ClfxHost *host, const GPtrArray *names, int *chosen);

void clfx_devices_dialog(const ClfxHost *host);
void clfx_check_dialog(GtkWidget *parent);
gboolean clfx_batch_dialog(const ClfxHost *host, ClfxBatchSettings *settings);
