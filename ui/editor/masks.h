/* The edits that give a chain's steps masks of their own, so that nobody has to type a name. */
#pragma once

#include "plugin/recipe/recipe.h"

/* The names that are kept before the step at `index`, each once, as strings that the array frees.
 */
GPtrArray *clfx_names_before(const ClfxRecipe *recipe, int index);

/* Makes a mask step that is to go at `index` keep its result, or refine the last one that is kept.
 */
void clfx_mask_name_new(const ClfxRecipe *recipe, int index, ClfxStep *mask);

/* Makes `mask`, which is to go before the step at `index`, that step's mask. It takes over any mask
 * that the step had, so the two intersect. */
void clfx_mask_attach(ClfxRecipe *recipe, int index, ClfxStep *mask);

/* The kept mask that the step makes or else uses, or NULL. */
const char *clfx_mask_of(const ClfxRecipe *recipe, int index);

/* Call it before the step at `index` is removed. If it makes a mask, the steps that only change
 * that mask go, and those that use it get the step's own mask back. */
void clfx_mask_detach(ClfxRecipe *recipe, int index);

/* The steps up to `index`, and one that tints the picture red under that step's mask. NULL where
 * the step has no kept mask. */
ClfxRecipe *clfx_mask_overlay(const ClfxRecipe *recipe, int index);
