#include "plugin/recipe/recipe-text.h"
#include "plugin/recipe/recipe-tokens.h"
#include "plugin/recipe/user-folder.h"

/* The first parameter that shares this one's link, if they all have one value; else -1. */
static int first_of_equal_link(const ClfxStep *step, int index) {
  const ClfxParam *params = step->filter->params;
  int first = -1;
  for (int i = step->filter->n_params - 1; i >= 0; i--) {
    if (g_strcmp0(params[i].link, params[index].link) != 0)
      continue;
    if (!clfx_value_equal(&step->values[i], &step->values[index]))
      return -1;
    first = i;
  }
  return first;
}

static void write_step(GString *text, const ClfxStep *step, ClfxTextStyle style) {
  g_autoptr(ClfxStep) defaults = clfx_step_new(step->filter);
  g_string_append(text, step->filter->name);
  for (int i = 0; i < clfx_step_n_params(step); i++) {
    const ClfxParam *param = clfx_step_param(step, i);
    const gboolean brief = style == CLFX_TEXT_LINE || i >= step->filter->n_params ||
                           (style == CLFX_TEXT_FILE && param->recipe_only);
    const int linked = brief && param->link ? first_of_equal_link(step, i) : -1;
    if ((linked >= 0 && linked != i) ||
        (brief && clfx_value_equal(&step->values[i], &defaults->values[i])))
      continue;
    g_autofree char *value = clfx_value_to_text(param, &step->values[i]);
    g_string_append_printf(text, " %s=", linked == i ? param->link : param->name);
    clfx_token_write_value(text, value);
  }
  if (!step->enabled)
    g_string_append(text, " enabled=no");
}

char *clfx_recipe_to_text(const ClfxRecipe *recipe, ClfxTextStyle style) {
  GString *text = g_string_new(NULL);
  if (style == CLFX_TEXT_FILE)
    g_string_printf(text, "%s %d\n", CLFX_RECIPE_MARK, CLFX_RECIPE_VERSION);
  const gboolean in_lines = style == CLFX_TEXT_FILE || style == CLFX_TEXT_FULL_LINES;
  for (guint i = 0; i < recipe->steps->len; i++) {
    g_string_append(text, !in_lines && i > 0 ? " | " : "");
    write_step(text, recipe->steps->pdata[i], style);
    g_string_append(text, in_lines ? "\n" : "");
  }
  return g_string_free(text, FALSE);
}

/* An ID means nothing once GIMP has quit. A mask gets a name that no layer is likely to have, since
 * without any the step would silently act everywhere. */
static void forget_ids(ClfxStep *step) {
  for (int p = 0; p < clfx_step_n_params(step); p++) {
    ClfxValue *value = &step->values[p];
    if (clfx_param_form(clfx_step_param(step, p)) != CLFX_FORM_DRAWABLE ||
        !clfx_guide_is_id(value->text))
      continue;
    clfx_value_clear(value);
    if (p == step->filter->n_params + CLFX_MASK)
      value->text = g_strdup("(not saved)");
  }
}

gboolean clfx_recipe_save(const char *path, const ClfxRecipe *recipe, GError **error) {
  g_autoptr(ClfxRecipe) lasting = clfx_recipe_copy(recipe);
  for (guint i = 0; i < lasting->steps->len; i++) {
    ClfxStep *step = lasting->steps->pdata[i];
    if (!clfx_step_check(step, error))
      return FALSE;
    forget_ids(step);
  }
  g_autofree char *text = clfx_recipe_to_text(lasting, CLFX_TEXT_FILE);
  /* Never replace a good file with one that will not load. */
  g_autoptr(ClfxRecipe) reread = clfx_recipe_parse(text, error);
  return reread && clfx_user_file_save(path, text, error);
}
