/* The procedures that filter a drawable: one per filter, and the chain. */
#include "plugin/gimp/procedures/procedures.h"

#include "plugin/gimp/host/dialogs.h"
#include "plugin/gimp/pixels/apply.h"
#include "plugin/gimp/procedures/arguments.h"
#include "plugin/recipe/input-error.h"
#include "plugin/recipe/preset.h"
#include "plugin/recipe/recipe-text.h"

#include <string.h>

static const char *last_used_key(const ClfxFilter *filter) {
  return filter ? filter->name : "chain";
}

/* The last values come from a parasite of GIMP's, else from the saved file, else from the defaults.
 * The parasite comes first: it needs no disk, and keeps guides that are IDs. */
ClfxRecipe *clfx_recall(const ClfxFilter *filter) {
  g_autofree char *key = g_strconcat(CLFX_PROCEDURE_PREFIX, last_used_key(filter), NULL);
  g_autofree char *text = clfx_parasite_text(key);
  ClfxRecipe *recipe = text ? clfx_recipe_parse(text, NULL) : NULL;
  if (!recipe)
    recipe = clfx_last_used_load(last_used_key(filter));
  if (!recipe)
    recipe = filter ? clfx_recipe_of_step(clfx_step_new_for_dialog(filter)) : clfx_recipe_new();
  return recipe;
}

/* Strokes, points and boxes belong to one picture. On the next they would act unasked. */
static ClfxRecipe *without_marks(const ClfxRecipe *used) {
  ClfxRecipe *recipe = clfx_recipe_copy(used);
  for (guint i = 0; i < recipe->steps->len; i++) {
    ClfxStep *step = recipe->steps->pdata[i];
    for (int p = 0; p < step->filter->n_params; p++)
      if (step->filter->params[p].type == CLFX_PARAM_STROKES ||
          step->filter->params[p].type == CLFX_PARAM_POINTS ||
          step->filter->params[p].type == CLFX_PARAM_BOX)
        clfx_value_clear(&step->values[p]);
  }
  return recipe;
}

void clfx_remember(const ClfxFilter *filter, const ClfxRecipe *used) {
  g_autofree char *key = g_strconcat(CLFX_PROCEDURE_PREFIX, last_used_key(filter), NULL);
  g_autoptr(ClfxRecipe) recipe = without_marks(used);
  g_autofree char *text = clfx_recipe_to_text(recipe, CLFX_TEXT_LINE);
  GimpParasite *parasite = gimp_parasite_new(key, 0, (guint32)strlen(text), text);
  gimp_attach_parasite(parasite);
  gimp_parasite_free(parasite);
  clfx_last_used_save(last_used_key(filter), recipe, NULL); /* a full disk must not stop the job */
}

static ClfxRecipe *recipe_from_arguments(const ClfxCall *call, GError **error) {
  const ClfxFilter *filter = call->procedure->filter;
  if (!filter)
    return clfx_recipe_parse(call->arguments[0].text, error);
  ClfxStep *step = clfx_step_from_arguments(filter, call->arguments, error);
  return step ? clfx_recipe_of_step(step) : NULL;
}

static ClfxRecipe *choose_recipe(const ClfxCall *call, GError **error) {
  const ClfxFilter *filter = call->procedure->filter;
  if (call->mode == GIMP_RUN_NONINTERACTIVE)
    return recipe_from_arguments(call, error);
  g_autoptr(ClfxRecipe) recipe = clfx_recall(filter);
  if (call->mode == GIMP_RUN_INTERACTIVE) {
    const ClfxSubject subject = {.drawable = call->drawable, .shown = call->drawable};
    if (!clfx_run_recipe_dialog(filter, &subject, recipe)) {
      clfx_call_cancel(error);
      return NULL;
    }
    clfx_remember(filter, recipe);
  }
  return g_steal_pointer(&recipe);
}

gboolean clfx_call_conclude(ClfxCall *call, const ClfxOutcome *outcome) {
  if (call->mode != GIMP_RUN_NONINTERACTIVE)
    gimp_displays_flush();
  if (outcome->notice)
    gimp_message(outcome->notice);
  call->results[0] = clfx_text_result(outcome->device);
  return TRUE;
}

static gboolean merge(ClfxCall *call, const ClfxRecipe *recipe, gboolean everywhere,
                      GError **error) {
  /* The image stayed editable while the dialog was open. */
  if (call->mode != GIMP_RUN_NONINTERACTIVE && !clfx_check_target(call->drawable, error))
    return FALSE;
  g_autofree char *title = gimp_strip_uline(_(call->procedure->label));
  ClfxProgress progress = clfx_progress_begin(title);
  g_autoptr(ClfxRunner) runner = clfx_runner_new();
  g_auto(ClfxOutcome) outcome = {0};
  return clfx_apply_recipe(runner, recipe, call->drawable, everywhere, &progress, &outcome,
                           error) &&
         clfx_call_conclude(call, &outcome);
}

gboolean clfx_call_merge(ClfxCall *call, const ClfxRecipe *recipe, GError **error) {
  return merge(call, recipe, FALSE, error);
}

gboolean clfx_call_merge_everywhere(ClfxCall *call, const ClfxRecipe *recipe, GError **error) {
  return merge(call, recipe, TRUE, error);
}

gboolean clfx_run_filter_procedure(ClfxCall *call, GError **error) {
  if (!clfx_check_target(call->drawable, error))
    return FALSE;
  g_autoptr(ClfxRecipe) recipe = choose_recipe(call, error);
  return recipe && clfx_call_merge(call, recipe, error);
}
