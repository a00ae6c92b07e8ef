#include "plugin/recipe/recipe.h"

#include "plugin/recipe/input-error.h"
#include "plugin/recipe/lut-store.h"
#include "plugin/recipe/number.h"

static void set_declared(ClfxStep *step, int index, const char *text) {
  const ClfxParam *param = clfx_step_param(step, index);
  ClfxValue *value = &step->values[index];
  /* No file of the user's may stand in for a default: it could be damaged. */
  if (!clfx_value_read(param, text, (ClfxOrigin){CLFX_REACH_NOTHING, NULL}, value, NULL))
    g_error("%s declares a bad default for %s", step->filter->name, param->name);
  if (param->type == CLFX_PARAM_FILE)
    value->lut = clfx_shipped_look(value->text);
}

typedef enum { USUAL, FOR_DIALOG, OF_FORMAT_1 } Defaults;

static ClfxStep *new_step(const ClfxFilter *filter, Defaults defaults) {
  ClfxStep *step = g_new0(ClfxStep, 1);
  step->filter = filter;
  step->enabled = TRUE;
  for (int i = 0; i < clfx_step_n_params(step); i++) {
    const ClfxParam *param = clfx_step_param(step, i);
    const char *const texts[] = {[USUAL] = param->initial,
                                 [FOR_DIALOG] = param->dialog_initial,
                                 [OF_FORMAT_1] = param->format_1_initial};
    set_declared(step, i, texts[defaults] ? texts[defaults] : param->initial);
  }
  return step;
}

ClfxStep *clfx_step_new(const ClfxFilter *filter) {
  return new_step(filter, USUAL);
}

ClfxStep *clfx_step_new_for_dialog(const ClfxFilter *filter) {
  return new_step(filter, FOR_DIALOG);
}

ClfxStep *clfx_step_new_for_format_1(const ClfxFilter *filter) {
  return new_step(filter, OF_FORMAT_1);
}

ClfxValue *clfx_step_look(ClfxStep *step) {
  for (int i = 0; i < step->filter->n_params; i++)
    if (step->filter->params[i].type == CLFX_PARAM_FILE)
      return &step->values[i];
  return NULL;
}

gboolean clfx_step_fits_procedure(const ClfxStep *step) {
  g_autoptr(ClfxStep) defaults = clfx_step_new(step->filter);
  for (int i = 0; i < clfx_step_n_params(step); i++)
    if (clfx_step_param(step, i)->recipe_only &&
        !clfx_value_equal(&step->values[i], &defaults->values[i]))
      return FALSE;
  return step->enabled;
}

ClfxStep *clfx_step_copy(const ClfxStep *step) {
  ClfxStep *copy = g_new0(ClfxStep, 1);
  copy->filter = step->filter;
  copy->enabled = step->enabled;
  for (int i = 0; i < clfx_step_n_params(step); i++)
    clfx_value_assign(&copy->values[i], &step->values[i]);
  copy->outline = step->outline ? g_atomic_rc_box_acquire(step->outline) : NULL;
  return copy;
}

gboolean clfx_step_equal(const ClfxStep *a, const ClfxStep *b) {
  if (a->filter != b->filter || a->enabled != b->enabled)
    return FALSE;
  for (int i = 0; i < clfx_step_n_params(a); i++)
    if (!clfx_value_equal(&a->values[i], &b->values[i]))
      return FALSE;
  return TRUE;
}

void clfx_step_free(ClfxStep *step) {
  for (size_t i = 0; step && i < G_N_ELEMENTS(step->values); i++)
    clfx_value_clear(&step->values[i]);
  if (step && step->outline)
    g_atomic_rc_box_release(step->outline);
  g_free(step);
}

static gboolean check_ceiling(const ClfxStep *step, int index, GError **error) {
  const ClfxParam *params = step->filter->params;
  const char *ceiling = clfx_step_param(step, index)->at_most;
  char texts[2][G_ASCII_DTOSTR_BUF_SIZE];
  for (int i = 0; i < step->filter->n_params; i++)
    if (g_strcmp0(ceiling, params[i].name) == 0 &&
        step->values[index].number > step->values[i].number)
      return clfx_refuse(error, _("%s may not be above “%s”, which is %s."),
                         clfx_number_format(step->values[index].number, texts[0]), params[i].name,
                         clfx_number_format(step->values[i].number, texts[1]));
  return TRUE;
}

gboolean clfx_step_check(const ClfxStep *step, GError **error) {
  for (int i = 0; i < clfx_step_n_params(step); i++) {
    const ClfxParam *param = clfx_step_param(step, i);
    if (!clfx_value_check(param, &step->values[i], error) || !check_ceiling(step, i, error)) {
      g_prefix_error(error, "%s: %s: ", step->filter->name, param->name);
      return FALSE;
    }
  }
  return TRUE;
}

