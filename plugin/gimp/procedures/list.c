#include "plugin/gimp/procedures/procedures.h"

#include "plugin/gimp/host/dialogs.h"
#include "plugin/gimp/pixels/apply.h"
#include "plugin/gimp/procedures/arguments.h"
#include "plugin/recipe/input-error.h"
#include "plugin/runner/policy/devices.h"

#define ARGUMENT(type, argument_name, argument_help)                                               \
  { .form = CLFX_FORM_##type, .name = (argument_name), .help = (argument_help) }
#define RECIPE_ARGUMENT                                                                            \
  ARGUMENT(TEXT, "recipe",                                                                         \
           "The steps, such as \"FILTER key=value FILTER\", 'preset name=\"NAME\"' or \"@FILE\"")

static const ClfxArgument recipe = RECIPE_ARGUMENT;
static const ClfxArgument device =
    ARGUMENT(TEXT, "device", "What computed the result: starts with opencl or cpu");
static const ClfxArgument devices = ARGUMENT(TEXT, "devices", "A line per device");

/* The batch procedure takes a prefix of the export procedure's arguments and results. */
enum { BATCH_ARGUMENTS = 5, BATCH_RESULTS = 4 };
static const ClfxArgument export_arguments[] = {
    ARGUMENT(
        TEXT, "input",
        "A folder, a file, a pattern such as \"photos/*.jpg\", or \"@FILE\" with a file per line"),
    ARGUMENT(TEXT, "output", "The folder for the results; it is made if it does not exist"),
    RECIPE_ARGUMENT,
    ARGUMENT(TEXT, "extension", "The results' format, such as \"png\"; \"\": each input's"),
    ARGUMENT(BOOLEAN, "overwrite", "Replace results that exist { FALSE (0), TRUE (1) }"),
    ARGUMENT(INTEGER, "resize", "Shrink to this longer side, before the recipe; 0: keep the size"),
    ARGUMENT(INTEGER, "quality", "Of lossy formats (1 <= quality <= 100); 0: the default"),
    ARGUMENT(BOOLEAN, "srgb", "Convert the colors to sRGB { FALSE (0), TRUE (1) }"),
    ARGUMENT(BOOLEAN, "strip",
             "Drop the metadata, but for the profile and the copyright { FALSE (0), TRUE (1) }"),
    ARGUMENT(BOOLEAN, "recursive", "Do subfolders too { FALSE (0), TRUE (1) }"),
    ARGUMENT(INTEGER, "jobs", "How many files to work on at once; 0: one for each core"),
    ARGUMENT(BOOLEAN, "dry-run", "Write nothing { FALSE (0), TRUE (1) }"),
};
static const ClfxArgument export_results[] = {
    ARGUMENT(INTEGER, "done", "How many files were written"),
    ARGUMENT(INTEGER, "failed", "How many files failed"),
    ARGUMENT(TEXT, "failures", "A line per failure: the file and the cause"),
    ARGUMENT(INTEGER, "skipped", "How many files were left because their results exist"),
    ARGUMENT(TEXT, "results", "A line per result: the file and what became of it"),
};
_Static_assert(G_N_ELEMENTS(export_arguments) <= CLFX_MAX_ARGUMENTS, "a call holds them all");

static gboolean run_devices(ClfxCall *call, G_GNUC_UNUSED GError **error) {
  if (call->mode == GIMP_RUN_INTERACTIVE)
    clfx_run_devices_dialog();
  g_autoptr(ClfxDeviceReport) report = clfx_devices_report(NULL);
  g_autofree char *text = clfx_device_report_to_text(report);
  call->results[0] = clfx_text_result(text);
  return TRUE;
}

static gboolean run_heal_selection(ClfxCall *call, GError **error) {
  g_autoptr(ClfxRecipe) heal = clfx_recipe_of_step(clfx_step_new(clfx_filter_find("heal")));
  return clfx_check_target(call->drawable, error) && clfx_call_merge(call, heal, error);
}

static const ClfxProcedure tools[] = {
    {.name = "heal-selection",
     .label = N_("Heal _Selection"),
     .blurb = N_("Make what is selected disappear"),
     .help = "plug-in-clfx-heal on its defaults, with no dialog.",
     .on_drawable = TRUE,
     .is_immediate = TRUE,
     .results = &device,
     .n_results = 1,
     .run = run_heal_selection},
    {.name = "chain",
     .label = N_("Filter C_hain"),
     .blurb = N_("Run several filters as one step"),
     .help = "Runs a recipe's steps one after another, and rounds the result only once.",
     .on_drawable = TRUE,
     .arguments = &recipe,
     .n_arguments = 1,
     .results = &device,
     .n_results = 1,
     .run = clfx_run_filter_procedure},
    {.name = "batch",
     .label = N_("B_atch"),
     .blurb = N_("Run a recipe over a folder of images"),
     .help = "Loads each file, filters it and saves it in the output folder. A result appears "
             "whole or not at all. A bad file is reported, and the rest go on.",
     .arguments = export_arguments,
     .n_arguments = BATCH_ARGUMENTS,
     .results = export_results,
     .n_results = BATCH_RESULTS,
     .run = clfx_run_batch_procedure},
    {.name = "export",
     .blurb = N_("Shrink, filter and convert a folder of images"),
     .help = "plug-in-clfx-batch with the options for export. The recipe may be empty if resize, "
             "quality, srgb or strip is given.",
     .arguments = export_arguments,
     .n_arguments = G_N_ELEMENTS(export_arguments),
     .results = export_results,
     .n_results = G_N_ELEMENTS(export_results),
     .run = clfx_run_batch_procedure},
    {.name = "devices",
     .label = N_("De_vices"),
     .blurb = N_("Choose the device that runs the filters"),
     .help = "Lists the CPU and every OpenCL device, and says why one cannot be used.",
     .results = &devices,
     .n_results = 1,
     .run = run_devices},
};

GArray *clfx_procedures(void) {
  static GArray *all;
  if (all)
    return all;
  all = g_array_new(FALSE, FALSE, sizeof(ClfxProcedure));
  for (int i = 0; i < clfx_filter_count(); i++) {
    const ClfxFilter *filter = clfx_filter_at(i);
    ClfxProcedure procedure = {.name = filter->name,
                               .blurb = filter->blurb,
                               .help = filter->help,
                               .label = filter->label,
                               .filter = filter,
                               .on_drawable = TRUE,
                               .results = &device,
                               .n_results = 1,
                               .run = clfx_run_filter_procedure};
    clfx_arguments_describe(&procedure);
    if (filter->finds_object)
      clfx_select_procedure_complete(&procedure);
    g_array_append_val(all, procedure);
  }
  return g_array_append_vals(all, tools, G_N_ELEMENTS(tools));
}

ClfxProcedure *clfx_procedure_find(const char *name) {
  ClfxProcedure *procedure = &g_array_index(clfx_procedures(), ClfxProcedure, 0);
  while (!g_str_equal(procedure->name, name + strlen(CLFX_PROCEDURE_PREFIX)))
    procedure++;
  return procedure;
}

char *clfx_procedure_menu_label(const ClfxProcedure *procedure) {
  if (procedure->is_immediate)
    return g_strdup_printf("%s (clfx)", _(procedure->label));
  /* Translators: a menu entry. "(clfx)" tells it from GIMP's own filters in the action search. */
  return procedure->label ? g_strdup_printf(_("%s (clfx)..."), _(procedure->label)) : NULL;
}

GimpPDBStatusType clfx_call_status(const ClfxCall *call, const GError *error) {
  if (!error)
    return GIMP_PDB_SUCCESS;
  if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return GIMP_PDB_CANCEL;
  /* Bad input is a calling error only in a script. From a menu it is an execution error. */
  if (g_error_matches(error, CLFX_ERROR, CLFX_ERROR_INPUT) && call->mode == GIMP_RUN_NONINTERACTIVE)
    return GIMP_PDB_CALLING_ERROR;
  return GIMP_PDB_EXECUTION_ERROR;
}
