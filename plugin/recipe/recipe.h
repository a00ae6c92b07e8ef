/* A recipe: a chain of steps, each a filter with a value for every parameter. Plain data. */
#pragma once

#include "kernels/api/filter.h"

#define CLFX_MAX_STEPS 64

typedef struct {
  const ClfxFilter *filter;
  gboolean enabled;
  ClfxValue values[CLFX_MAX_PARAMS];
} ClfxStep;

typedef struct {
  GPtrArray *steps; /* of ClfxStep, owned */
} ClfxRecipe;

/* Frees what a value holds, and zeroes it. */
void clfx_value_clear(ClfxValue *value);

/* Replaces `value` with a copy of `from`. */
void clfx_value_assign(ClfxValue *value, const ClfxValue *from);
gboolean clfx_value_equal(const ClfxValue *a, const ClfxValue *b);

/* Whether a guide is a drawable's ID (all digits) and not a layer's name. */
gboolean clfx_guide_is_id(const char *guide);

/* An enabled step with the filter's defaults. */
ClfxStep *clfx_step_new(const ClfxFilter *filter);
ClfxStep *clfx_step_copy(const ClfxStep *step);
void clfx_step_free(ClfxStep *step);

/* Ranges, NaN and `at_most`. The error (CLFX_ERROR_INPUT) names the step, the key and the range. */
gboolean clfx_step_check(const ClfxStep *step, GError **error);

ClfxRecipe *clfx_recipe_new(void);
ClfxRecipe *clfx_recipe_of_step(ClfxStep *step); /* takes it */
ClfxRecipe *clfx_recipe_copy(const ClfxRecipe *recipe);
void clfx_recipe_free(ClfxRecipe *recipe);

/* FALSE where either is NULL. */
gboolean clfx_recipe_equal(const ClfxRecipe *a, const ClfxRecipe *b);

/* The guides that enabled steps name, each once. The strings are the recipe's. */
GPtrArray *clfx_recipe_guides(const ClfxRecipe *recipe);

/* Whether an enabled step gives alpha to an image that has none. */
gboolean clfx_recipe_adds_alpha(const ClfxRecipe *recipe);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClfxStep, clfx_step_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClfxRecipe, clfx_recipe_free)
