/* The GIMP 2.10 plug-in. */
#include "plugin/base/folders.h"
#include "plugin/gimp/procedures/procedures.h"
#include "plugin/recipe/input-error.h"

static const GimpParamDef leading[] = {
    {GIMP_PDB_INT32, "run-mode",
     "The run mode { RUN-INTERACTIVE (0), RUN-NONINTERACTIVE (1), RUN-WITH-LAST-VALS (2) }"},
    {GIMP_PDB_IMAGE, "image", "The image"},
    {GIMP_PDB_DRAWABLE, "drawable", "The layer, mask or channel to filter"},
};

static const GimpPDBArgType types[] = {
    [CLFX_FORM_REAL] = GIMP_PDB_FLOAT,        [CLFX_FORM_INTEGER] = GIMP_PDB_INT32,
    [CLFX_FORM_BOOLEAN] = GIMP_PDB_INT32,     [CLFX_FORM_CHOICE] = GIMP_PDB_INT32,
    [CLFX_FORM_COLOR] = GIMP_PDB_COLOR,       [CLFX_FORM_TEXT] = GIMP_PDB_STRING,
    [CLFX_FORM_DRAWABLE] = GIMP_PDB_DRAWABLE,
};

static int count_leading(const ClfxProcedure *procedure) {
  return procedure->on_drawable ? G_N_ELEMENTS(leading) : 1;
}

static void define(GimpParamDef *to, const ClfxArgument *from, int count) {
  for (int i = 0; i < count; i++)
    to[i] = (GimpParamDef){types[from[i].form], (char *)from[i].name, (char *)from[i].help};
}

static void install(const ClfxProcedure *procedure) {
  GimpParamDef arguments[G_N_ELEMENTS(leading) + CLFX_MAX_ARGUMENTS], results[CLFX_MAX_RESULTS];
  const int first = count_leading(procedure);
  memcpy(arguments, leading, sizeof leading);
  define(arguments + first, procedure->arguments, procedure->n_arguments);
  define(results, procedure->results, procedure->n_results);
  g_autofree char *name = g_strconcat(CLFX_PROCEDURE_PREFIX, procedure->name, NULL);
  g_autofree char *label = clfx_procedure_menu_label(procedure);
  /* An indexed image gets advice, and not a greyed entry. */
  gimp_install_procedure(name, _(procedure->blurb), procedure->help, CLFX_AUTHORS, label,
                         procedure->on_drawable ? "*" : NULL, GIMP_PLUGIN,
                         first + procedure->n_arguments, procedure->n_results, arguments, results);
  /* GIMP puts the submenus first, and a line between them and the menu's own entries. */
  const ClfxFilter *filter = procedure->filter;
  g_autofree char *menu =
      g_strjoin("/", CLFX_MENU, filter ? _(clfx_group_label(filter->group)) : NULL, NULL);
  if (label)
    gimp_plugin_menu_register(name, menu);
  if (filter && filter->finds_object)
    gimp_plugin_menu_register(name, CLFX_SELECT_MENU);
}

static void install_all(void) {
  for (guint i = 0; i < clfx_procedures()->len; i++)
    install(&g_array_index(clfx_procedures(), ClfxProcedure, i));
}

static ClfxDatum datum_of(const GimpParam *argument) {
  const GimpParamData *data = &argument->data;
  switch (argument->type) {
  case GIMP_PDB_FLOAT:
    return (ClfxDatum){.number = data->d_float};
  case GIMP_PDB_COLOR:
    return (ClfxDatum){.color = {data->d_color.r, data->d_color.g, data->d_color.b}};
  case GIMP_PDB_STRING:
    return (ClfxDatum){.text = data->d_string ? data->d_string : ""};
  default:
    return (ClfxDatum){.number = data->d_int32};
  }
}

/* GIMP checks the types of the arguments that it is given, but not how many there are. */
static gboolean require(int needed, int given, GError **error) {
  return given >= needed ||
         clfx_refuse(error, _("Too few arguments: the procedure needs %d, and was given %d."),
                     needed, given);
}

static gboolean read_call(ClfxCall *call, const GimpParam *arguments, int count, GError **error) {
  const ClfxProcedure *procedure = call->procedure;
  const int first = count_leading(procedure);
  if (!require(1, count, error))
    return FALSE;
  const int mode = arguments[0].data.d_int32;
  if (mode < GIMP_RUN_INTERACTIVE || mode > GIMP_RUN_WITH_LAST_VALS)
    return clfx_refuse(error, _("The run mode must be 0, 1 or 2, not %d."), mode);
  call->mode = (GimpRunMode)mode;
  const int settings = mode == GIMP_RUN_NONINTERACTIVE ? procedure->n_arguments : 0;
  if (!require(first, count, error) || !require(first + settings, count, error))
    return FALSE;
  for (int i = 0; i < settings; i++)
    call->arguments[i] = datum_of(&arguments[first + i]);
  if (!procedure->on_drawable)
    return TRUE;
  call->drawable = arguments[2].data.d_drawable;
  return gimp_image_is_valid(arguments[1].data.d_image) ||
         clfx_refuse(error, _("There is no image with the ID %d."), arguments[1].data.d_image);
}

static GimpParam result_of(ClfxDatum datum) {
  return datum.text ? (GimpParam){GIMP_PDB_STRING, {.d_string = (char *)datum.text}}
                    : (GimpParam){GIMP_PDB_INT32, {.d_int32 = (gint32)datum.number}};
}

static void run(const char *name, int n_arguments, const GimpParam *arguments, int *n_results,
                GimpParam **results) {
  gimp_plugin_enable_precision();
  gimp_plugin_set_pdb_error_handler(GIMP_PDB_ERROR_HANDLER_PLUGIN);
  ClfxCall call = {.procedure = clfx_procedure_find(name), .mode = GIMP_RUN_NONINTERACTIVE};
  g_autoptr(GError) error = NULL;
  const gboolean done =
      read_call(&call, arguments, n_arguments, &error) && call.procedure->run(&call, &error);

  static GimpParam answer[1 + CLFX_MAX_RESULTS];
  answer[0] = (GimpParam){GIMP_PDB_STATUS, {.d_status = clfx_call_status(&call, error)}};
  *results = answer;
  *n_results = 1;
  for (int i = 0; done && i < call.procedure->n_results; i++)
    answer[(*n_results)++] = result_of(call.results[i]);
  if (!done && answer[0].data.d_status != GIMP_PDB_CANCEL)
    answer[(*n_results)++] = result_of(clfx_text_result(error->message));
}

int main(int argc, char **argv) {
  clfx_bind_translations();

  /* Menu labels are composed from the declarations, so GIMP could not look them up in a catalogue.
   * Registered at each start, and not once by a query, they are always in GIMP's language. */
  static const GimpPlugInInfo plug_in = {.init_proc = install_all, .run_proc = run};
  return gimp_main(&plug_in, argc, argv);
}
