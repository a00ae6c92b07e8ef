/* Serves the declarations and plugin/recipe/ to the tests and to the generator of the filter
 * reference. Values go out as fields, not as recipe text, so that the writer checks no reader. */
#include "kernels/api/filter.h"
#include "plugin/recipe/carried-looks.h"
#include "plugin/recipe/lut-store.h"
#include "plugin/recipe/matrix.h"
#include "plugin/recipe/preset.h"
#include "plugin/recipe/recipe-text.h"
#include "tests/driver/json.h"

#include <locale.h>

static void add_numbers(GString *object, const char *key, const double *numbers, int count) {
  g_autoptr(GString) text = g_string_new(NULL);
  char buffer[G_ASCII_DTOSTR_BUF_SIZE];
  for (int i = 0; i < count; i++)
    g_string_append_printf(text, "%s ", g_ascii_dtostr(buffer, sizeof buffer, numbers[i]));
  json_add_text(object, key, text->str);
}

static void add_matrix(GString *object, const ClfxMatrix *matrix) {
  json_add_number(object, "width", matrix->width);
  add_numbers(object, "cells", matrix->cells, matrix->width * matrix->height);
}

static void add_value(GString *object, const ClfxParam *param, const ClfxValue *value) {
  g_autoptr(GString) members = g_string_new(NULL);
  switch (clfx_param_form(param)) {
  case CLFX_FORM_REAL:
  case CLFX_FORM_INTEGER:
    json_add_number(object, param->name, value->number);
    return;
  case CLFX_FORM_BOOLEAN:
    json_add_number(object, param->name, value->choice);
    return;
  case CLFX_FORM_CHOICE:
    json_add_text(object, param->name, param->choices[value->choice].name);
    return;
  case CLFX_FORM_COLOR:
    add_numbers(members, "color", value->color, 3);
    break;
  case CLFX_FORM_TEXT:
  case CLFX_FORM_DRAWABLE:
    if (value->matrix) {
      add_matrix(members, value->matrix);
    } else if (param->type == CLFX_PARAM_COLORS) {
      add_numbers(members, "colors", (const double *)value->colors, 3 * value->n_colors);
    } else {
      json_add_text(object, param->name, value->text);
      return;
    }
  }
  json_add_object(object, param->name, members);
}

/* Takes the recipe, which may be NULL. The keys that blend a step appear only where they are set.
 */
static gboolean add_recipe(GString *answer, ClfxRecipe *taken) {
  g_autoptr(ClfxRecipe) recipe = taken;
  if (!recipe)
    return FALSE;
  g_autoptr(GString) steps = g_string_new(NULL);
  for (guint i = 0; i < recipe->steps->len; i++) {
    const ClfxStep *step = recipe->steps->pdata[i];
    g_autoptr(GString) members = g_string_new(NULL);
    json_add_text(members, "filter", step->filter->name);
    json_add_number(members, "enabled", step->enabled);
    g_autoptr(ClfxStep) defaults = clfx_step_new(step->filter);
    for (int p = 0; p < clfx_step_n_params(step); p++)
      if (p < step->filter->n_params || !clfx_value_equal(&step->values[p], &defaults->values[p]))
        add_value(members, clfx_step_param(step, p), &step->values[p]);
    g_autofree char *key = g_strdup_printf("%u", i);
    json_add_object(steps, key, members);
  }
  g_autofree char *line = clfx_recipe_to_text(recipe, CLFX_TEXT_LINE);
  g_autofree char *full_line = clfx_recipe_to_text(recipe, CLFX_TEXT_FULL_LINE);
  g_autofree char *file = clfx_recipe_to_text(recipe, CLFX_TEXT_FILE);
  json_add_object(answer, "steps", steps);
  json_add_text(answer, "line", line);
  json_add_text(answer, "full_line", full_line);
  json_add_text(answer, "file", file);
  return TRUE;
}

static void add_param(GString *object, const ClfxParam *param) {
  g_autoptr(GString) members = g_string_new(NULL), choices = g_string_new(NULL);
  for (const ClfxChoice *choice = param->choices; choice && choice->name; choice++)
    json_add_text(choices, choice->name, choice->label);
  json_add_object(members, "choices", choices);
  json_add_text(members, "type", clfx_param_type_name(param));
  json_add_text(members, "label", param->label);
  json_add_number(members, "recipe_only", param->recipe_only);
  json_add_text(members, "initial", param->initial);
  json_add_text(members, "dialog_initial", param->dialog_initial);
  json_add_text(members, "help", param->help);
  json_add_text(members, "link", param->link);
  json_add_text(members, "at_most", param->at_most);
  json_add_number(members, "required", param->required);
  json_add_number(members, "min", param->min);
  json_add_number(members, "max", param->max);
  json_add_number(members, "slider_min", param->slider_min);
  json_add_number(members, "slider_max", param->slider_max);
  json_add_object(object, param->name, members);
}

