/* select-object's procedure, which has a result of its own choosing in place of the layer's pixels.
 */
#include "plugin/gimp/procedures/procedures.h"

#include "plugin/gimp/api/drawable.h"
#include "plugin/gimp/host/dialogs.h"
#include "plugin/gimp/pixels/apply.h"
#include "plugin/gimp/pixels/mask.h"
#include "plugin/gimp/procedures/arguments.h"
#include "plugin/recipe/input-error.h"

static ClfxStep *choose(const ClfxCall *call, ClfxObjectUse *use, GError **error) {
  const ClfxFilter *filter = call->procedure->filter;
  if (call->mode == GIMP_RUN_NONINTERACTIVE) {
    const double number = call->arguments[call->procedure->n_arguments - 1].number;
    if (number < 0 || number >= CLFX_OBJECT_USES) {
      clfx_refuse(error, _("“%s” must be from 0 to %d."), "result", CLFX_OBJECT_USES - 1);
      return NULL;
    }
    *use = (ClfxObjectUse)number;
    return clfx_step_from_arguments(filter, call->arguments, error);
  }
  /* Its settings belong to one picture, so none is remembered, and Repeat opens the dialog. */
  g_autoptr(ClfxStep) step = clfx_step_new(filter);
  const ClfxSubject subject = {
      .drawable = call->drawable, .shown = call->drawable, .ignores_selection = TRUE};
  ClfxObjectChoice choice = {.can_mask = clfx_can_take_mask(call->drawable),
                             .can_change = clfx_check_target(call->drawable, NULL)};
  if (!clfx_run_object_dialog(&subject, step, &choice)) {
    clfx_call_cancel(error);
    return NULL;
  }
  *use = choice.use;
  return g_steal_pointer(&step);
}

static gboolean find_bounds(ClfxItem item, ClfxRect *bounds, GError **error) {
  g_autoptr(ClfxDrawable) drawable = clfx_drawable_open(item, error);
  if (!drawable)
    return FALSE;
  const ClfxSource source = clfx_drawable_source(drawable);
  *bounds = clfx_source_bounds(&source);
  return clfx_check_attached(item, error);
}

static gboolean run(ClfxCall *call, GError **error) {
  ClfxObjectUse use = CLFX_OBJECT_SELECT;
  ClfxRect bounds;
  if (!find_bounds(call->drawable, &bounds, error))
    return FALSE;
  /* GIMP makes a new mask the active drawable, and the object is in its layer. */
  if (gimp_item_is_layer_mask(call->drawable))
    call->drawable = gimp_layer_from_mask(call->drawable);
  g_autoptr(ClfxStep) step = choose(call, &use, error);
  if (!step || !find_bounds(call->drawable, &bounds, error) ||
      (use >= CLFX_OBJECT_CUT_OUT && !clfx_check_target(call->drawable, error)))
    return FALSE;
  g_autoptr(ClfxRecipe) recipe = clfx_object_recipe(step, use, bounds);
  if (use == CLFX_OBJECT_BLUR_BACKGROUND && call->mode != GIMP_RUN_NONINTERACTIVE &&
      call->procedure->keep_live)
    return call->procedure->keep_live(call, recipe, error);
  if (use >= CLFX_OBJECT_CUT_OUT)
    return clfx_call_merge_everywhere(call, recipe, error);
  g_autofree char *title = gimp_strip_uline(_(call->procedure->label));
  ClfxProgress progress = clfx_progress_begin(title);
  g_autoptr(ClfxRunner) runner = clfx_runner_new();
  g_auto(ClfxOutcome) outcome = {0};
  return clfx_apply_mask(runner, recipe, call->drawable, use, &progress, &outcome, error) &&
         clfx_call_conclude(call, &outcome);
}

void clfx_select_procedure_complete(ClfxProcedure *procedure) {
  ClfxArgument *arguments = (ClfxArgument *)procedure->arguments;
  arguments = g_renew(ClfxArgument, arguments, procedure->n_arguments + 1);
  arguments[procedure->n_arguments++] = (ClfxArgument){
      .form = CLFX_FORM_CHOICE,
      .name = "result",
      .help = "What becomes of the object { SELECT (0), ADD (1), SUBTRACT (2), LAYER-MASK (3), "
              "CHANNEL (4), CUT-OUT (5), BLUR-BACKGROUND (6), REMOVE (7) } (default: select)"};
  procedure->arguments = arguments;
  procedure->run = run;
}
