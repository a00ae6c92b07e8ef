#include "plugin/gimp/procedures/arguments.h"

#include "plugin/recipe/input-error.h"
#include "plugin/recipe/number.h"

/* For the Procedure Browser: the help, the range or the choices, and the default. */
static char *describe(const ClfxParam *param) {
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

void clfx_arguments_describe(ClfxProcedure *procedure) {
  const ClfxFilter *filter = procedure->filter;
  ClfxArgument *arguments = g_new0(ClfxArgument, filter->n_params);
  procedure->arguments = arguments;
  for (int i = 0; i < filter->n_params; i++) {
    const ClfxParam *param = &filter->params[i];
    g_auto(ClfxValue) value = {0};
    if (param->recipe_only)
      continue;
    clfx_value_parse_without_tables(param, param->initial, &value, NULL);
    arguments[procedure->n_arguments++] =
        (ClfxArgument){clfx_param_form(param),
                       param->name,
                       describe(param),
                       {value.number + value.choice,
                        {value.color[0], value.color[1], value.color[2]},
                        param->initial}};
  }
}

static gboolean read_guide(const ClfxParam *param, gint32 id, ClfxValue *value, GError **error) {
  if (id == -1)
    return TRUE;
  /* Checked here, or a layer that happens to have this number for a name would be found. */
  if (clfx_drawable_by_id(id) == CLFX_NO_ITEM)
    return clfx_refuse(error, _("%s: there is no drawable with the ID %d; -1 stands for none."),
                       param->name, id);
  g_free(value->text);
  value->text = g_strdup_printf("%d", id);
  return TRUE;
}

static gboolean read_argument(const ClfxParam *param, const ClfxDatum *argument, ClfxValue *value,
                              GError **error) {
  switch (clfx_param_form(param)) {
  case CLFX_FORM_REAL:
  case CLFX_FORM_INTEGER:
    value->number = argument->number;
    break;
  case CLFX_FORM_BOOLEAN:
  case CLFX_FORM_CHOICE:
    value->choice = (int)argument->number;
    break;
  case CLFX_FORM_COLOR:
    memcpy(value->color, argument->color, sizeof value->color);
    break;
  case CLFX_FORM_TEXT:
    return clfx_value_parse(param, argument->text, value, error);
  case CLFX_FORM_DRAWABLE:
    return read_guide(param, (gint32)argument->number, value, error);
  }
  return TRUE;
}

ClfxStep *clfx_step_from_arguments(const ClfxFilter *filter, const ClfxDatum *arguments,
                                   GError **error) {
  g_autoptr(ClfxStep) step = clfx_step_new(filter);
  for (int i = 0; i < filter->n_params; i++)
    if (!filter->params[i].recipe_only &&
        !read_argument(&filter->params[i], arguments++, &step->values[i], error))
      return NULL;
  return clfx_step_check(step, error) ? g_steal_pointer(&step) : NULL;
}
