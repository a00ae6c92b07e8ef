/* Enum properties, among them the lists of presets and of looks. A list's first row chooses
 * nothing. Rows are only ever added, so that a number which a dialog holds keeps its meaning. */
#pragma once

#include <gegl.h>

/* `values` must last for ever, and their numbers are their indices. `owner` is the operation's. */
GParamSpec *clfx_choice_property_new(GType owner, const char *name, const char *label,
                                     const char *help, const GEnumValue *values, int initial);

GParamSpec *clfx_preset_list_new(GType owner);
GParamSpec *clfx_look_list_new(GType owner);

/* Add what the user's folder has gained. A preset that needs other layers is left out. */
void clfx_preset_list_refresh(GParamSpec *list);
void clfx_look_list_refresh(GParamSpec *list);

/* The name in the row that `value` holds, or NULL for the first row. */
const char *clfx_list_chosen(GParamSpec *list, const GValue *value);
