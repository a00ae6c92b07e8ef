/* What Select Object does with an object. The numbers are those of its procedure's `result`. */
#pragma once

#include "plugin/recipe/recipe.h"

typedef enum {
  CLFX_OBJECT_SELECT,
  CLFX_OBJECT_ADD,
  CLFX_OBJECT_SUBTRACT,
  CLFX_OBJECT_LAYER_MASK,
  CLFX_OBJECT_CHANNEL,
  /* These change the picture. */
  CLFX_OBJECT_CUT_OUT,
  CLFX_OBJECT_BLUR_BACKGROUND,
  CLFX_OBJECT_REMOVE,
  CLFX_OBJECT_USES
} ClfxObjectUse;

typedef struct {
  gboolean can_mask, can_change; /* whether a dialog may offer a layer mask, and the changes */
  ClfxObjectUse use;
} ClfxObjectChoice;

/* The recipe that gives the mask of a select-object step, or the changed picture of that size. */
ClfxRecipe *clfx_object_recipe(const ClfxStep *step, ClfxObjectUse use, ClfxRect picture);
