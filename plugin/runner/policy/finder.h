/* Runs the network apart from the rest of a recipe, for hosts that keep its outlines. */
#pragma once

#include "plugin/runner/policy/runner.h"

/* Gives an outline to each step of `recipe` that needs the network. Of `job` it takes the images,
 * and how they may be read and kept. `outcome` may be NULL, and is that of the last step. */
gboolean clfx_find_outlines(ClfxRunner *runner, const ClfxJob *job, ClfxRecipe *recipe,
                            GCancellable *cancellable, ClfxOutcome *outcome, GError **error);
