/* Save Filters as Preset. */
#include "plugin/gimp/host/dialogs.h"
#include "plugin/gimp3/live.h"
#include "plugin/gimp3/procedures.h"
#include "plugin/recipe/input-error.h"
#include "plugin/recipe/preset.h"

#include <math.h>

static void note(GString *losses, const char *format, GimpDrawableFilter *filter) {
  g_autofree char *name = gimp_drawable_filter_get_name(filter);
  g_string_append(losses, losses->len ? "\n" : "");
  g_string_append_printf(losses, format, name);
}

/* GIMP's opacity mixes in linear light, as a step's does. */
static void carry_blending(GimpDrawableFilter *filter, const ClfxRecipe *own, GString *losses) {
  const double opacity = round(1e4 * gimp_drawable_filter_get_opacity(filter)) / 1e4;
  if (own->steps->len == 1) {
    ClfxStep *step = own->steps->pdata[0];
    step->values[step->filter->n_params + CLFX_OPACITY].number *= opacity;
  } else if (opacity != 1) {
    note(losses, _("The opacity of “%s” is left out."), filter);
  }
  if (gimp_drawable_filter_get_blend_mode(filter) != GIMP_LAYER_MODE_REPLACE)
    note(losses, _("The blend mode of “%s” is left out."), filter);
  if (clfx_live_is_masked(filter))
    note(losses, _("The selection of “%s” is left out, so it will act everywhere."), filter);
}

static ClfxRecipe *gather(ClfxItem drawable, GString *losses, GError **error) {
  g_autoptr(GPtrArray) filters = clfx_live_filters(drawable);
  g_autoptr(ClfxRecipe) recipe = clfx_recipe_new();
  for (guint i = filters->len; i-- > 0;) {
    GimpDrawableFilter *filter = filters->pdata[i];
    if (!gimp_drawable_filter_get_visible(filter))
      continue;
    if (!clfx_live_is_clfx(filter)) {
      note(losses, _("“%s” is not one of clfx's filters, and is left out."), filter);
      continue;
    }
    g_autoptr(ClfxRecipe) own = clfx_live_read(filter, error);
    if (!own)
      return NULL;
    carry_blending(filter, own, losses);
    while (own->steps->len > 0)
      g_ptr_array_add(recipe->steps, g_ptr_array_steal_index(own->steps, 0));
  }
  if (recipe->steps->len > 0)
    return g_steal_pointer(&recipe);
  clfx_refuse(error,
              _("This layer shows no live filter of clfx's. Add one from Filters > OpenCL."));
  return NULL;
}

static gboolean run(ClfxCall *call, GError **error) {
  g_autoptr(GString) losses = g_string_new(NULL);
  g_autoptr(ClfxRecipe) recipe = gather(call->drawable, losses, error);
  if (!recipe)
    return FALSE;
  call->results[0] = clfx_text_result(losses->str);
  if (call->mode == GIMP_RUN_NONINTERACTIVE)
    return clfx_preset_save(call->arguments[0].text, recipe, error);
  return clfx_run_save_preset_dialog(recipe, losses->len ? losses->str : NULL) ||
         clfx_call_cancel(error);
}

const ClfxProcedure clfx_save_preset_procedure = {
    .name = "save-preset",
    .label = N_("_Save Filters as Preset"),
    .blurb = N_("Keep this layer's live filters as a preset, for other pictures and for batches"),
    .help = "Saves the visible live filters of clfx's, from the lowest up, with their looks.",
    .on_drawable = TRUE,
    .arguments = &(const ClfxArgument){.form = CLFX_FORM_TEXT,
                                       .name = "preset",
                                       .help = "Its name. A preset of that name is replaced."},
    .n_arguments = 1,
    .results = &(const ClfxArgument){.form = CLFX_FORM_TEXT,
                                     .name = "left-out",
                                     .help = "A line for each thing that a preset cannot hold"},
    .n_results = 1,
    .run = run,
};
