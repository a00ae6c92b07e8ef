#include "plugin/gimp/arguments.h"

#include "plugin/recipe/input-error.h"
#include "plugin/recipe/number.h"
#include "plugin/recipe/recipe-text.h"

GimpPDBArgType clfx_argument_type(const ClfxParam *param) {
  static const GimpPDBArgType types[] = {
      [CLFX_PARAM_NUMBER] = GIMP_PDB_FLOAT,  [CLFX_PARAM_COUNT] = GIMP_PDB_INT32,
      [CLFX_PARAM_CHOICE] = GIMP_PDB_INT32,  [CLFX_PARAM_COLOR] = GIMP_PDB_COLOR,
      [CLFX_PARAM_MATRIX] = GIMP_PDB_STRING, [CLFX_PARAM_GUIDE] = GIMP_PDB_DRAWABLE,
  };
  return types[param->type];
}

char *clfx_argument_describe(const ClfxParam *param) {
  GString *text = g_string_new(param->help);
  char min[G_ASCII_DTOSTR_BUF_SIZE], max[G_ASCII_DTOSTR_BUF_SIZE];
  if (param->type == CLFX_PARAM_NUMBER || param->type == CLFX_PARAM_COUNT)
    g_string_append_printf(text, " (%s <= %s <= %s)", clfx_number_format(param->min, min),
                           param->name, clfx_number_format(param->max, max));
  if (param->type == CLFX_PARAM_CHOICE) {
    for (int i = 0; param->choices[i].name; i++) {
      g_autofree char *name = g_ascii_strup(param->choices[i].name, -1);
      g_string_append_printf(text, "%s %s (%d)", i ? "," : " {", name, i);
    }
    g_string_append(text, " }");
  }
  if (param->type != CLFX_PARAM_GUIDE)
    g_string_append_printf(text, " (default: %s)", param->initial);
  else if (!param->required)
    g_string_append(text, " (-1: none)");
  return g_string_free(text, FALSE);
}

static gboolean read_guide(const ClfxParam *param, gint32 id, ClfxValue *value, GError **error) {
  if (id == -1)
    return TRUE;
  /* Checked here, or a layer that happens to have this number for a name would be found. */
  if (!gimp_item_is_valid(id))
    return clfx_refuse(error, _("%s: there is no drawable with the ID %d; -1 stands for none."),
                       param->name, id);
  g_free(value->guide);
  value->guide = g_strdup_printf("%d", id);
  return TRUE;
}

static gboolean read_argument(const ClfxParam *param, const GimpParamData *argument,
                              ClfxValue *value, GError **error) {
  switch (param->type) {
  case CLFX_PARAM_NUMBER:
    value->number = argument->d_float;
    break;
  case CLFX_PARAM_COUNT:
    value->number = argument->d_int32;
    break;
  case CLFX_PARAM_CHOICE:
    value->choice = argument->d_int32;
    break;
  case CLFX_PARAM_COLOR:
    value->color[0] = argument->d_color.r;
    value->color[1] = argument->d_color.g;
    value->color[2] = argument->d_color.b;
    break;
  case CLFX_PARAM_MATRIX:
    return clfx_value_parse(param, argument->d_string ? argument->d_string : "", value, error);
  case CLFX_PARAM_GUIDE:
    return read_guide(param, argument->d_drawable, value, error);
  }
  return TRUE;
}

ClfxStep *clfx_step_from_arguments(const ClfxFilter *filter, const GimpParam *arguments,
                                   GError **error) {
  g_autoptr(ClfxStep) step = clfx_step_new(filter);
  for (int i = 0; i < filter->n_params; i++)
    if (!read_argument(&filter->params[i], &arguments[i].data, &step->values[i], error))
      return NULL;
  return clfx_step_check(step, error) ? g_steal_pointer(&step) : NULL;
}
