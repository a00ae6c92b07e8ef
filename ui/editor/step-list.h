/* A chain's steps, with controls to add, remove, reorder and switch them off. */
#pragma once

#include "plugin/recipe/recipe.h"
#include "ui/toolkit/widgets.h"

typedef struct ClfxStepList ClfxStepList;

/* Edits `recipe` in place and tells `edited`, and after New Step also `added`. Tells `chosen` when
 * another step, or none, is selected, and always before the selected step is freed. The list is
 * freed with its widget. */
ClfxStepList *clfx_step_list_new(ClfxRecipe *recipe, ClfxListener edited, ClfxListener chosen,
                                 ClfxListener added);
GtkWidget *clfx_step_list_widget(const ClfxStepList *list);

/* Call it after replacing the recipe's steps from elsewhere. It selects the step at `index`. */
void clfx_step_list_reload(ClfxStepList *list, int index);
/* Call it after changing a step's values. */
void clfx_step_list_refresh(const ClfxStepList *list);

/* Adds a step as an edit, and selects it. */
void clfx_step_list_insert(ClfxStepList *list, ClfxStep *step, int index);

/* The selected step's index, or -1 where there is none. */
int clfx_step_list_chosen(const ClfxStepList *list);

void clfx_step_list_focus_add(const ClfxStepList *list);
