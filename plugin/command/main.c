/* The command line, and everything that can be answered without GIMP. */
#include "plugin/command/command.h"

#include "plugin/base/folders.h"
#include "plugin/base/i18n.h"
#include "plugin/batch/inputs.h"
#include "plugin/batch/outputs.h"
#include "plugin/recipe/preset.h"
#include "plugin/recipe/recipe-text.h"
#include "plugin/runner/policy/devices.h"

#include <locale.h>

#define DEFAULT_TIMEOUT 300

/* GOption's "filename" is text in whatever encoding the shell gave it. */
typedef struct {
  char *recipe, *preset, *output, *extension;
  GStrv files;
  int timeout;
  gboolean overwrite, quiet, verbose, devices, presets, version;
} Options;

static void clear_options(Options *options) {
  g_free(options->recipe);
  g_free(options->preset);
  g_free(options->output);
  g_free(options->extension);
  g_strfreev(options->files);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, clear_options)

static gboolean parse_options(int argc, char **argv, Options *options, GError **error) {
  const GOptionEntry entries[] = {
      {"recipe", 'r', 0, G_OPTION_ARG_FILENAME, &options->recipe,
       _("The steps to run, or @FILE to read them from a file"), _("RECIPE")},
      {"preset", 'p', 0, G_OPTION_ARG_FILENAME, &options->preset,
       _("A preset to run instead of a recipe"), _("NAME")},
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output, _("The folder for the results"),
       _("FOLDER")},
      {"extension", 'e', 0, G_OPTION_ARG_STRING, &options->extension,
       _("The results' format, such as png (default: each input's)"), _("EXTENSION")},
      {"overwrite", 'f', 0, G_OPTION_ARG_NONE, &options->overwrite,
       _("Replace results that exist, instead of skipping them"), NULL},
      {"timeout", 0, 0, G_OPTION_ARG_INT, &options->timeout,
       _("Give a file up when GIMP is silent for this long (default: 300)"), _("SECONDS")},
      {"quiet", 'q', 0, G_OPTION_ARG_NONE, &options->quiet, _("Print only what goes wrong"), NULL},
      {"verbose", 'v', 0, G_OPTION_ARG_NONE, &options->verbose,
       _("Print all of GIMP's own output too"), NULL},
      {"devices", 0, 0, G_OPTION_ARG_NONE, &options->devices, _("List the devices"), NULL},
      {"presets", 0, 0, G_OPTION_ARG_NONE, &options->presets, _("List the presets"), NULL},
      {"version", 0, 0, G_OPTION_ARG_NONE, &options->version, _("Print the version"), NULL},
      {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->files, NULL,
       _("FILE-OR-FOLDER...")},
      {0},
  };
  g_autoptr(GOptionContext) context = g_option_context_new(NULL);
  g_autofree char *filters = clfx_command_describe_filters();
  g_option_context_set_summary(context, _("Filters image files in a headless GIMP."));
  g_option_context_set_description(context, filters);
  g_option_context_add_main_entries(context, entries, NULL);
  return g_option_context_parse(context, &argc, &argv, error);
}

static int refuse(const char *message) {
  g_printerr("clfx: %s\n", message);
  return CLFX_EXIT_USAGE;
}

static void list_devices(void) {
  g_autoptr(ClfxDeviceReport) report = clfx_devices_report(NULL);
  g_autofree char *text = clfx_device_report_to_text(report);
  g_print("%s\n", g_strchomp(text));
}

static void list_presets(void) {
  g_autoptr(GPtrArray) presets = clfx_preset_list();
  for (guint i = 0; i < presets->len; i++) {
    const ClfxPreset *preset = g_ptr_array_index(presets, i);
    g_autofree char *steps =
        preset->recipe ? clfx_recipe_to_text(preset->recipe, CLFX_TEXT_LINE) : NULL;
    g_print("%s\t%s\n", preset->name, steps ? steps : preset->problem);
  }
}

static char *checked_recipe(const Options *options, GError **error) {
  g_autoptr(ClfxRecipe) recipe = options->preset ? clfx_preset_load(options->preset, error)
                                                 : clfx_recipe_parse(options->recipe, error);
  return recipe ? clfx_recipe_to_text(recipe, CLFX_TEXT_LINE) : NULL;
}

static int run_batch(const Options *options) {
  if (!options->recipe == !options->preset || !options->output || !options->files)
    return refuse(_("Give either a recipe (-r) or a preset (-p), an output folder (-o), and the "
                    "files. “clfx --help” says more."));
  if (options->timeout < 1)
    return refuse(_("The timeout must be at least one second."));
  g_autoptr(GError) error = NULL;
  g_autofree char *recipe = checked_recipe(options, &error);
  if (!recipe)
    return refuse(error->message);

  g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(g_free);
  for (char **file = options->files; *file; file++)
    clfx_batch_add_inputs(inputs, *file);
  clfx_batch_drop_repeats(inputs);
  if (!inputs->len)
    return refuse(_("The folder has no files."));

  const ClfxBatchSettings settings = {.output = options->output,
                                      .recipe = recipe,
                                      .extension = options->extension ? options->extension : "",
                                      .overwrite = options->overwrite};
  g_autoptr(GPtrArray) outputs = clfx_batch_prepare_outputs(inputs, &settings, &error);
  if (!outputs)
    return refuse(error->message);
  return clfx_command_run(&(ClfxCommand){settings, inputs, outputs, options->timeout,
                                         options->quiet, options->verbose});
}

int main(int argc, char **argv) {
  clfx_bind_translations();
  setlocale(LC_ALL, "");
  /* With no locale set, as under cron, GLib would print a question mark for every accent. */
  if (g_str_equal(setlocale(LC_CTYPE, NULL), "C"))
    setlocale(LC_CTYPE, "C.UTF-8");

  g_auto(Options) options = {.timeout = DEFAULT_TIMEOUT};
  g_autoptr(GError) error = NULL;
  if (!parse_options(argc, argv, &options, &error))
    return refuse(error->message);
  if (options.version)
    g_print("clfx %s\n", CLFX_VERSION);
  else if (options.devices)
    list_devices();
  else if (options.presets)
    list_presets();
  else
    return run_batch(&options);
  return CLFX_EXIT_SUCCESS;
}
