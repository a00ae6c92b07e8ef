/* Undo and redo for a dialog's recipe. Edits are one step of the history until the next press of a
 * mouse button, change of focus or clfx_history_end_step(), so a slider's drag is undone whole. */
#pragma once

#include "plugin/recipe/recipe.h"
#include "ui/toolkit/widgets.h"

typedef struct {
  ClfxRecipe *recipe;
  int chosen;   /* the index of the step that is shown, or -1 */
  char *preset; /* the name of the preset that the recipe came from, or NULL */
} ClfxSnapshot;

typedef struct ClfxHistory ClfxHistory;

/* The history's widget is its two buttons, and it is freed with them. Undo and redo call
 * `restore`; what is recorded meanwhile is ignored. */
ClfxHistory *clfx_history_new(GtkWidget *dialog,
                              void (*restore)(void *data, const ClfxSnapshot *snapshot),
                              void *data);
GtkWidget *clfx_history_widget(const ClfxHistory *history);

/* Copies the state that an edit has led to. The first call gives the state to start from. */
void clfx_history_record(ClfxHistory *history, const ClfxRecipe *recipe, int chosen,
                         const char *preset);
void clfx_history_end_step(ClfxHistory *history);

/* Undoes the last step, and leaves nothing to redo. */
void clfx_history_retract(ClfxHistory *history);
