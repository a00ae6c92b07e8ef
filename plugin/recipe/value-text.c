#include "plugin/recipe/color-text.h"
#include "plugin/recipe/input-error.h"
#include "plugin/recipe/matrix.h"
#include "plugin/recipe/number.h"
#include "plugin/recipe/recipe-text.h"
#include "plugin/recipe/spelling.h"
#include "plugin/recipe/text.h"
#include "plugin/recipe/value.h"

#include <string.h>

static gboolean parse_choice(const ClfxParam *param, const char *text, int *choice,
                             GError **error) {
  g_autofree char *name = clfx_plain_name(text);
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (*choice = 0; param->choices[*choice].name; ++*choice) {
    if (g_str_equal(name, param->choices[*choice].name))
      return TRUE;
    g_ptr_array_add(names, (gpointer)param->choices[*choice].name);
  }
  g_autofree char *list = clfx_list_names(names);
  clfx_refuse(error, _("The choices are: %s."), list);
  g_autoptr(GError) first = NULL;
  clfx_refuse_text(&first, _("“%s” is not a choice here."), text);
  g_prefix_error(error, "%s ", first->message);
  return clfx_suggest(error, name, names);
}

static gboolean parse(const ClfxParam *param, const char *text, ClfxValue *value, GError **error) {
  switch (param->type) {
  case CLFX_PARAM_NUMBER:
  case CLFX_PARAM_COUNT:
    return clfx_number_parse(text, &value->number, error);
  case CLFX_PARAM_CHOICE:
    return parse_choice(param, text, &value->choice, error);
  case CLFX_PARAM_COLOR:
    return clfx_color_parse(text, value->color, error);
  case CLFX_PARAM_MATRIX:
    value->matrix = clfx_matrix_parse(text, error);
    return value->matrix != NULL;
  case CLFX_PARAM_GUIDE:
    /* -1 is GIMP's ID for no drawable. */
    value->guide = *text && !g_str_equal(text, "-1") ? g_strdup(text) : NULL;
  }
  return TRUE;
}

gboolean clfx_value_parse_literal(const ClfxParam *param, const char *text, ClfxValue *value,
                                  GError **error) {
  ClfxValue parsed = {0};
  const gboolean good =
      parse(param, text, &parsed, error) && clfx_value_check(param, &parsed, error);
  if (good)
    clfx_value_assign(value, &parsed);
  clfx_value_clear(&parsed);
  return good;
}

char *clfx_resolve_path(const char *path, const char *folder) {
  return g_str_has_prefix(path, "~/") ? g_build_filename(g_get_home_dir(), path + 2, NULL)
                                      : g_canonicalize_filename(path, folder);
}

const char *clfx_value_path(const ClfxParam *param, const char *text) {
  text += strspn(text, " \t");
  return param->type == CLFX_PARAM_MATRIX && *text == '@' ? text + 1 : NULL;
}

gboolean clfx_value_load(ClfxValue *value, const char *path, const char *folder, GError **error) {
  g_autofree char *resolved = clfx_resolve_path(path, folder);
  g_autoptr(ClfxMatrix) matrix = clfx_matrix_load(resolved, error);
  if (matrix)
    clfx_value_assign(value, &(ClfxValue){.matrix = matrix});
  return matrix != NULL;
}

gboolean clfx_value_parse(const ClfxParam *param, const char *text, ClfxValue *value,
                          GError **error) {
  const char *path = clfx_value_path(param, text);
  if (path)
    return clfx_value_load(value, path, NULL, error);
  g_autofree char *decoded = clfx_text_decode(text, strlen(text), error);
  return decoded && clfx_value_parse_literal(param, decoded, value, error);
}

char *clfx_value_to_text(const ClfxParam *param, const ClfxValue *value) {
  char number[G_ASCII_DTOSTR_BUF_SIZE];
  switch (param->type) {
  case CLFX_PARAM_NUMBER:
  case CLFX_PARAM_COUNT:
    return g_strdup(clfx_number_format(value->number, number));
  case CLFX_PARAM_CHOICE:
    return g_strdup(param->choices[value->choice].name);
  case CLFX_PARAM_COLOR:
    return clfx_color_to_text(value->color);
  case CLFX_PARAM_MATRIX: {
    const ClfxNamedMatrix *named = clfx_matrix_find_name(value->matrix);
    return named ? g_strdup(named->name) : clfx_matrix_to_text(value->matrix, CLFX_MATRIX_LINE);
  }
  case CLFX_PARAM_GUIDE:
    break;
  }
  return g_strdup(value->guide ? value->guide : "");
}
