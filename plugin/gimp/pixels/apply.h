/* Filters a drawable in place. The thread rules are those of drawable.h. */
#pragma once

#include "plugin/gimp/api/api.h"
#include "plugin/gimp/pixels/progress.h"
#include "plugin/runner/policy/runner.h"

/* Whether the drawable can be filtered. The error (CLFX_ERROR_INPUT) says what to do about it. */
gboolean clfx_check_target(ClfxItem drawable, GError **error);

/* The same, but a layer group passes, since it can have a live filter. */
gboolean clfx_check_changeable(ClfxItem drawable, GError **error);

/* Only that the drawable is in an image. */
gboolean clfx_check_attached(ClfxItem drawable, GError **error);

gboolean clfx_merge_shadow(ClfxItem drawable, ClfxRect region, GError **error);

/* Applies the recipe through the selection, as one undo step, to a drawable that has passed that
 * check. A lone step of a filter that `is_local` is not cut by the selection, and with `everywhere`
 * nothing is. After a failure or Cancel the image and its undo history are as they were. */
gboolean clfx_apply_recipe(ClfxRunner *runner, const ClfxRecipe *recipe, ClfxItem drawable,
                           gboolean everywhere, ClfxProgress *progress, ClfxOutcome *outcome,
                           GError **error);
