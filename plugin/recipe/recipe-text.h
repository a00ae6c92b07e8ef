/* Recipes to and from text. Independent of the locale. */
#pragma once

#include "plugin/recipe/recipe.h"

/* Reads `@path` files, expands presets, and checks every step. A text with no step is an error. */
ClfxRecipe *clfx_recipe_parse(const char *text, GError **error);

/* For text that may be a stranger's, as in an XCF file. Nothing is read: `@path` and `preset` are
 * errors, and the caller gives each look its table. The text may be empty, and of any length. */
ClfxRecipe *clfx_recipe_parse_without_tables(const char *text, GError **error);

/* For text that was stored in format 1 without its version line: adds that line if the text would
 * otherwise change its meaning. `parse` is one of the functions above. */
char *clfx_recipe_text_of_format_1(const char *text,
                                   ClfxRecipe *(*parse)(const char *text, GError **error));

typedef enum {
  CLFX_TEXT_LINE,       /* one line, with only the values that are not defaults */
  CLFX_TEXT_FULL_LINE,  /* one line, with all the filters' values */
  CLFX_TEXT_FULL_LINES, /* the same, with a line for each step */
  CLFX_TEXT_FILE,       /* the version line, then a line per step with all the filter's values */
} ClfxTextStyle;

/* Parsing the result gives the same values, and reads no file but colour tables. */
char *clfx_recipe_to_text(const ClfxRecipe *recipe, ClfxTextStyle style);

/* Writes a file in the user's folder. It drops a guide that is a drawable's ID, which means nothing
 * later: save layers by name. */
gboolean clfx_recipe_save(const char *path, const ClfxRecipe *recipe, GError **error);
