/* Parameters and recipes as GEGL's properties. */
#pragma once

#include "plugin/recipe/recipe.h"

#include <gegl.h>

/* The translation of a label, without its mnemonic. g_free it. */
char *clfx_plain_label(const char *label);

/* Every parameter is a property but a guide, which is a pad. */
gboolean clfx_param_is_property(const ClfxParam *param);

/* `owner` is the operation's type. */
GParamSpec *clfx_property_new(GType owner, const ClfxFilter *filter, int index, gboolean has_guide);

/* GIMP leaves a property named `output` out of its dialog. For such a parameter this is a second
 * property with the same value; for any other it is NULL. */
#define CLFX_OUTPUT_TWIN "shown-output"
GParamSpec *clfx_twin_property_new(GType owner, const ClfxFilter *filter, int index);

/* Keeps a property out of GIMP's dialog, and returns it. */
GParamSpec *clfx_hidden(GParamSpec *property);
GParamSpec *clfx_hidden_flag_new(const char *name);

/* The box that shows the slider of a parameter which is otherwise measured. */
#define CLFX_BY_HAND "by-hand"
GParamSpec *clfx_by_hand_property_new(void);

/* Replaces `value` with what the property holds. It reads no file, so a look has no table. */
gboolean clfx_property_read(const ClfxParam *param, const GValue *held, ClfxValue *value,
                            GError **error);

/* From and to three samples of sRGB. */
GeglColor *clfx_color_new(const double *samples);
void clfx_color_read(GeglColor *color, double *samples);

GParamSpec *clfx_recipe_property_new(void);

/* Refuses presets, `@path` and steps that name a layer. Looks have no tables yet. */
ClfxRecipe *clfx_recipe_property_read(const GValue *held, GError **error);
