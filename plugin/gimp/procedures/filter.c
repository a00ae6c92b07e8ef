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

/* The last values come from GIMP's session data, else from the saved file, else from the defaults.
 * The session data comes first: it needs no disk, and keeps guides that are IDs. */
static ClfxRecipe *recall(const ClfxFilter *filter) {
  g_autofree char *key = g_strconcat(CLFX_PROCEDURE_PREFIX, last_used_key(filter), NULL);
  const int size = gimp_get_data_size(key);
  g_autofree char *text = g_malloc0((size_t)size + 1);
  ClfxRecipe *recipe = size && gimp_get_data(key, text) ? clfx_recipe_parse(text, NULL) : NULL;
  if (!recipe)
    recipe = clfx_last_used_load(last_used_key(filter));
  if (!recipe)
    recipe = filter ? clfx_recipe_of_step(clfx_step_new_for_dialog(filter)) : clfx_recipe_new();
  return recipe;
}

static void remember(const ClfxFilter *filter, const ClfxRecipe *recipe) {
  g_autofree char *key = g_strconcat(CLFX_PROCEDURE_PREFIX, last_used_key(filter), NULL);
  g_autofree char *text = clfx_recipe_to_text(recipe, CLFX_TEXT_LINE);
  gimp_set_data(key, text, (guint32)strlen(text));
  clfx_last_used_save(last_used_key(filter), recipe, NULL); /* a full disk must not stop the job */
}

static ClfxRecipe *recipe_from_arguments(const ClfxFilter *filter, const ClfxCall *call,
                                         GError **error) {
  if (!clfx_call_require(call, CLFX_FIRST_SETTING + (filter ? clfx_argument_count(filter) : 1),
                         error))
    return NULL;
  if (!filter)
    return clfx_recipe_parse(clfx_call_string(call, CLFX_FIRST_SETTING), error);
  ClfxStep *step = clfx_step_from_arguments(filter, call->arguments + CLFX_FIRST_SETTING, error);
  return step ? clfx_recipe_of_step(step) : NULL;
}

static ClfxRecipe *choose_recipe(const ClfxFilter *filter, const ClfxCall *call, gint32 drawable,
                                 GError **error) {
  if (call->mode == GIMP_RUN_NONINTERACTIVE)
    return recipe_from_arguments(filter, call, error);
  g_autoptr(ClfxRecipe) recipe = recall(filter);
  if (call->mode == GIMP_RUN_INTERACTIVE) {
    if (!clfx_run_recipe_dialog(filter, drawable, recipe)) {
      clfx_call_cancel(error);
      return NULL;
    }
    remember(filter, recipe);
  }
  return g_steal_pointer(&recipe);
}

gboolean clfx_run_filter_procedure(const ClfxFilter *filter, ClfxCall *call, GError **error) {
  if (!clfx_call_require(call, CLFX_FIRST_SETTING, error))
    return FALSE;
  const gint32 image = call->arguments[1].data.d_image;
  const gint32 drawable = call->arguments[2].data.d_drawable;
  if (!gimp_image_is_valid(image))
    return clfx_refuse(error, _("There is no image with the ID %d."), image);
  if (!clfx_check_target(drawable, error))
    return FALSE;
  g_autoptr(ClfxRecipe) recipe = choose_recipe(filter, call, drawable, error);
  /* The image stayed editable while the dialog was open. */
  if (!recipe || (call->mode == GIMP_RUN_INTERACTIVE && !clfx_check_target(drawable, error)))
    return FALSE;

  g_autofree char *title = gimp_strip_uline(filter ? _(filter->label) : _("Filter C_hain"));
  ClfxProgress progress = clfx_progress_begin(title);
  g_autoptr(ClfxRunner) runner = clfx_runner_new();
  g_auto(ClfxOutcome) outcome = {0};
  if (!clfx_apply_recipe(runner, recipe, drawable, &progress, &outcome, error))
    return FALSE;
  if (call->mode != GIMP_RUN_NONINTERACTIVE)
    gimp_displays_flush();
  if (outcome.notice)
    gimp_message(outcome.notice);
  clfx_call_return_string(call, outcome.device);
  return TRUE;
}
