/* Recipes and single values to and from text. Independent of the locale. */
#pragma once

#include "plugin/recipe/recipe.h"

/* Reads `@path` files, expands presets, and checks every step. A text with no step is an error. */
ClfxRecipe *clfx_recipe_parse(const char *text, GError **error);

/* For text from clfx_recipe_to_text(), such as another process sends: `@path` and `preset` are
 * errors, so no file is read. The text may be empty, and of any length. */
ClfxRecipe *clfx_recipe_parse_self_contained(const char *text, GError **error);

typedef enum {
  CLFX_TEXT_LINE, /* one line, with only the values that are not defaults */
  CLFX_TEXT_FILE, /* the version line, then a line per step with every value */
} ClfxTextStyle;

/* Parsing the result gives exactly the same values, and reads no file. */
char *clfx_recipe_to_text(const ClfxRecipe *recipe, ClfxTextStyle style);

/* Writes a file in the user's folder. It drops a guide that is a drawable's ID, which means nothing
 * later: save layers by name. */
gboolean clfx_recipe_save(const char *path, const ClfxRecipe *recipe, GError **error);

/* Replaces `value` with what `text` (without quotes) says; on error leaves it as it was.
 * A matrix may be `@path`, and an empty guide is none. Ranges are checked. */
gboolean clfx_value_parse(const ClfxParam *param, const char *text, ClfxValue *value,
                          GError **error);
char *clfx_value_to_text(const ClfxParam *param, const ClfxValue *value);
