#include "plugin/recipe/outlines.h"

#include "plugin/base/hash.h"

char *clfx_step_question(const ClfxStep *step) {
  if (!step->filter->finds_object)
    return NULL;
  GString *question = g_string_new(NULL);
  for (int i = 0; i < step->filter->n_params; i++) {
    if (!step->filter->params[i].is_prompt)
      continue;
    g_autofree char *text = clfx_value_to_text(&step->filter->params[i], &step->values[i]);
    g_string_append_printf(question, "%s|", text);
  }
  return g_string_free(question, FALSE);
}

static gboolean answers(const ClfxOutline *outline, const ClfxStep *step) {
  g_autofree char *question = outline ? clfx_step_question(step) : NULL;
  return question && g_str_equal(question, outline->question);
}

const ClfxOutline *clfx_step_outline(const ClfxStep *step) {
  return answers(step->outline, step) ? step->outline : NULL;
}

void clfx_step_set_outline(ClfxStep *step, const void *cells) {
  g_autofree char *question = clfx_step_question(step);
  const size_t length = strlen(question) + 1;
  ClfxOutline *outline = g_atomic_rc_box_alloc(sizeof *outline + length);
  memcpy(outline->cells, cells, sizeof outline->cells);
  memcpy(outline->question, question, length);
  outline->hash = clfx_hash_add_bytes(0, outline->cells, sizeof outline->cells);
  g_clear_pointer(&step->outline, g_atomic_rc_box_release);
  step->outline = outline;
}

int clfx_recipe_needs_network(const ClfxRecipe *recipe) {
  for (guint i = 0; i < recipe->steps->len; i++)
    if (clfx_step_needs_network(recipe->steps->pdata[i]))
      return (int)i;
  return -1;
}

gboolean clfx_recipe_finds_objects(const ClfxRecipe *recipe) {
  for (guint i = 0; i < recipe->steps->len; i++) {
    const ClfxStep *step = recipe->steps->pdata[i];
    if (step->enabled && step->filter->finds_object)
      return TRUE;
  }
  return FALSE;
}

void clfx_recipe_forget_outlines(ClfxRecipe *recipe) {
  for (guint i = 0; i < recipe->steps->len; i++)
    g_clear_pointer(&((ClfxStep *)recipe->steps->pdata[i])->outline, g_atomic_rc_box_release);
}

void clfx_recipe_borrow_outlines(ClfxRecipe *recipe, const ClfxRecipe *from, gboolean exactly) {
  for (guint i = 0; from && i < MIN(recipe->steps->len, from->steps->len); i++) {
    ClfxStep *step = recipe->steps->pdata[i];
    const ClfxStep *lender = from->steps->pdata[i];
    const gboolean has_same_input =
        g_strcmp0(clfx_step_blend(step)[CLFX_ON].text, clfx_step_blend(lender)[CLFX_ON].text) == 0;
    if (clfx_step_needs_network(step) && has_same_input && answers(lender->outline, step)) {
      g_clear_pointer(&step->outline, g_atomic_rc_box_release);
      step->outline = g_atomic_rc_box_acquire(lender->outline);
    }
    if (exactly && !clfx_step_equal(step, lender))
      return;
  }
}
