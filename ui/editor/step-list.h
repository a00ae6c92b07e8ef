/* A chain's steps, with controls to add, remove, reorder and switch them off. */
#pragma once

#include "plugin/recipe/recipe.h"
#include "ui/toolkit/widgets.h"

typedef struct ClfxStepList ClfxStepList;

/* Edits `recipe` in place and tells `edited`; tells `chosen` when another step, or none, is
 * selected, and always before the selected step is freed. The list is freed with its widget. */
ClfxStepList *clfx_step_list_new(ClfxRecipe *recipe, ClfxListener edited, ClfxListener chosen);
GtkWidget *clfx_step_list_widget(const ClfxStepList *list);

/* Call it after replacing the recipe's steps from elsewhere. */
void clfx_step_list_reload(ClfxStepList *list);

/* NULL where there is none. */
ClfxStep *clfx_step_list_chosen(const ClfxStepList *list);
