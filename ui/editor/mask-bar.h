/* The chain editor's Add Mask button, and the switch that shows a mask in the preview. */
#pragma once

#include "ui/editor/step-list.h"

typedef struct ClfxMaskBar ClfxMaskBar;

/* It adds steps to `recipe` through `list`, and tells `switched` of the switch. It is freed with
 * its widget. */
ClfxMaskBar *clfx_mask_bar_new(ClfxRecipe *recipe, ClfxStepList *list, ClfxListener switched);
GtkWidget *clfx_mask_bar_widget(const ClfxMaskBar *bar);

/* Call it after an edit, and when another step is chosen. A mask is shown at first where the chosen
 * step makes it, and not where it only uses it. */
void clfx_mask_bar_follow(ClfxMaskBar *bar);

/* What the preview is to show in place of the recipe, or NULL. */
ClfxRecipe *clfx_mask_bar_overlay(const ClfxMaskBar *bar);
