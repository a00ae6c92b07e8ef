/* A recipe as a Script-Fu call. */
#include "plugin/base/script-string.h"
#include "plugin/gimp/host/host.h"
#include "plugin/gimp/pixels/guides.h"
#include "plugin/gimp/procedures/procedures.h"
#include "plugin/recipe/number.h"
#include "plugin/recipe/recipe-text.h"

#include <math.h>

static void append_name(GString *script, const char *name) {
  if (CLFX_SCRIPTS_NAME_ARGUMENTS)
    g_string_append_printf(script, " #:%s", name);
  g_string_append_c(script, ' ');
}

static void append_guide(GString *script, const char *guide) {
  if (!guide || clfx_guide_is_id(guide)) {
    g_string_append(script, guide ? guide : "-1");
    return;
  }
  g_string_append(script, "(car (gimp-image-get-layer-by-name image ");
  clfx_script_append_string(script, guide);
  g_string_append(script, "))");
}

static void append_argument(GString *script, const ClfxParam *param, const ClfxValue *value) {
  char number[G_ASCII_DTOSTR_BUF_SIZE];
  g_autofree char *text = NULL;
  append_name(script, param->name);
  switch (clfx_param_form(param)) {
  case CLFX_FORM_REAL:
  case CLFX_FORM_INTEGER:
    g_string_append(script, clfx_number_format(value->number, number));
    break;
  case CLFX_FORM_BOOLEAN:
  case CLFX_FORM_CHOICE:
    g_string_append_printf(script, "%d", value->choice);
    break;
  case CLFX_FORM_COLOR:
    g_string_append_printf(script, "'(%.0f %.0f %.0f)", value->color[0] * 255,
                           value->color[1] * 255, value->color[2] * 255);
    break;
  case CLFX_FORM_TEXT:
    text = clfx_value_to_text(param, value);
    clfx_script_append_string(script, text);
    break;
  case CLFX_FORM_DRAWABLE:
    append_guide(script, value->text);
    break;
  }
}

/* A call looks a guide up among the layers, where a channel or a layer's mask is not. */
static gboolean can_pass_guide(ClfxItem image, const char *guide) {
  return !guide || clfx_guide_is_id(guide) ||
         gimp_image_get_layer_by_name(image, guide) != CLFX_NO_ITEM;
}

/* The recipe's only step, if its filter's procedure can take every value exactly; otherwise NULL.
 * Script-Fu passes a colour as three bytes, so each component must be a whole level in 0..1. */
static const ClfxStep *as_single_call(ClfxItem image, const ClfxRecipe *recipe) {
  const ClfxStep *step = recipe->steps->pdata[0];
  for (int p = 0; p < step->filter->n_params; p++) {
    if (clfx_param_form(&step->filter->params[p]) == CLFX_FORM_DRAWABLE &&
        !can_pass_guide(image, step->values[p].text))
      return NULL;
    for (int c = 0; c < 3; c++)
      if (fabs(remainder(step->values[p].color[c] * 255, 1)) > 1e-4 ||
          fabs(step->values[p].color[c] - 0.5) > 0.5)
        return NULL;
  }
  return recipe->steps->len == 1 && !step->filter->finds_object && clfx_step_fits_procedure(step)
             ? step
             : NULL;
}

char *clfx_host_script(const ClfxHost *table, const ClfxRecipe *recipe) {
  const ClfxGimpHost *host = (const ClfxGimpHost *)table;
  const ClfxStep *step = host->subject->is_live ? NULL : as_single_call(host->image, recipe);
  GString *script = g_string_new(NULL);
  g_string_printf(script, "(let ((image %d) (drawable %d)) (" CLFX_PROCEDURE_PREFIX "%s %s",
                  clfx_item_id(host->image), clfx_item_id(host->drawable),
                  step ? step->filter->name : "chain",
                  CLFX_SCRIPTS_NAME_ARGUMENTS
                      ? "#:run-mode RUN-NONINTERACTIVE #:image image #:drawables (vector drawable)"
                      : "RUN-NONINTERACTIVE image drawable");
  for (int p = 0; step && p < step->filter->n_params; p++)
    if (!step->filter->params[p].recipe_only)
      append_argument(script, &step->filter->params[p], &step->values[p]);
  if (!step) {
    g_autofree char *text = clfx_recipe_to_text(recipe, CLFX_TEXT_LINE);
    append_name(script, "recipe");
    clfx_script_append_string(script, text);
  }
  if (host->subject->is_live && gimp_item_is_layer(host->drawable) &&
      !clfx_recipe_needs_layers(recipe) && !clfx_guides_include_selection(recipe, host->drawable))
    g_string_append(script, " #:live TRUE");
  return g_string_free(g_string_append(script, ") (gimp-displays-flush))"), FALSE);
}
