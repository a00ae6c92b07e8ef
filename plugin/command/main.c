/* The command line, and the plug-in's requests. */
#include "kernels/model/model.h"
#include "plugin/base/folders.h"
#include "plugin/base/system/process.h"
#include "plugin/batch/formats.h"
#include "plugin/batch/inputs.h"
#include "plugin/command/batch.h"
#include "plugin/command/get-model.h"
#include "plugin/command/plan.h"
#include "plugin/recipe/input-error.h"
#include "plugin/recipe/outlines.h"
#include "plugin/recipe/preset.h"
#include "plugin/recipe/recipe-text.h"
#include "plugin/runner/policy/check.h"
#include "plugin/runner/policy/devices.h"

#include <locale.h>
#include <string.h>

#define DEFAULT_TIMEOUT 300
#define NOT_GIVEN G_MININT

/* GOption's "filename" is text in whatever encoding the shell gave it. */
typedef struct {
  ClfxBatch batch;
  char *to;
  GStrv files;
  gboolean devices, check, presets, get_model, version;
} Options;

static char *describe_filters(void) {
  GString *text = g_string_new(_("A recipe is one or more filters, each followed by the settings "
                                 "that differ\nfrom these defaults:"));
  g_string_append_c(text, '\n');
  for (int i = 0; i < clfx_filter_count(); i++) {
    const ClfxFilter *filter = clfx_filter_at(i);
    g_string_append_printf(text, "\n  %s: %s\n", filter->name, _(filter->blurb));
    for (const ClfxParam *param = filter->params; param < filter->params + filter->n_params;
         param++) {
      g_autofree char *setting = g_strconcat(param->name, "=", param->initial, NULL);
      g_autofree char *values = clfx_param_describe(param);
      g_string_append_printf(text, "      %-24s %s\n", setting, values);
    }
  }
  return g_string_free(text, FALSE);
}

static ClfxBatch new_batch(void) {
  return (ClfxBatch){.recipe = clfx_recipe_new(),
                     .guides = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
                     .timeout = DEFAULT_TIMEOUT};
}

static void clear_batch(ClfxBatch *batch) {
  clfx_batch_settings_clear(&batch->settings);
  g_free(batch->preferences.plug_in_path);
  clfx_recipe_free(batch->recipe);
  g_ptr_array_unref(batch->guides);
  g_clear_pointer(&batch->items, g_ptr_array_unref);
  g_free(batch->key);
}

static void clear_options(Options *options) {
  clear_batch(&options->batch);
  g_free(options->to);
  g_strfreev(options->files);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClfxBatch, clear_batch)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, clear_options)

/* Takes `more`, which is NULL after an error. */
static gboolean append_steps(ClfxRecipe *recipe, ClfxRecipe *more, GError **error) {
  if (!more)
    return FALSE;
  while (more->steps->len)
    g_ptr_array_add(recipe->steps, g_ptr_array_steal_index(more->steps, 0));
  clfx_recipe_free(more);
  return recipe->steps->len <= CLFX_MAX_STEPS ||
         clfx_refuse(error, _("The recipe has more than the limit of %d steps."), CLFX_MAX_STEPS);
}

static gboolean on_recipe(G_GNUC_UNUSED const char *option, const char *text, void *data,
                          GError **error) {
  return append_steps(((Options *)data)->batch.recipe, clfx_recipe_parse(text, error), error);
}

static gboolean on_preset(G_GNUC_UNUSED const char *option, const char *name, void *data,
                          GError **error) {
  return append_steps(((Options *)data)->batch.recipe, clfx_preset_load(name, error), error);
}

static const GOptionEntry *find_option(const GOptionEntry *entries, char letter, const char *name) {
  for (const GOptionEntry *entry = entries; entry->long_name; entry++)
    if (name ? g_str_equal(entry->long_name, name) : entry->short_name == letter)
      return entry;
  return NULL;
}

/* GOption takes no value that is joined to its letter, so "-qj1" becomes "-qj" and "1". */
static GStrv split_joined_values(char **arguments, const GOptionEntry *entries) {
  g_autoptr(GStrvBuilder) split = g_strv_builder_new();
  gboolean is_value = TRUE, only_files = FALSE; /* the program's name is no option either */
  for (char **at = arguments; *at; at++) {
    const char *word = *at, *rest = "";
    const GOptionEntry *option = NULL;
    only_files |= !is_value && g_str_equal(word, "--");
    if (!is_value && !only_files && g_str_has_prefix(word, "--"))
      option = find_option(entries, 0, word + 2);
    else if (!is_value && !only_files && word[0] == '-')
      for (rest = word + 1; *rest && (option = find_option(entries, *rest++, NULL)) &&
                            option->arg == G_OPTION_ARG_NONE;)
        continue;
    is_value = option && option->arg != G_OPTION_ARG_NONE;
    const gboolean is_joined = is_value && *rest;
    g_autofree char *head = g_strndup(word, strlen(word) - (is_joined ? strlen(rest) : 0));
    g_strv_builder_add_many(split, head, is_joined ? rest : NULL, NULL);
    is_value = is_value && !is_joined;
  }
  return g_strv_builder_end(split);
}

