/* The window that explains a dialog. Each function blocks until it is closed. */
#pragma once

#include "plugin/recipe/recipe.h"
#include "ui/toolkit/widgets.h"

/* The strings are untranslated, and the label may have a mnemonic. */
typedef struct {
  const char *label, *text;
  gboolean is_title;
} ClfxHelpTopic;

void clfx_show_help(GtkWidget *parent, const ClfxHelpTopic *topics, int count);

/* Explains a step and the preview. `step` may be NULL. */
void clfx_show_step_help(GtkWidget *parent, const ClfxStep *step);
