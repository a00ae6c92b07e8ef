/* The GIMP 3 plug-in. The filters' own menu entries are the GEGL module's, which cannot see
 * the selection. */
#include "plugin/base/folders.h"
#include "plugin/gegl/properties.h"
#include "plugin/gimp3/procedures.h"
#include "plugin/recipe/input-error.h"

/* Ranges are left wide, so that the procedure's own message names a value that is wrong. */
static void add_argument(GimpProcedure *made, const ClfxArgument *argument) {
  const char *name = argument->name, *help = argument->help;
  const ClfxDatum *initial = &argument->initial;
  g_autoptr(GObject) color = NULL;
  switch (argument->form) {
  case CLFX_FORM_REAL:
    gimp_procedure_add_double_argument(made, name, name, help, -G_MAXDOUBLE, G_MAXDOUBLE,
                                       initial->number, G_PARAM_READWRITE);
    break;
  case CLFX_FORM_INTEGER:
  case CLFX_FORM_CHOICE:
    gimp_procedure_add_int_argument(made, name, name, help, G_MININT, G_MAXINT,
                                    (int)initial->number, G_PARAM_READWRITE);
    break;
  case CLFX_FORM_BOOLEAN:
    gimp_procedure_add_boolean_argument(made, name, name, help, initial->number != 0,
                                        G_PARAM_READWRITE);
    break;
  case CLFX_FORM_COLOR:
    color = G_OBJECT(clfx_color_new(initial->color));
    gimp_procedure_add_color_argument(made, name, name, help, FALSE, GEGL_COLOR(color),
                                      G_PARAM_READWRITE);
    break;
  case CLFX_FORM_TEXT:
    gimp_procedure_add_string_argument(made, name, name, help, initial->text ? initial->text : "",
                                       G_PARAM_READWRITE);
    break;
  case CLFX_FORM_DRAWABLE:
    gimp_procedure_add_drawable_argument(made, name, name, help, TRUE, G_PARAM_READWRITE);
    break;
  }
}

static void add_result(GimpProcedure *made, const ClfxArgument *result) {
  if (result->form == CLFX_FORM_TEXT)
    gimp_procedure_add_string_return_value(made, result->name, result->name, result->help, "",
                                           G_PARAM_READWRITE);
  else
    gimp_procedure_add_int_return_value(made, result->name, result->name, result->help, 0, G_MAXINT,
                                        0, G_PARAM_READWRITE);
}

/* A text lasts as long as the process. */
static ClfxDatum datum_of(GimpProcedureConfig *config, const ClfxArgument *argument) {
  g_auto(GValue) value = G_VALUE_INIT;
  g_object_get_property(G_OBJECT(config), argument->name, &value);
  ClfxDatum datum = argument->initial;
  if (G_VALUE_HOLDS_STRING(&value))
    datum.text = g_value_get_string(&value) ? g_value_dup_string(&value) : "";
  else if (G_VALUE_HOLDS_DOUBLE(&value))
    datum.number = g_value_get_double(&value);
  else if (G_VALUE_HOLDS_INT(&value))
    datum.number = g_value_get_int(&value);
  else if (G_VALUE_HOLDS_BOOLEAN(&value))
    datum.number = g_value_get_boolean(&value);
  else if (argument->form == CLFX_FORM_DRAWABLE)
    datum.number = g_value_get_object(&value) ? clfx_item_id(g_value_get_object(&value)) : -1;
  else if (g_value_get_object(&value))
    clfx_color_read(g_value_get_object(&value), datum.color);
  return datum;
}

static GimpValueArray *answer(GimpProcedure *made, const ClfxCall *call, GError *error) {
  const GimpPDBStatusType status = clfx_call_status(call, error);
  if (status == GIMP_PDB_CANCEL)
    g_clear_error(&error);
  GimpValueArray *values = gimp_procedure_new_return_values(made, status, error);
  for (int i = 0; status == GIMP_PDB_SUCCESS && i < call->procedure->n_results; i++) {
    GValue *value = gimp_value_array_index(values, i + 1);
    if (G_VALUE_HOLDS_STRING(value))
      g_value_set_string(value, call->results[i].text);
    else
      g_value_set_int(value, (int)call->results[i].number);
  }
  return values;
}

static GimpValueArray *run_on_drawables(GimpProcedure *made, GimpRunMode mode,
                                        G_GNUC_UNUSED GimpImage *image, GimpDrawable **drawables,
                                        GimpProcedureConfig *config, void *data) {
  const ClfxProcedure *procedure = data;
  gegl_init(NULL, NULL);
  gimp_plug_in_set_pdb_error_handler(gimp_get_plug_in(), GIMP_PDB_ERROR_HANDLER_PLUGIN);
  ClfxCall call = {.procedure = procedure, .mode = mode, .drawable = drawables ? *drawables : NULL};
  for (int i = 0; i < procedure->n_arguments; i++)
    call.arguments[i] = datum_of(config, &procedure->arguments[i]);
  GError *error = NULL;
  if (procedure->on_drawable && (!call.drawable || drawables[1]))
    clfx_refuse(&error, _("Choose exactly one layer, mask or channel."));
  else
    procedure->run(&call, &error);
  return answer(made, &call, error);
}