static gboolean parse_options(char **argv, Options *options, GError **error) {
  ClfxBatch *batch = &options->batch;
  ClfxBatchSettings *settings = &batch->settings;
  const GOptionEntry entries[] = {
      {"recipe", 'r', G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, on_recipe,
       _("The steps to run, or @FILE to read them from a file"), _("RECIPE")},
      {"preset", 'p', G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, on_preset,
       _("A preset to run; several presets and recipes run in order"), _("NAME")},
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &settings->output, _("The folder for the results"),
       _("FOLDER")},
      {"to", 0, 0, G_OPTION_ARG_FILENAME, &options->to, _("The file for the result of one input"),
       _("FILE")},
      {"extension", 'e', 0, G_OPTION_ARG_STRING, &settings->extension,
       _("The results' format, such as png (default: each input's)"), _("EXTENSION")},
      {"resize", 0, 0, G_OPTION_ARG_INT, &settings->resize,
       _("Shrink to this longer side, before the recipe"), _("PIXELS")},
      {"quality", 0, 0, G_OPTION_ARG_INT, &settings->quality,
       _("The quality of JPEG, WebP, AVIF and HEIC results"), "1..100"},
      {"srgb", 0, 0, G_OPTION_ARG_NONE, &settings->srgb, _("Convert the colors to sRGB"), NULL},
      {"strip", 0, 0, G_OPTION_ARG_NONE, &settings->strip,
       _("Drop the metadata, but for the color profile and the copyright"), NULL},
      {"recursive", 0, 0, G_OPTION_ARG_NONE, &settings->recursive,
       _("Do subfolders too, and mirror them in the output folder"), NULL},
      {"overwrite", 'f', 0, G_OPTION_ARG_NONE, &settings->overwrite,
       _("Replace results that exist, instead of skipping them"), NULL},
      {"jobs", 'j', 0, G_OPTION_ARG_INT, &settings->jobs,
       _("Work on this many files at once (default: one for each core)"), "N"},
      {"dry-run", 'n', 0, G_OPTION_ARG_NONE, &settings->dry_run,
       _("Say what would be written, and write nothing"), NULL},
      {"timeout", 0, 0, G_OPTION_ARG_INT, &batch->timeout,
       _("Give a file up when it makes no progress for this long (default: 300)"), _("SECONDS")},
      {"quiet", 'q', 0, G_OPTION_ARG_NONE, &batch->quiet, _("Print only what goes wrong"), NULL},
      {"verbose", 'v', 0, G_OPTION_ARG_NONE, &batch->verbose,
       _("Print all that the codecs and GIMP say too"), NULL},
      {"devices", 0, 0, G_OPTION_ARG_NONE, &options->devices, _("List the devices"), NULL},
      {"check", 0, 0, G_OPTION_ARG_NONE, &options->check,
       _("Try every filter on every device, and print a report"), NULL},
      {"presets", 0, 0, G_OPTION_ARG_NONE, &options->presets, _("List the presets"), NULL},
      {"get-model", 0, 0, G_OPTION_ARG_NONE, &options->get_model,
       _("Download the model of select-object, or copy it from the folder that is given"), NULL},
      {"version", 0, 0, G_OPTION_ARG_NONE, &options->version, _("Print the version"), NULL},
      {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->files, NULL,
       _("FILE-OR-FOLDER...")},
      {0},
  };
  g_autoptr(GOptionContext) context = g_option_context_new(NULL);
  g_autofree char *filters = describe_filters();
  g_option_context_set_summary(context, _("Filters, shrinks and converts image files."));
  g_option_context_set_description(context, filters);
  g_option_context_set_main_group(context, g_option_group_new(NULL, NULL, NULL, options, NULL));
  g_option_context_add_main_entries(context, entries, NULL);
  g_auto(GStrv) arguments = split_joined_values(argv, entries);
  return g_option_context_parse_strv(context, &arguments, error);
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

