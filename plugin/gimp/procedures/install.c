#include "plugin/gimp/procedures/procedures.h"

#include "kernels/api/filter.h"
#include "plugin/base/i18n.h"
#include "plugin/gimp/procedures/arguments.h"

#define MENU "<Image>/Filters/OpenCL"
#define RUN_MODE_ARGUMENT                                                                          \
  {                                                                                                \
    GIMP_PDB_INT32, "run-mode",                                                                    \
        "The run mode { RUN-INTERACTIVE (0), RUN-NONINTERACTIVE (1), RUN-WITH-LAST-VALS (2) }"     \
  }
#define RECIPE_ARGUMENT                                                                            \
  {                                                                                                \
    GIMP_PDB_STRING, "recipe",                                                                     \
        "The steps, such as \"FILTER key=value FILTER\", 'preset name=\"NAME\"' or \"@FILE\""      \
  }

typedef struct {
  const char *name, *blurb, *help;
  const char *label;       /* NULL: it is in no menu */
  const char *group;       /* the label of a submenu, or NULL */
  const char *image_types; /* NULL: needs no image */
  const GimpParamDef *arguments, *results;
  int n_arguments, n_results;
} Procedure;

static void install(Procedure procedure) {
  g_autofree char *name = g_strconcat(CLFX_PROCEDURE_PREFIX, procedure.name, NULL);
  /* Translators: a menu entry. "(clfx)" tells it from GIMP's own filters in the action search. */
  g_autofree char *label =
      procedure.label ? g_strdup_printf(_("%s (clfx)..."), _(procedure.label)) : NULL;
  gimp_install_procedure(name, _(procedure.blurb), procedure.help, "The clfx authors",
                         "GPL-3.0-or-later", "2026", label, procedure.image_types, GIMP_PLUGIN,
                         procedure.n_arguments, procedure.n_results, procedure.arguments,
                         procedure.results);
  /* GIMP puts the submenus first, and a line between them and the menu's own entries. */
  g_autofree char *menu = g_strjoin("/", MENU, procedure.group ? _(procedure.group) : NULL, NULL);
  if (label)
    gimp_plugin_menu_register(name, menu);
}

/* `procedure` gives only the arguments that follow the drawable. */
static void install_on_drawable(Procedure procedure) {
  static const GimpParamDef device = {GIMP_PDB_STRING, "device",
                                      "What computed the result: starts with opencl or cpu"};
  GimpParamDef arguments[CLFX_FIRST_SETTING + CLFX_MAX_PARAMS] = {
      RUN_MODE_ARGUMENT,
      {GIMP_PDB_IMAGE, "image", "The image"},
      {GIMP_PDB_DRAWABLE, "drawable", "The layer, mask or channel to filter"},
  };
  for (int i = 0; i < procedure.n_arguments; i++)
    arguments[CLFX_FIRST_SETTING + i] = procedure.arguments[i];
  procedure.arguments = arguments;
  procedure.n_arguments += CLFX_FIRST_SETTING;
  procedure.results = &device;
  procedure.n_results = 1;
  procedure.image_types = "*"; /* an indexed image gets advice, not a greyed entry */
  install(procedure);
}

static void install_filter(const ClfxFilter *filter) {
  GimpParamDef arguments[CLFX_MAX_PARAMS];
  int count = 0;
  for (int i = 0; i < filter->n_params; i++) {
    const ClfxParam *param = &filter->params[i];
    if (!param->recipe_only)
      arguments[count++] = (GimpParamDef){clfx_argument_type(param), (char *)param->name,
                                          clfx_argument_describe(param)};
  }
  install_on_drawable((Procedure){.name = filter->name,
                                  .label = filter->label,
                                  .group = clfx_group_label(filter->group),
                                  .blurb = filter->blurb,
                                  .help = filter->help,
                                  .arguments = arguments,
                                  .n_arguments = count});
  for (int i = 0; i < count; i++)
    g_free(arguments[i].description);
}

