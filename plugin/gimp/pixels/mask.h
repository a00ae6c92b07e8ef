/* Makes a recipe's mask the selection, a layer's mask or a channel. The thread rules are those of
 * drawable.h. */
#pragma once

#include "plugin/gimp/api/api.h"
#include "plugin/gimp/pixels/progress.h"
#include "plugin/recipe/object-uses.h"
#include "plugin/runner/policy/runner.h"

/* Whether the drawable is a layer that has no mask yet. */
gboolean clfx_can_take_mask(ClfxItem drawable);

/* As one undo step. After a failure or Cancel the image and its undo history are as they were. */
gboolean clfx_apply_mask(ClfxRunner *runner, const ClfxRecipe *recipe, ClfxItem drawable,
                         ClfxObjectUse use, ClfxProgress *progress, ClfxOutcome *outcome,
                         GError **error);
