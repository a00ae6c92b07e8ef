/* Filter Chain in GIMP 3: a live filter where that can be, and otherwise merged. */
#include "plugin/gimp/api/drawable.h"
#include "plugin/gimp/host/dialogs.h"
#include "plugin/gimp/pixels/apply.h"
#include "plugin/gimp3/live.h"
#include "plugin/gimp3/procedures.h"
#include "plugin/recipe/input-error.h"
#include "plugin/recipe/outlines.h"
#include "plugin/recipe/recipe-text.h"
#include "plugin/runner/policy/finder.h"

enum { RECIPE, LIVE };

static gboolean choose_chain(ClfxItem drawable, GimpDrawableFilter **edited, GError **error) {
  g_autoptr(GPtrArray) filters = clfx_live_filters(drawable), chains = g_ptr_array_new();
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  for (guint i = 0; i < filters->len; i++)
    if (clfx_live_is_chain(filters->pdata[i])) {
      g_ptr_array_add(chains, filters->pdata[i]);
      g_ptr_array_add(names, gimp_drawable_filter_get_name(filters->pdata[i]));
    }
  int chosen = -1;
  if (chains->len > 0 && !clfx_run_live_chain_dialog(names, &chosen))
    return clfx_call_cancel(error);
  *edited = chosen < 0 ? NULL : chains->pdata[chosen];
  return TRUE;
}

static char *caveat(const ClfxSubject *subject, const ClfxRecipe *recipe) {
  const char *obstacle = clfx_live_obstacle(subject->drawable, recipe);
  GimpDrawableFilter *edited = subject->data;
  if (!obstacle)
    return edited && clfx_live_is_masked(edited)
               ? g_strdup(_("This chain keeps its selection, which the preview cannot show."))
               : NULL;
  g_autoptr(GPtrArray) filters = clfx_live_filters(subject->drawable);
  return g_strjoin(" ", obstacle,
                   filters->len > (edited != NULL)
                       ? _("OK merges the chain into the pixels, below the live filters.")
                       : _("OK merges the chain into the pixels."),
                   NULL);
}

static ClfxRecipe *edit(ClfxItem drawable, GimpDrawableFilter *edited, GError **error) {
  g_autoptr(ClfxRecipe) recipe = edited ? clfx_live_read(edited, error) : clfx_recall(NULL);
  if (!recipe)
    return NULL;
  const ClfxSubject subject = {.drawable = drawable,
                               .shown = clfx_live_input(drawable, edited),
                               .ignores_selection = edited != NULL,
                               .is_live = TRUE,
                               .caveat = caveat,
                               .data = edited};
  const gboolean accepted = clfx_run_recipe_dialog(NULL, &subject, recipe);
  if (subject.shown != drawable)
    gimp_image_delete(gimp_item_get_image(subject.shown));
  if (!accepted) {
    clfx_call_cancel(error);
    return NULL;
  }
  clfx_remember(NULL, recipe);
  return g_steal_pointer(&recipe);
}

static gboolean merge(ClfxCall *call, GimpDrawableFilter *edited, const ClfxRecipe *recipe,
                      GError **error) {
  GimpImage *image = gimp_item_get_image(call->drawable);
  gimp_image_undo_group_start(image);
  const gboolean merged = clfx_call_merge(call, recipe, error);
  if (merged && edited && gimp_drawable_filter_is_valid(edited))
    gimp_drawable_filter_delete(edited);
  gimp_image_undo_group_end(image);
  return merged;
}

static gboolean find_outlines_in(ClfxItem shown, ClfxRecipe *recipe, GError **error) {
  g_autoptr(ClfxDrawable) picture = clfx_drawable_open(shown, error);
  g_autoptr(ClfxRunner) runner = clfx_runner_new();
  return picture && clfx_find_outlines(runner, &(ClfxJob){.source = clfx_drawable_source(picture)},
                                       recipe, NULL, NULL, error);
}

/* The module would find them too, but a script may save the XCF before anything is rendered. */
static gboolean find_outlines(ClfxItem layer, GimpDrawableFilter *edited, ClfxRecipe *recipe,
                              GError **error) {
  if (clfx_recipe_needs_network(recipe) < 0)
    return TRUE;
  ClfxItem shown = clfx_live_input(layer, edited);
  const gboolean found = find_outlines_in(shown, recipe, error);
  if (shown != layer)
    gimp_image_delete(gimp_item_get_image(shown));
  return found;
}

static gboolean conclude_live(ClfxCall *call) {
  return clfx_call_conclude(call, &(ClfxOutcome){.device = "live"});
}

gboolean clfx_keep_live(ClfxCall *call, ClfxRecipe *recipe, GError **error) {
  if (clfx_live_obstacle(call->drawable, recipe))
    return clfx_call_merge_everywhere(call, recipe, error);
  return find_outlines(call->drawable, NULL, recipe, error) &&
         clfx_live_add_everywhere(call->drawable, recipe, error) && conclude_live(call);
}

static gboolean apply(ClfxCall *call, GimpDrawableFilter *edited, ClfxRecipe *recipe,
                      GError **error) {
  if (!clfx_check_changeable(call->drawable, error))
    return FALSE;
  const char *obstacle = clfx_live_obstacle(call->drawable, recipe);
  if (obstacle && call->mode == GIMP_RUN_NONINTERACTIVE)
    return clfx_refuse(error, "%s", obstacle);
  if (obstacle)
    return merge(call, edited, recipe, error);
  return find_outlines(call->drawable, edited, recipe, error) &&
         clfx_live_write(call->drawable, edited, recipe, error) && conclude_live(call);
}

static gboolean run(ClfxCall *call, GError **error) {
  const gboolean is_script = call->mode == GIMP_RUN_NONINTERACTIVE;
  if (is_script && call->arguments[LIVE].number == 0)
    return clfx_run_filter_procedure(call, error);
  GimpDrawableFilter *edited = NULL;
  if (call->mode == GIMP_RUN_INTERACTIVE && !(clfx_check_changeable(call->drawable, error) &&
                                              choose_chain(call->drawable, &edited, error)))
    return FALSE;
  g_autoptr(ClfxRecipe) recipe = is_script ? clfx_recipe_parse(call->arguments[RECIPE].text, error)
                                 : call->mode == GIMP_RUN_INTERACTIVE
                                     ? edit(call->drawable, edited, error)
                                     : clfx_recall(NULL);
  return recipe && apply(call, edited, recipe, error);
}

ClfxProcedure clfx_live_chain_procedure(ClfxProcedure merging) {
  static ClfxArgument arguments[] = {
      [LIVE] = {.form = CLFX_FORM_BOOLEAN,
                .name = "live",
                .help = "Add a filter that stays editable. The device is then \"live\"."}};
  arguments[RECIPE] = merging.arguments[RECIPE];
  merging.arguments = arguments;
  merging.n_arguments = G_N_ELEMENTS(arguments);
  merging.run = run;
  return merging;
}
