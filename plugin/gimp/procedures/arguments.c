#include "plugin/gimp/procedures/arguments.h"

#include "plugin/recipe/input-error.h"
#include "plugin/recipe/number.h"

GimpPDBArgType clfx_argument_type(const ClfxParam *param) {
  static const GimpPDBArgType types[] = {
      [CLFX_FORM_REAL] = GIMP_PDB_FLOAT,        [CLFX_FORM_INTEGER] = GIMP_PDB_INT32,
      [CLFX_FORM_BOOLEAN] = GIMP_PDB_INT32,     [CLFX_FORM_CHOICE] = GIMP_PDB_INT32,
      [CLFX_FORM_COLOR] = GIMP_PDB_COLOR,       [CLFX_FORM_TEXT] = GIMP_PDB_STRING,
      [CLFX_FORM_DRAWABLE] = GIMP_PDB_DRAWABLE,
  };
  return types[clfx_param_form(param)];
}

int clfx_argument_count(const ClfxFilter *filter) {
  int count = 0;
  for (int i = 0; i < filter->n_params; i++)
    count += !filter->params[i].recipe_only;
  return count;
}

char *clfx_argument_describe(const ClfxParam *param) {
  GString *text = g_string_new(param->help);
  char min[G_ASCII_DTOSTR_BUF_SIZE], max[G_ASCII_DTOSTR_BUF_SIZE];
  const ClfxForm form = clfx_param_form(param);
  if (form == CLFX_FORM_REAL || form == CLFX_FORM_INTEGER)
    g_string_append_printf(text, " (%s <= %s <= %s)", clfx_number_format(param->min, min),
                           param->name, clfx_number_format(param->max, max));
  if (form == CLFX_FORM_BOOLEAN)
    g_string_append(text, " { FALSE (0), TRUE (1) }");
  if (form == CLFX_FORM_CHOICE) {
    for (int i = 0; param->choices[i].name; i++) {
      g_autofree char *name = g_ascii_strup(param->choices[i].name, -1);
      g_string_append_printf(text, "%s %s (%d)", i ? "," : " {", name, i);
    }
    g_string_append(text, " }");
  }
  if (form != CLFX_FORM_DRAWABLE)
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
  g_free(value->text);
  value->text = g_strdup_printf("%d", id);
  return TRUE;
}

static gboolean read_argument(const ClfxParam *param, const GimpParamData *argument,
                              ClfxValue *value, GError **error) {
  switch (clfx_param_form(param)) {
  case CLFX_FORM_REAL:
    value->number = argument->d_float;
    break;
  case CLFX_FORM_INTEGER:
    value->number = argument->d_int32;
    break;
  case CLFX_FORM_BOOLEAN:
  case CLFX_FORM_CHOICE:
    value->choice = argument->d_int32;
    break;
  case CLFX_FORM_COLOR:
    value->color[0] = argument->d_color.r;
    value->color[1] = argument->d_color.g;
    value->color[2] = argument->d_color.b;
    break;
  case CLFX_FORM_TEXT:
    return clfx_value_parse(param, argument->d_string ? argument->d_string : "", value, error);
  case CLFX_FORM_DRAWABLE:
    return read_guide(param, argument->d_drawable, value, error);
  }
  return TRUE;
}

ClfxStep *clfx_step_from_arguments(const ClfxFilter *filter, const GimpParam *arguments,
                                   GError **error) {
  g_autoptr(ClfxStep) step = clfx_step_new(filter);
  for (int i = 0; i < filter->n_params; i++)
    if (!filter->params[i].recipe_only &&
        !read_argument(&filter->params[i], &(arguments++)->data, &step->values[i], error))
      return NULL;
  return clfx_step_check(step, error) ? g_steal_pointer(&step) : NULL;
}
