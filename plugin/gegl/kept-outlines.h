/* Keeps a node's outlines true to its input. GIMP hands a filter's last settings to other pictures,
 * and a graph may be given a new input, so the outlines are kept with samples of their picture. */
#pragma once

#include "plugin/engine/job.h"

#include <gegl.h>

/* `text` is the `outlines` property: a line of samples in Base64, which is left out until the node
 * first renders, and then those of carried-outlines.h. Finds the outlines that `recipe` lacks, or
 * all where the picture has changed. Without the model, outlines stay whatever the picture. */
gboolean clfx_outlines_bring_up_to_date(char **text, ClfxRecipe *recipe, const ClfxJob *job,
                                        GeglBuffer *input, GeglRectangle bounds, GError **error);
