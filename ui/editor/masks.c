#include "ui/editor/masks.h"

#include "plugin/base/i18n.h"
#include "plugin/recipe/recipe-text.h"

/* A grey picture has no red, and takes only the common curve. */
#define TINT                                                                                       \
  "curves rgb=\"0 0.2; 1 1\" red=\"0 0.5; 1 1\" green=\"0 0; 1 0.25\" blue=\"0 0; 1 0.25\""

static ClfxValue *blend_of(ClfxStep *step) {
  return &step->values[step->filter->n_params];
}

static void set_text(ClfxValue *value, const char *text) {
  clfx_value_assign(value, &(ClfxValue){.text = (char *)text});
}

GPtrArray *clfx_names_before(const ClfxRecipe *recipe, int index) {
  GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
  for (int i = 0; i < index; i++) {
    const char *name = blend_of(recipe->steps->pdata[i])[CLFX_AS].text;
    if (name && clfx_recipe_find_result(recipe, i, name) < 0)
      g_ptr_array_add(names, g_strdup(name));
  }
  return names;
}

static gboolean is_mentioned(const ClfxRecipe *recipe, const char *name) {
  for (guint i = 0; i < recipe->steps->len; i++) {
    const ClfxStep *step = recipe->steps->pdata[i];
    for (int p = 0; p < clfx_step_n_params(step); p++)
      if (g_strcmp0(step->values[p].text, name) == 0)
        return TRUE;
  }
  return FALSE;
}

static char *unused_name(const ClfxRecipe *recipe) {
  for (int number = 1;; number++) {
    g_autofree char *name = g_strdup_printf(_("Mask %d"), number);
    if (!is_mentioned(recipe, name))
      return g_steal_pointer(&name);
  }
}

void clfx_mask_name_new(const ClfxRecipe *recipe, int index, ClfxStep *mask) {
  g_autoptr(GPtrArray) names = clfx_names_before(recipe, index);
  if (mask->filter != clfx_filter_find("refine-mask"))
    blend_of(mask)[CLFX_AS].text = unused_name(recipe);
  else if (names->len > 0)
    set_text(&blend_of(mask)[CLFX_ON], names->pdata[names->len - 1]);
}

static void hand_over_mask(const ClfxValue *from, ClfxValue *to) {
  clfx_value_assign(&to[CLFX_MASK], &from[CLFX_MASK]);
  to[CLFX_INVERT_MASK].choice = from[CLFX_INVERT_MASK].choice;
}

void clfx_mask_attach(ClfxRecipe *recipe, int index, ClfxStep *mask) {
  ClfxValue *masked = blend_of(recipe->steps->pdata[index]);
  blend_of(mask)[CLFX_AS].text = unused_name(recipe);
  hand_over_mask(masked, blend_of(mask));
  set_text(&masked[CLFX_MASK], blend_of(mask)[CLFX_AS].text);
  masked[CLFX_INVERT_MASK].choice = FALSE;
}

const char *clfx_mask_of(const ClfxRecipe *recipe, int index) {
  const ClfxStep *step = recipe->steps->pdata[index];
  const char *used = clfx_step_blend(step)[CLFX_MASK].text;
  if (clfx_step_result_name(step))
    return clfx_step_result_name(step);
  return clfx_recipe_find_result(recipe, index, used) >= 0 ? used : NULL;
}

void clfx_mask_detach(ClfxRecipe *recipe, int index) {
  const ClfxValue *removed = blend_of(recipe->steps->pdata[index]);
  const char *name = removed[CLFX_AS].text;
  if (!name || clfx_recipe_find_result(recipe, index, name) >= 0)
    return;
  for (int i = (int)recipe->steps->len - 1; i > index; i--) {
    ClfxValue *later = blend_of(recipe->steps->pdata[i]);
    if (clfx_recipe_find_result(recipe, i, name) != index)
      continue;
    if (g_strcmp0(later[CLFX_ON].text, name) == 0 && !later[CLFX_AS].text)
      g_ptr_array_remove_index(recipe->steps, (guint)i);
    else if (g_strcmp0(later[CLFX_MASK].text, name) == 0)
      hand_over_mask(removed, later);
  }
}

ClfxRecipe *clfx_mask_overlay(const ClfxRecipe *recipe, int index) {
  const char *name = clfx_mask_of(recipe, index);
  if (!name || index + 1 == CLFX_MAX_STEPS || clfx_recipe_find_result(recipe, index + 1, name) < 0)
    return NULL;
  const ClfxStep *step = recipe->steps->pdata[index];
  g_autoptr(ClfxRecipe) tint = clfx_recipe_parse(TINT, NULL);
  ClfxValue *blend = blend_of(tint->steps->pdata[0]);
  set_text(&blend[CLFX_MASK], name);
  blend[CLFX_INVERT_MASK].choice =
      !clfx_step_result_name(step) && clfx_step_blend(step)[CLFX_INVERT_MASK].choice;
  ClfxRecipe *shown = clfx_recipe_copy(recipe);
  g_ptr_array_set_size(shown->steps, index + 1);
  g_ptr_array_add(shown->steps, g_ptr_array_steal_index(tint->steps, 0));
  return shown;
}
