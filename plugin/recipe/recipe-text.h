/* Recipes and single values to and from text. Independent of the locale. */
#pragma once

#include "plugin/recipe/recipe.h"

/* Reads `@path` files, expands presets, and checks every step. */
ClfxRecipe *clfx_recipe_parse(const char *text, GError **error);

typedef enum {
  CLFX_TEXT_LINE, /* one line, with only the values that are not defaults */
  CLFX_TEXT_FILE, /* the version line, then a line per step with every value */
} ClfxTextStyle;

/* Parsing the result gives exactly the same values, and reads no file. */
char *clfx_recipe_to_text(const ClfxRecipe *recipe, ClfxTextStyle style);

/* Replaces `value` with what `text` (without quotes) says; on error leaves it as it was. */
gboolean clfx_value_parse(const ClfxParam *param, const char *text, ClfxValue *value,
                          GError **error);
char *clfx_value_to_text(const ClfxParam *param, const ClfxValue *value);