static GimpValueArray *run_without_image(GimpProcedure *made, GimpProcedureConfig *config,
                                         void *data) {
  GimpRunMode mode = GIMP_RUN_NONINTERACTIVE;
  g_object_get(config, "run-mode", &mode, NULL);
  return run_on_drawables(made, mode, NULL, NULL, config, data);
}

static GimpProcedure *new_procedure(GimpPlugIn *plug_in, const char *name,
                                    ClfxProcedure *procedure) {
  if (procedure->on_drawable) {
    GimpProcedure *made = gimp_image_procedure_new(plug_in, name, GIMP_PDB_PROC_TYPE_PLUGIN,
                                                   run_on_drawables, procedure, NULL);
    gimp_procedure_set_image_types(made, "*"); /* an indexed image gets advice */
    gimp_procedure_set_sensitivity_mask(made, GIMP_PROCEDURE_SENSITIVE_DRAWABLE);
    return made;
  }
  GimpProcedure *made = gimp_procedure_new(plug_in, name, GIMP_PDB_PROC_TYPE_PLUGIN,
                                           run_without_image, procedure, NULL);
  gimp_procedure_set_sensitivity_mask(made, GIMP_PROCEDURE_SENSITIVE_ALWAYS);
  gimp_procedure_add_enum_argument(made, "run-mode", "run-mode", "The run mode", GIMP_TYPE_RUN_MODE,
                                   GIMP_RUN_NONINTERACTIVE, G_PARAM_READWRITE);
  return made;
}

static void add_to_menus(GimpProcedure *made, const ClfxProcedure *procedure) {
  const ClfxFilter *filter = procedure->filter;
  g_autofree char *label = clfx_procedure_menu_label(procedure);
  if (!label || (filter && !filter->is_local && !filter->finds_object))
    return;
  gimp_procedure_set_menu_label(made, label);
  gimp_procedure_add_menu_path(made, CLFX_MENU);
  if (filter && filter->finds_object)
    gimp_procedure_add_menu_path(made, CLFX_SELECT_MENU);
}

static GimpProcedure *create_procedure(GimpPlugIn *plug_in, const char *name) {
  ClfxProcedure *procedure = clfx_procedure_find(name);
  GimpProcedure *made = new_procedure(plug_in, name, procedure);
  gimp_procedure_set_documentation(made, _(procedure->blurb), procedure->help, name);
  gimp_procedure_set_attribution(made, CLFX_AUTHORS);
  add_to_menus(made, procedure);
  for (int i = 0; i < procedure->n_arguments; i++)
    add_argument(made, &procedure->arguments[i]);
  for (int i = 0; i < procedure->n_results; i++)
    add_result(made, &procedure->results[i]);
  return made;
}

static GList *list_procedures(G_GNUC_UNUSED GimpPlugIn *plug_in) {
  babl_init(); /* for the default colours */
  GList *names = NULL;
  for (guint i = 0; i < clfx_procedures()->len; i++)
    names = g_list_append(
        names, g_strconcat(CLFX_PROCEDURE_PREFIX,
                           g_array_index(clfx_procedures(), ClfxProcedure, i).name, NULL));
  return names;
}

static gboolean has_own_translations(G_GNUC_UNUSED GimpPlugIn *plug_in,
                                     G_GNUC_UNUSED const char *name, G_GNUC_UNUSED char **domain,
                                     G_GNUC_UNUSED char **folder) {
  return FALSE;
}

/* Registered at each start, and not once by a query, labels are always in GIMP's language. */
static void init_class(void *data, G_GNUC_UNUSED void *class_data) {
  GimpPlugInClass *class = data;
  class->init_procedures = list_procedures;
  class->create_procedure = create_procedure;
  class->set_i18n = has_own_translations;
}

int main(int argc, char **argv) {
  clfx_bind_translations();
  *clfx_procedure_find(CLFX_PROCEDURE_PREFIX "chain") =
      clfx_live_chain_procedure(*clfx_procedure_find(CLFX_PROCEDURE_PREFIX "chain"));
  clfx_procedure_find(CLFX_PROCEDURE_PREFIX "select-object")->keep_live = clfx_keep_live;
  g_array_append_val(clfx_procedures(), clfx_save_preset_procedure);
  return gimp_main(g_type_register_static_simple(GIMP_TYPE_PLUG_IN, "ClfxPlugIn",
                                                 sizeof(GimpPlugInClass), init_class,
                                                 sizeof(GimpPlugIn), NULL, 0),
                   argc, argv);
}
