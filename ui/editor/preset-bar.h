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

/* Tells the bar what Save would save, which it copies; NULL for nothing. The bar shows the name of
 * the preset that the recipe equals, or else its origin's name with a mark. */
void clfx_preset_bar_follow(ClfxPresetBar *bar, const ClfxRecipe *recipe);

/* The origin is the name of the preset that was last chosen or matched, or NULL. A new origin shows
 * at the next clfx_preset_bar_follow(). */
const char *clfx_preset_bar_origin(const ClfxPresetBar *bar);
void clfx_preset_bar_set_origin(ClfxPresetBar *bar, const char *name);