static void print_line(G_GNUC_UNUSED void *data, const char *line) {
  g_print("%s\n", line);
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

static int get_model(const Options *options) {
  g_autoptr(GError) error = NULL;
  if (options->files && options->files[1])
    return refuse(_("--get-model takes one folder at most."));
  if (clfx_get_model(options->files ? *options->files : NULL, options->batch.quiet, &error))
    return CLFX_EXIT_SUCCESS;
  refuse(error->message);
  return CLFX_EXIT_FAILURE;
}

/* Turns a number that was not given into 0. */
static gboolean check_number(const char *name, int *number, int not_given, int most,
                             GError **error) {
  if (*number != not_given && (*number < 1 || *number > most))
    return clfx_refuse(error, _("“%s” must be from 1 to %d, not %d."), name, most, *number);
  *number = MAX(*number, 0);
  return TRUE;
}

static gboolean check_numbers(ClfxBatchSettings *settings, int not_given, GError **error) {
  return check_number("resize", &settings->resize, not_given, CLFX_MAX_SIDE, error) &&
         check_number("quality", &settings->quality, not_given, 100, error) &&
         check_number("jobs", &settings->jobs, not_given, CLFX_MAX_JOBS, error);
}

/* Before any file is read, and once for all of them. */
static gboolean check_model(const ClfxRecipe *recipe, GError **error) {
  return clfx_recipe_needs_network(recipe) < 0 || clfx_model_is_there(error);
}

static gboolean check_options(Options *options, GError **error) {
  ClfxBatch *batch = &options->batch;
  ClfxBatchSettings *settings = &batch->settings;
  if (!check_numbers(settings, NOT_GIVEN, error))
    return FALSE;
  if (!(batch->recipe->steps->len || clfx_batch_settings_export(settings)) ||
      !(settings->output || options->to) || !options->files)
    return clfx_refuse(error, _("Give a recipe (-r), a preset (-p) or an option such as --resize; "
                                "an output folder (-o); and the files. “clfx --help” says more."));
  if (options->to && (settings->output || settings->extension))
    return clfx_refuse(error, _("--to names the folder and the format, so leave out -o and -e."));
  if (batch->timeout < 1)
    return clfx_refuse(error, _("The timeout must be at least one second."));
  return check_model(batch->recipe, error);
}

static int run_from_shell(Options *options) {
  ClfxBatch *batch = &options->batch;
  ClfxBatchSettings *settings = &batch->settings;
  g_autoptr(GError) error = NULL;
  if (!check_options(options, &error))
    return refuse(error->message);
  batch->to = options->to;
  settings->output = settings->output ? settings->output : g_strdup("");
  settings->extension = settings->extension ? settings->extension : g_strdup("");
  if (clfx_file_format_find(settings->output) && !g_str_has_suffix(settings->output, "/") &&
      !g_file_test(settings->output, G_FILE_TEST_IS_DIR))
    g_printerr("clfx: %s\n", _("-o names a folder. To write one input to a file, use --to."));
  g_autoptr(GPtrArray) inputs = clfx_batch_expand_arguments(settings, options->files, &error);
  return inputs && clfx_plan_batch(batch, inputs, &error) ? (int)clfx_worker_pool_run(batch)
                                                          : refuse(error->message);
}

static gboolean receive_request(ClfxBatch *batch) {
  for (;;) {
    g_auto(ClfxBatchMessage) message = {0};
    if (!clfx_batch_receive(batch->plug_in, &message))
      return FALSE;
    if (message.kind == CLFX_BATCH_REQUEST) {
      clfx_batch_read_request(&message, &batch->settings, &batch->preferences);
      return TRUE;
    }
    g_ptr_array_add(batch->guides, g_variant_get_data_as_bytes(message.body));
  }
}

static gboolean plan_request(ClfxBatch *batch, GError **error) {
  ClfxBatchSettings *settings = &batch->settings;
  if (!check_numbers(settings, 0, error) ||
      !append_steps(batch->recipe, clfx_batch_settings_recipe(settings, error), error) ||
      !check_model(batch->recipe, error))
    return FALSE;
  g_autoptr(GPtrArray) inputs = clfx_batch_find_inputs(settings, NULL, error);
  return inputs && clfx_plan_batch(batch, inputs, error);
}

static int run_for_plug_in(void) {
  g_auto(ClfxBatch) batch = new_batch();
  g_autoptr(GError) error = NULL;
  batch.plug_in = clfx_process_parent();
  if (!receive_request(&batch))
    return CLFX_EXIT_USAGE;
  if (plan_request(&batch, &error))
    return (int)clfx_worker_pool_run(&batch);
  clfx_batch_send(batch.plug_in, CLFX_BATCH_REFUSED, 0, error->message);
  return CLFX_EXIT_USAGE;
}

int main(int argc, char **argv) {
  clfx_bind_translations();
  setlocale(LC_ALL, "");
  /* With no locale set, as under cron, GLib would print a question mark for every accent. */
  if (g_str_equal(setlocale(LC_CTYPE, NULL), "C"))
    setlocale(LC_CTYPE, "C.UTF-8");
  setlocale(LC_NUMERIC, "C"); /* codecs read and write numbers in their headers */
  if (argc == 2 && g_str_equal(argv[1], CLFX_FOR_PLUG_IN))
    return run_for_plug_in();

  g_auto(Options) options = {.batch = new_batch()};
  options.batch.settings =
      (ClfxBatchSettings){.resize = NOT_GIVEN, .quality = NOT_GIVEN, .jobs = NOT_GIVEN};
  g_autoptr(GError) error = NULL;
  if (!parse_options(argv, &options, &error))
    return refuse(error->message);
  if (options.get_model)
    return get_model(&options);
  if (options.check)
    return clfx_check_devices(print_line, NULL, NULL) ? CLFX_EXIT_SUCCESS : CLFX_EXIT_FAILURE;
  if (options.version)
    g_print("clfx %s\n", CLFX_VERSION);
  else if (options.devices)
    list_devices();
  else if (options.presets)
    list_presets();
  else
    return run_from_shell(&options);
  return CLFX_EXIT_SUCCESS;
}
