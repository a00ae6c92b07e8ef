/* A recipe: a chain of steps, each a filter with a value for every parameter. Plain data. */
#pragma once

#include "kernels/api/params.h"
#include "plugin/recipe/value.h"

#define CLFX_MAX_STEPS 64
/* Each step can name two guides and a mask. */
#define CLFX_MAX_GUIDES (3 * CLFX_MAX_STEPS)

typedef struct {
  const ClfxFilter *filter;
  gboolean enabled;
  ClfxValue values[CLFX_MAX_PARAMS + CLFX_BLEND_PARAMS]; /* see clfx_step_param() */
  ClfxOutline *outline; /* in no text and no comparison: see outlines.h */
} ClfxStep;

typedef struct {
  GPtrArray *steps; /* of ClfxStep, owned */
} ClfxRecipe;

/* A step's parameters are its filter's, and then clfx_blend_params. */
static inline int clfx_step_n_params(const ClfxStep *step) {
  return step->filter->n_params + CLFX_BLEND_PARAMS;
}

static inline const ClfxParam *clfx_step_param(const ClfxStep *step, int index) {
  const int own = step->filter->n_params;
  return index < own ? &step->filter->params[index] : &clfx_blend_params[index - own];
}

/* The values of clfx_blend_params. */
static inline const ClfxValue *clfx_step_blend(const ClfxStep *step) {
  return &step->values[step->filter->n_params];
}

static inline gboolean clfx_step_adds_alpha(const ClfxStep *step) {
  return step->filter->adds_alpha && step->filter->adds_alpha(step->values);
}

static inline gboolean clfx_step_makes_mask(const ClfxStep *step) {
  return step->filter->makes_mask && !clfx_step_adds_alpha(step);
}

/* The value of the step's look, or NULL where its filter takes none. */
ClfxValue *clfx_step_look(ClfxStep *step);

/* An enabled step with the filter's defaults, or with what a fresh dialog starts with. */
ClfxStep *clfx_step_new(const ClfxFilter *filter);
ClfxStep *clfx_step_new_for_dialog(const ClfxFilter *filter);

/* With the defaults of recipe format 1. */
ClfxStep *clfx_step_new_for_format_1(const ClfxFilter *filter);

/* Whether the filter's own procedure can express the step: the step is enabled, and every
 * recipe-only parameter has its default. */
gboolean clfx_step_fits_procedure(const ClfxStep *step);

ClfxStep *clfx_step_copy(const ClfxStep *step);
gboolean clfx_step_equal(const ClfxStep *a, const ClfxStep *b);
void clfx_step_free(ClfxStep *step);

/* Ranges, NaN and `at_most`. The error (CLFX_ERROR_INPUT) names the step, the key and the range. */
gboolean clfx_step_check(const ClfxStep *step, GError **error);

ClfxRecipe *clfx_recipe_new(void);
ClfxRecipe *clfx_recipe_of_step(ClfxStep *step); /* takes it */
ClfxRecipe *clfx_recipe_copy(const ClfxRecipe *recipe);
void clfx_recipe_free(ClfxRecipe *recipe);

/* FALSE where either is NULL. */
gboolean clfx_recipe_equal(const ClfxRecipe *a, const ClfxRecipe *b);

/* The name under which the step keeps its result, or NULL where that is the picture. */
const char *clfx_step_result_name(const ClfxStep *step);

/* The last step before `index` that keeps a result under this name, switched on or not; or -1. */
int clfx_recipe_find_result(const ClfxRecipe *recipe, int index, const char *name);

/* Whether every enabled step's `on` names a kept result. The error says which step's does not. */
gboolean clfx_recipe_check_names(const ClfxRecipe *recipe, GError **error);

/* The guides and masks that enabled steps name and no step keeps, each once. The strings are the
 * recipe's. */
GPtrArray *clfx_recipe_guides(const ClfxRecipe *recipe);

/* Whether there is any such guide or mask. */
gboolean clfx_recipe_needs_layers(const ClfxRecipe *recipe);

/* Whether an enabled step takes the selection as a guide, if there is one. */
gboolean clfx_recipe_takes_selection(const ClfxRecipe *recipe);

/* Whether it is one step, of a filter that `is_local`. */
static inline gboolean clfx_recipe_is_local(const ClfxRecipe *recipe) {
  return recipe->steps->len == 1 && ((const ClfxStep *)recipe->steps->pdata[0])->filter->is_local;
}

/* Warnings about the enabled steps' settings, as strings that the array frees. */
GPtrArray *clfx_recipe_notices(const ClfxRecipe *recipe);

/* Whether an enabled step gives alpha to an image that has none. */
gboolean clfx_recipe_adds_alpha(const ClfxRecipe *recipe);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClfxStep, clfx_step_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClfxRecipe, clfx_recipe_free)