ClfxRecipe *clfx_recipe_new(void) {
  ClfxRecipe *recipe = g_new(ClfxRecipe, 1);
  recipe->steps = g_ptr_array_new_with_free_func((GDestroyNotify)clfx_step_free);
  return recipe;
}

ClfxRecipe *clfx_recipe_of_step(ClfxStep *step) {
  ClfxRecipe *recipe = clfx_recipe_new();
  g_ptr_array_add(recipe->steps, step);
  return recipe;
}

ClfxRecipe *clfx_recipe_copy(const ClfxRecipe *recipe) {
  ClfxRecipe *copy = clfx_recipe_new();
  for (guint i = 0; i < recipe->steps->len; i++)
    g_ptr_array_add(copy->steps, clfx_step_copy(recipe->steps->pdata[i]));
  return copy;
}

void clfx_recipe_free(ClfxRecipe *recipe) {
  if (recipe)
    g_ptr_array_unref(recipe->steps);
  g_free(recipe);
}

gboolean clfx_recipe_equal(const ClfxRecipe *a, const ClfxRecipe *b) {
  if (!a || !b || a->steps->len != b->steps->len)
    return FALSE;
  for (guint i = 0; i < a->steps->len; i++)
    if (!clfx_step_equal(a->steps->pdata[i], b->steps->pdata[i]))
      return FALSE;
  return TRUE;
}

const char *clfx_step_result_name(const ClfxStep *step) {
  const ClfxValue *blend = clfx_step_blend(step);
  return blend[CLFX_AS].text ? blend[CLFX_AS].text : blend[CLFX_ON].text;
}

int clfx_recipe_find_result(const ClfxRecipe *recipe, int index, const char *name) {
  while (name && index-- > 0)
    if (g_strcmp0(clfx_step_blend(recipe->steps->pdata[index])[CLFX_AS].text, name) == 0)
      return index;
  return -1;
}

gboolean clfx_recipe_check_names(const ClfxRecipe *recipe, GError **error) {
  g_autoptr(GPtrArray) kept = g_ptr_array_new();
  for (guint i = 0; i < recipe->steps->len; i++) {
    const ClfxStep *step = recipe->steps->pdata[i];
    const ClfxValue *blend = clfx_step_blend(step);
    const char *on = blend[CLFX_ON].text;
    if (step->enabled && on && clfx_recipe_find_result(recipe, (int)i, on) < 0) {
      clfx_refuse_text(error, _("No earlier step keeps a result as “%s”."), on);
      g_prefix_error(error, "%s: on: ", step->filter->name);
      g_prefix_error(error, _("Step %d: "), (int)i + 1);
      return kept->len && clfx_suggest(error, on, kept);
    }
    if (blend[CLFX_AS].text)
      g_ptr_array_add(kept, blend[CLFX_AS].text);
  }
  return TRUE;
}

GPtrArray *clfx_recipe_guides(const ClfxRecipe *recipe) {
  GPtrArray *names = g_ptr_array_new();
  for (guint i = 0; i < recipe->steps->len; i++) {
    const ClfxStep *step = recipe->steps->pdata[i];
    for (int p = 0; step->enabled && p < clfx_step_n_params(step); p++) {
      char *name = clfx_step_param(step, p)->type == CLFX_PARAM_GUIDE ? step->values[p].text : NULL;
      if (name && clfx_recipe_find_result(recipe, (int)i, name) < 0 &&
          !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        g_ptr_array_add(names, name);
    }
  }
  return names;
}

gboolean clfx_recipe_needs_layers(const ClfxRecipe *recipe) {
  g_autoptr(GPtrArray) names = clfx_recipe_guides(recipe);
  return names->len > 0;
}

gboolean clfx_recipe_takes_selection(const ClfxRecipe *recipe) {
  for (guint i = 0; i < recipe->steps->len; i++) {
    const ClfxStep *step = recipe->steps->pdata[i];
    for (int p = 0; step->enabled && p < step->filter->n_params; p++)
      if (step->filter->params[p].takes_selection && !step->values[p].text)
        return TRUE;
  }
  return FALSE;
}

GPtrArray *clfx_recipe_notices(const ClfxRecipe *recipe) {
  GPtrArray *notices = g_ptr_array_new_with_free_func(g_free);
  for (guint i = 0; i < recipe->steps->len; i++) {
    const ClfxStep *step = recipe->steps->pdata[i];
    char *notice =
        step->enabled && step->filter->notice ? step->filter->notice(step->values) : NULL;
    if (notice)
      g_ptr_array_add(notices, notice);
  }
  return notices;
}

gboolean clfx_recipe_adds_alpha(const ClfxRecipe *recipe) {
  for (guint i = 0; i < recipe->steps->len; i++) {
    const ClfxStep *step = recipe->steps->pdata[i];
    if (step->enabled && !clfx_step_result_name(step) && clfx_step_adds_alpha(step))
      return TRUE;
  }
  return FALSE;
}
