/* The controls of one step, built from its filter's declaration. */
#pragma once

#include "ui/preview/preview.h"

typedef struct {
  ClfxHost *host;       /* NULL without an image */
  ClfxPreview *preview; /* NULL without an image */
  GPtrArray *kept;      /* the names that earlier steps keep; NULL outside a chain */
  ClfxListener edited;
  ClfxListener retracted; /* told when the last edit, a click's, is to be taken back */
  ClfxListener completed; /* told in place of `edited` of an edit that is undone by itself */
  /* Whether opacity and mask are unfolded. The editor updates it, so the next editor matches. */
  gboolean *shows_blend;
  double *brush_size; /* in the same way; 0 at first */
  gboolean is_bare;   /* it shows only what the filter's procedure takes */
} ClfxEditorContext;

typedef struct ClfxStepEditor ClfxStepEditor;

/* Edits `step` in place, and takes the preview's clicks and drags. The editor is freed with its
 * widget; destroy that before the step is freed. */
ClfxStepEditor *clfx_step_editor_new(const ClfxEditorContext *context, ClfxStep *step);
GtkWidget *clfx_step_editor_widget(const ClfxStepEditor *editor);

/* The index of the parameter whose controls have the focus, or -1. */
int clfx_step_editor_focused(const ClfxStepEditor *editor);
void clfx_step_editor_focus(const ClfxStepEditor *editor, int index);

/* Call it after each frame. It shows `figure` under the parameter that the filter measures, if any,
 * and a curve's histogram. 0 means not yet measured. */
void clfx_step_editor_show_measured(ClfxStepEditor *editor, double figure);