static gboolean add_filters(GString *answer) {
  for (int i = 0; i < clfx_filter_count(); i++) {
    const ClfxFilter *filter = clfx_filter_at(i);
    g_autoptr(GString) members = g_string_new(NULL), params = g_string_new(NULL);
    for (int p = 0; p < filter->n_params; p++)
      add_param(params, &filter->params[p]);
    json_add_text(members, "label", filter->label);
    json_add_text(members, "blurb", filter->blurb);
    json_add_text(members, "help", filter->help);
    json_add_object(members, "params", params);
    json_add_object(answer, filter->name, members);
  }
  return TRUE;
}

static gboolean add_presets(GString *answer) {
  g_autoptr(GPtrArray) presets = clfx_preset_list();
  for (guint i = 0; i < presets->len; i++) {
    ClfxPreset *preset = presets->pdata[i];
    g_autoptr(GString) members = g_string_new(NULL);
    json_add_number(members, "shipped", preset->shipped);
    json_add_text(members, "problem", preset->problem);
    add_recipe(members, g_steal_pointer(&preset->recipe));
    json_add_object(answer, preset->name, members);
  }
  return TRUE;
}

/* `matrix TEXT`, `load-matrix PATH` or `save-matrix TEXT PATH`. */
static gboolean handle_matrix(char **words, GString *answer, GError **error) {
  g_autoptr(ClfxMatrix) matrix = g_str_equal(words[0], "load-matrix")
                                     ? clfx_matrix_load(words[1], error)
                                     : clfx_matrix_parse(words[1], error);
  if (matrix)
    add_matrix(answer, matrix);
  return matrix && (!words[2] || clfx_matrix_save(matrix, words[2], error));
}

/* `lut NAME PATH` writes the entries of a table to a file, as floats. */
static gboolean handle_lut(char **words, GString *answer, GError **error) {
  g_autofree char *name = NULL;
  g_autoptr(ClfxLut) lut =
      clfx_lut_find(words[1], (ClfxOrigin){CLFX_REACH_FILES, NULL}, &name, error);
  if (!lut)
    return FALSE;
  const ClfxLutAxes *parts[] = {&lut->shaper, &lut->cube};
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
    const ClfxLutAxes axes = *parts[i];
    const double fields[] = {axes.size,    axes.low[0],  axes.low[1], axes.low[2],
                             axes.high[0], axes.high[1], axes.high[2]};
    add_numbers(answer, i ? "cube" : "shaper", fields, G_N_ELEMENTS(fields));
  }
  return g_file_set_contents(words[2], (const char *)lut->entries,
                             (gssize)(clfx_lut_bytes(lut) - sizeof *lut), error);
}

static ClfxRecipe *parse_as_live_filter(const char *text, GError **error) {
  g_autoptr(GHashTable) looks = clfx_looks_new();
  g_autoptr(ClfxRecipe) recipe = clfx_recipe_parse_without_tables(text, error);
  return recipe && clfx_looks_attach(looks, recipe, error) ? g_steal_pointer(&recipe) : NULL;
}

/* `save-preset NAME RECIPE` or `save-last-used KEY RECIPE`. */
static gboolean handle_save(char **words, GError **error) {
  g_autoptr(ClfxRecipe) recipe = parse_as_live_filter(words[2], error);
  return recipe &&
         (g_str_equal(words[0], "save-preset") ? clfx_preset_save(words[1], recipe, error)
                                               : clfx_last_used_save(words[1], recipe, error));
}

static gboolean handle(G_GNUC_UNUSED void *data, char ***request, GString *answer, GError **error) {
  char **words = *request;
  if (g_str_equal(words[0], "filters"))
    return add_filters(answer);
  if (g_str_equal(words[0], "presets"))
    return add_presets(answer);
  if (g_str_equal(words[0], "parse"))
    return add_recipe(answer, clfx_recipe_parse(words[1], error));
  if (g_str_equal(words[0], "parse-self-contained"))
    return add_recipe(answer, parse_as_live_filter(words[1], error));
  if (g_str_has_suffix(words[0], "matrix"))
    return handle_matrix(words, answer, error);
  if (g_str_has_prefix(words[0], "save-"))
    return handle_save(words, error);
  if (g_str_equal(words[0], "lut"))
    return handle_lut(words, answer, error);
  if (g_str_equal(words[0], "delete-preset"))
    return clfx_preset_delete(words[1], error);
  g_assert_cmpstr(words[0], ==, "last-used");
  add_recipe(answer, clfx_last_used_load(words[1]));
  return TRUE;
}

int main(void) {
  setlocale(LC_ALL, "");
  json_serve(handle, NULL);
  return 0;
}
