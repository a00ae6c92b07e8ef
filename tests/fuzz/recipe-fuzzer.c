/* Whatever parses must come back unchanged from each style of text. No file is read. */
#include "plugin/recipe/lut-table.h"
#include "plugin/recipe/recipe-text.h"
#include "plugin/recipe/text.h"
#include "tests/fuzz/fuzzer.h"

/* A look left at its default comes with its table, and one that is named does not. */
static void drop_tables(ClfxRecipe *recipe) {
  for (guint i = 0; i < recipe->steps->len; i++) {
    ClfxValue *look = clfx_step_look(recipe->steps->pdata[i]);
    if (look)
      g_clear_pointer(&look->lut, clfx_lut_unref);
  }
}

static void check_round_trip(const ClfxRecipe *recipe, ClfxTextStyle style) {
  g_autofree char *text = clfx_recipe_to_text(recipe, style);
  g_autoptr(GError) error = NULL;
  g_autoptr(ClfxRecipe) again = clfx_recipe_parse_without_tables(text, &error);
  g_assert_no_error(error);
  drop_tables(again);
  g_assert_true(clfx_recipe_equal(recipe, again));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  g_autoptr(GError) error = NULL;
  g_autofree char *text = clfx_text_decode(bytes, length, &error);
  g_autoptr(ClfxRecipe) recipe = text ? clfx_recipe_parse_without_tables(text, &error) : NULL;
  fuzzer_check_outcome(recipe, error);
  if (recipe) {
    drop_tables(recipe);
    check_round_trip(recipe, CLFX_TEXT_LINE);
    check_round_trip(recipe, CLFX_TEXT_FULL_LINE);
    check_round_trip(recipe, CLFX_TEXT_FILE);
  }
  return 0;
}
