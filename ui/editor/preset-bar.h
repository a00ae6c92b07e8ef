/* Chooses, saves and deletes presets. */
#pragma once

#include "plugin/recipe/recipe.h"
#include "ui/toolkit/widgets.h"

typedef struct ClfxPresetBar ClfxPresetBar;

typedef void (*ClfxRecipeFunc)(void *data, const ClfxRecipe *recipe);

/* Offers the presets that are one step of `filter`, or all where it is NULL. The bar is freed with
 * its widget. */
ClfxPresetBar *clfx_preset_bar_new(GtkWidget *dialog, const ClfxFilter *filter,
                                   ClfxRecipeFunc chosen, void *data);
GtkWidget *clfx_preset_bar_widget(const ClfxPresetBar *bar);

/* Tells it what Save would save, which it copies; NULL for nothing. It shows the preset's name
 * while the recipe is one. */
void clfx_preset_bar_follow(ClfxPresetBar *bar, const ClfxRecipe *recipe);
