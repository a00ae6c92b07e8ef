/* Filters a drawable in place. The thread rules are those of drawable.h. */
#pragma once

#include "plugin/runner/runner.h"

/* Whether the drawable can be filtered. The error (CLFX_ERROR_INPUT) says what to do about it. */
gboolean clfx_check_target(gint32 drawable, GError **error);

/* Applies the recipe through the selection, as one undo step. After a failure the image and its
 * undo history are as they were. `title` is for the progress bar; NULL leaves the bar alone. */
gboolean clfx_apply_recipe(ClfxRunner *runner, const ClfxRecipe *recipe, gint32 drawable,
                           const char *title, ClfxOutcome *outcome, GError **error);
