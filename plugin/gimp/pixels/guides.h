/* The drawables that a recipe names as guides and masks. The thread rules are those of drawable.h.
 */
#pragma once

#include "plugin/engine/job.h"
#include "plugin/gimp/api/api.h"

/* The selection's bounds as a source, so that a filter knows them without reading it. */
typedef struct {
  ClfxSource whole;
  int x, y;
} ClfxCrop;

/* The drawable whose ID is `name`, or CLFX_NO_ITEM. */
ClfxItem clfx_guide_by_id(const char *name);

/* The drawable that `name` stands for, or CLFX_NO_ITEM. A whole number is a drawable's ID, in any
 * image; failing that, and for any other text, it is the name of a layer or channel of `image`,
 * or CLFX_MASK_OF and a layer. */
ClfxItem clfx_guide_find(ClfxItem image, const char *name);

/* Whether the image has a selection that the recipe takes as a guide. */
gboolean clfx_guides_include_selection(const ClfxRecipe *recipe, ClfxItem target);

/* What a job's `guides` and `n_guides` take. */
typedef struct {
  ClfxGuide *guides;
  int n_guides;
  GPtrArray *opened;
  ClfxCrop selection;
} ClfxGuides;

/* Opens every guide that an enabled step names or takes, placed by canvas position against
 * `target`. One that does not exist is a CLFX_ERROR_INPUT that names it. */
ClfxGuides *clfx_guides_open(const ClfxRecipe *recipe, ClfxItem target, GError **error);
void clfx_guides_close(ClfxGuides *guides);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClfxGuides, clfx_guides_close)
