/* The drawables that a recipe names as guides and masks. The thread rules are those of drawable.h.
 */
#pragma once

#include "plugin/engine/job.h"

/* The ID of the drawable that `name` stands for, or -1. A whole number is a drawable's ID, in any
 * image; failing that, and for any other text, it is the name of a layer or channel of `image`,
 * or CLFX_MASK_OF and a layer. */
gint32 clfx_guide_find(gint32 image, const char *name);

/* What a job's `guides` and `n_guides` take. */
typedef struct {
  ClfxGuide *guides;
  int n_guides;
} ClfxGuides;

/* Opens every guide that an enabled step names, placed by canvas position against `target`.
 * One that does not exist is a CLFX_ERROR_INPUT that names it. */
ClfxGuides *clfx_guides_open(const ClfxRecipe *recipe, gint32 target, GError **error);
void clfx_guides_close(ClfxGuides *guides);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClfxGuides, clfx_guides_close)