static void install_chain(void) {
  static const GimpParamDef recipe = RECIPE_ARGUMENT;
  install_on_drawable((Procedure){
      .name = "chain",
      .label = N_("Filter C_hain"),
      .blurb = N_("Run several filters as one step"),
      .help = "Runs a recipe's steps one after another, and rounds the result only once.",
      .arguments = &recipe,
      .n_arguments = 1,
  });
}

/* The batch procedure takes a prefix of the export procedure's arguments and results. */
static void install_batch_and_export(void) {
  enum { BATCH_RESULTS = 4 };
  static const GimpParamDef arguments[] = {
      RUN_MODE_ARGUMENT,
      {GIMP_PDB_STRING, "input",
       "A folder, a file, a pattern such as \"photos/*.jpg\", or \"@FILE\" with a file per line"},
      {GIMP_PDB_STRING, "output", "The folder for the results; it is made if it does not exist"},
      RECIPE_ARGUMENT,
      {GIMP_PDB_STRING, "extension", "The results' format, such as \"png\"; \"\": each input's"},
      {GIMP_PDB_INT32, "overwrite", "Replace results that exist { FALSE (0), TRUE (1) }"},
      {GIMP_PDB_INT32, "resize", "Shrink to this longer side, before the recipe; 0: keep the size"},
      {GIMP_PDB_INT32, "quality", "Of lossy formats (1 <= quality <= 100); 0: the default"},
      {GIMP_PDB_INT32, "srgb", "Convert the colors to sRGB { FALSE (0), TRUE (1) }"},
      {GIMP_PDB_INT32, "strip",
       "Drop the metadata, but for the profile and the copyright { FALSE (0), TRUE (1) }"},
      {GIMP_PDB_INT32, "recursive", "Do subfolders too { FALSE (0), TRUE (1) }"},
      {GIMP_PDB_INT32, "jobs", "How many files to work on at once; 0: one for each core"},
      {GIMP_PDB_INT32, "dry-run", "Write nothing { FALSE (0), TRUE (1) }"},
  };
  static const GimpParamDef results[] = {
      {GIMP_PDB_INT32, "done", "How many files were written"},
      {GIMP_PDB_INT32, "failed", "How many files failed"},
      {GIMP_PDB_STRING, "failures", "A line per failure: the file and the cause"},
      {GIMP_PDB_INT32, "skipped", "How many files were left because their results exist"},
      {GIMP_PDB_STRING, "results", "A line per result: the file and what became of it"},
  };
  _Static_assert(G_N_ELEMENTS(arguments) == CLFX_EXPORT_ARGUMENTS, "batch.c reads so many");
  install((Procedure){
      .name = "batch",
      .label = N_("B_atch"),
      .blurb = N_("Run a recipe over a folder of images"),
      .help = "Loads each file, filters it and saves it in the output folder. A result appears "
              "whole or not at all. A bad file is reported, and the rest go on.",
      .arguments = arguments,
      .n_arguments = CLFX_BATCH_ARGUMENTS,
      .results = results,
      .n_results = BATCH_RESULTS,
  });
  install((Procedure){
      .name = "export",
      .blurb = N_("Shrink, filter and convert a folder of images"),
      .help = "plug-in-clfx-batch with the options for export. The recipe may be empty if resize, "
              "quality, srgb or strip is given.",
      .arguments = arguments,
      .n_arguments = CLFX_EXPORT_ARGUMENTS,
      .results = results,
      .n_results = G_N_ELEMENTS(results),
  });
}

static void install_devices(void) {
  static const GimpParamDef run_mode = RUN_MODE_ARGUMENT;
  static const GimpParamDef devices = {GIMP_PDB_STRING, "devices", "A line per device"};
  install((Procedure){
      .name = "devices",
      .label = N_("De_vices"),
      .blurb = N_("Choose the device that runs the filters"),
      .help = "Lists the CPU and every OpenCL device, and says why one cannot be used.",
      .arguments = &run_mode,
      .n_arguments = 1,
      .results = &devices,
      .n_results = 1,
  });
}

void clfx_procedures_install(void) {
  for (int i = 0; i < clfx_filter_count(); i++)
    install_filter(clfx_filter_at(i));
  install_chain();
  install_batch_and_export();
  install_devices();
}
