/* Each dialog blocks until it is closed. Those that return a boolean return TRUE for OK, and only
 * then change their argument. GTK is already started. */
#pragma once

#include "plugin/batch/settings.h"
#include "ui/host.h"

/* Edits one step of `filter`, or a whole chain where `filter` is NULL. */
gboolean clfx_recipe_dialog(ClfxHost *host, const ClfxFilter *filter, ClfxRecipe *recipe);
void clfx_devices_dialog(void);
gboolean clfx_batch_dialog(ClfxBatchSettings *settings);
