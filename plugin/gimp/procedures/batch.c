/* The batch's two procedures: their arguments, their last values and their summary. */
#include "plugin/gimp/procedures/procedures.h"

#include "plugin/base/i18n.h"
#include "plugin/gimp/host/dialogs.h"
#include "plugin/gimp/procedures/batch-client.h"
#include "plugin/recipe/recipe-text.h"
#include "plugin/recipe/user-folder.h"

#define SETTINGS_FILE "last-batch.ini"
#define GROUP "batch"
#define FORMAT_VERSION 2 /* in 1, the recipe has the defaults of recipe format 1 */
#define LINES_SHOWN 10

static char *stored_string(GKeyFile *file, const char *key) {
  char *text = g_key_file_get_string(file, GROUP, key, NULL);
  return text ? text : g_strdup("");
}

/* Overwriting and a dry run are never remembered: they have to be asked for each time. */
static ClfxBatchSettings recall(void) {
  g_autoptr(GKeyFile) file = clfx_user_keys_load(SETTINGS_FILE);
  const int version = g_key_file_get_integer(file, GROUP, "version", NULL);
  if (version < 1 || version > FORMAT_VERSION)
    g_key_file_remove_group(file, GROUP, NULL);
  g_autofree char *recipe = stored_string(file, "recipe");
  return (ClfxBatchSettings){
      .input = stored_string(file, "input"),
      .output = stored_string(file, "output"),
      .recipe =
          version == 1 ? clfx_recipe_text_of_format_1(recipe, clfx_recipe_parse) : g_strdup(recipe),
      .extension = stored_string(file, "extension"),
      .resize = g_key_file_get_integer(file, GROUP, "resize", NULL),
      .quality = g_key_file_get_integer(file, GROUP, "quality", NULL),
      .srgb = g_key_file_get_boolean(file, GROUP, "srgb", NULL),
      .strip = g_key_file_get_boolean(file, GROUP, "strip", NULL),
      .recursive = g_key_file_get_boolean(file, GROUP, "recursive", NULL),
      .jobs = g_key_file_get_integer(file, GROUP, "jobs", NULL),
  };
}

static void remember(const ClfxBatchSettings *settings) {
  g_autoptr(GKeyFile) file = g_key_file_new();
  g_key_file_set_integer(file, GROUP, "version", FORMAT_VERSION);
  g_key_file_set_string(file, GROUP, "input", settings->input);
  g_key_file_set_string(file, GROUP, "output", settings->output);
  g_key_file_set_string(file, GROUP, "recipe", settings->recipe);
  g_key_file_set_string(file, GROUP, "extension", settings->extension);
  g_key_file_set_integer(file, GROUP, "resize", settings->resize);
  g_key_file_set_integer(file, GROUP, "quality", settings->quality);
  g_key_file_set_boolean(file, GROUP, "srgb", settings->srgb);
  g_key_file_set_boolean(file, GROUP, "strip", settings->strip);
  g_key_file_set_boolean(file, GROUP, "recursive", settings->recursive);
  g_key_file_set_integer(file, GROUP, "jobs", settings->jobs);
  clfx_user_keys_save(SETTINGS_FILE, file, NULL); /* a full disk must not stop the job */
}

/* Those that plug-in-clfx-batch lacks are 0. */
static ClfxBatchSettings read_arguments(const ClfxDatum *given) {
  return (ClfxBatchSettings){
      .input = g_strdup(given[0].text),
      .output = g_strdup(given[1].text),
      .recipe = g_strdup(given[2].text),
      .extension = g_strdup(given[3].text),
      .overwrite = given[4].number != 0,
      .resize = (int)given[5].number,
      .quality = (int)given[6].number,
      .srgb = given[7].number != 0,
      .strip = given[8].number != 0,
      .recursive = given[9].number != 0,
      .jobs = (int)given[10].number,
      .dry_run = given[11].number != 0,
  };
}

static gboolean choose_settings(const ClfxCall *call, ClfxBatchSettings *settings, GError **error) {
  *settings = call->mode == GIMP_RUN_NONINTERACTIVE ? read_arguments(call->arguments) : recall();
  if (call->mode == GIMP_RUN_INTERACTIVE) {
    if (!clfx_batch_check_command(error))
      return FALSE;
    if (!clfx_run_batch_dialog(settings))
      return clfx_call_cancel(error);
    remember(settings);
  }
  return TRUE;
}

static void append_some(GString *text, const GPtrArray *lines) {
  for (guint i = 0; i < lines->len && i <= LINES_SHOWN; i++)
    g_string_append_printf(text, "%s%s", text->len ? "\n\n" : "",
                           i < LINES_SHOWN ? (const char *)lines->pdata[i] : "…");
}

/* A script gets its failures as a result, and only the warnings as a message. */
static void show_summary(const ClfxCall *call, gboolean dry_run, const ClfxBatchReport *report) {
  g_autoptr(GString) text = g_string_new(NULL);
  if (call->mode != GIMP_RUN_NONINTERACTIVE) {
    g_string_printf(text,
                    dry_run ? _("Nothing was written. To do: %d. To skip: %d. Cannot be done: %d.")
                            : _("Done: %d. Skipped because the result exists: %d. Failed: %d."),
                    report->done, report->skipped, report->failed);
    append_some(text, report->failures);
    if (dry_run)
      append_some(text, report->results);
  }
  append_some(text, report->warnings);
  if (text->len)
    gimp_message(text->str);
}

static ClfxDatum as_lines(const GPtrArray *lines) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (guint i = 0; i < lines->len; i++)
    g_string_append_printf(text, "%s%s", i ? "\n" : "", (const char *)lines->pdata[i]);
  return clfx_text_result(text->str);
}

gboolean clfx_run_batch_procedure(ClfxCall *call, GError **error) {
  g_auto(ClfxBatchSettings) settings = {0};
  g_auto(ClfxBatchReport) report = {0};
  if (!choose_settings(call, &settings, error) || !clfx_batch_run(&settings, &report, error))
    return FALSE;
  show_summary(call, settings.dry_run, &report);
  call->results[0].number = report.done;
  call->results[1].number = report.failed;
  call->results[2] = as_lines(report.failures);
  call->results[3].number = report.skipped;
  call->results[4] = as_lines(report.results);
  return TRUE;
}
