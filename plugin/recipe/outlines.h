/* The outlines that steps have been given, so that they run without the network. */
#pragma once

#include "plugin/recipe/recipe.h"

/* The settings that an outline depends on, as text; NULL where the filter finds no object. */
char *clfx_step_question(const ClfxStep *step);

/* NULL where the step has none, or has since been asked something else. */
const ClfxOutline *clfx_step_outline(const ClfxStep *step);
void clfx_step_set_outline(ClfxStep *step, const void *cells);

/* Whether running the step would take the network. */
static inline gboolean clfx_step_needs_network(const ClfxStep *step) {
  return step->enabled && step->filter->finds_object && !clfx_step_outline(step);
}

/* The first such step, or -1. */
int clfx_recipe_needs_network(const ClfxRecipe *recipe);

/* Whether an enabled step finds an object, with an outline or without. */
gboolean clfx_recipe_finds_objects(const ClfxRecipe *recipe);

void clfx_recipe_forget_outlines(ClfxRecipe *recipe);

/* Gives each step that needs the network the outline that the step at its place in `from` has for
 * the same question. With `exactly`, the steps before the two must be equal too. */
void clfx_recipe_borrow_outlines(ClfxRecipe *recipe, const ClfxRecipe *from, gboolean exactly);
