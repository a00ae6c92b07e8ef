/* A layer's live filters, to and from recipes. */
#pragma once

#include "plugin/gimp/api/api.h"
#include "plugin/recipe/recipe.h"

/* Of GimpDrawableFilter, from the top down. */
GPtrArray *clfx_live_filters(ClfxItem drawable);

gboolean clfx_live_is_clfx(GimpDrawableFilter *filter);
gboolean clfx_live_is_chain(GimpDrawableFilter *filter);

/* Whether the filter was made in a selection. */
gboolean clfx_live_is_masked(GimpDrawableFilter *filter);

/* The steps of one of clfx's filters, with the tables and outlines that it carries. */
ClfxRecipe *clfx_live_read(GimpDrawableFilter *filter, GError **error);

/* Why the recipe cannot be a live filter on the drawable, translated; NULL if it can. */
const char *clfx_live_obstacle(ClfxItem drawable, const ClfxRecipe *recipe);

/* Adds a chain in the selection, or gives `edited` the recipe if that is not NULL. */
gboolean clfx_live_write(ClfxItem layer, GimpDrawableFilter *edited, const ClfxRecipe *recipe,
                         GError **error);

/* Adds a chain that ignores the selection. */
gboolean clfx_live_add_everywhere(ClfxItem layer, const ClfxRecipe *recipe, GError **error);

/* What reaches `filter`, or for NULL a new filter: the layer itself, or else a layer in an image of
 * its own, which the caller deletes. */
ClfxItem clfx_live_input(ClfxItem layer, GimpDrawableFilter *filter);
