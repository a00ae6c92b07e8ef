/* The batch's procedure: its arguments, its last values and its summary. */
#include "plugin/gimp/procedures.h"

#include "plugin/base/i18n.h"
#include "plugin/gimp/batch.h"
#include "plugin/gimp/host/dialogs.h"
#include "plugin/recipe/user-folder.h"

#include <string.h>

#define SETTINGS_FILE "last-batch.ini"
#define GROUP "batch"
#define FORMAT_VERSION 1
#define FAILURES_SHOWN 10

static void clear_settings(ClfxBatchSettings *settings) {
  g_free(settings->input);
  g_free(settings->output);
  g_free(settings->recipe);
  g_free(settings->extension);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClfxBatchSettings, clear_settings)

static char *stored_string(GKeyFile *file, const char *key) {
  const gboolean readable = g_key_file_get_integer(file, GROUP, "version", NULL) == FORMAT_VERSION;
  char *text = readable ? g_key_file_get_string(file, GROUP, key, NULL) : NULL;
  return text ? text : g_strdup("");
}

/* Overwriting is never remembered: it has to be asked for each time. */
static ClfxBatchSettings recall(void) {
  g_autoptr(GKeyFile) file = clfx_user_keys_load(SETTINGS_FILE);
  return (ClfxBatchSettings){stored_string(file, "input"), stored_string(file, "output"),
                             stored_string(file, "recipe"), stored_string(file, "extension"),
                             FALSE};
}

static void remember(const ClfxBatchSettings *settings) {
  g_autoptr(GKeyFile) file = g_key_file_new();
  g_key_file_set_integer(file, GROUP, "version", FORMAT_VERSION);
  g_key_file_set_string(file, GROUP, "input", settings->input);
  g_key_file_set_string(file, GROUP, "output", settings->output);
  g_key_file_set_string(file, GROUP, "recipe", settings->recipe);
  g_key_file_set_string(file, GROUP, "extension", settings->extension);
  clfx_user_keys_save(SETTINGS_FILE, file, NULL); /* a full disk must not stop the job */
}

static gboolean choose_settings(const ClfxCall *call, ClfxBatchSettings *settings, GError **error) {
  if (call->mode == GIMP_RUN_NONINTERACTIVE) {
    if (!clfx_call_require(call, 6, error))
      return FALSE;
    *settings = (ClfxBatchSettings){
        .input = g_strdup(clfx_call_string(call, 1)),
        .output = g_strdup(clfx_call_string(call, 2)),
        .recipe = g_strdup(clfx_call_string(call, 3)),
        .extension = g_strdup(clfx_call_string(call, 4)),
        .overwrite = call->arguments[5].data.d_int32 != 0,
    };
    return TRUE;
  }
  *settings = recall();
  if (call->mode == GIMP_RUN_INTERACTIVE) {
    if (!clfx_run_batch_dialog(settings))
      return clfx_call_cancel(error);
    remember(settings);
  }
  return TRUE;
}

static void show_summary(const ClfxBatchReport *report) {
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_printf(text, _("Done: %d. Skipped because the result exists: %d. Failed: %d."),
                  report->done, report->skipped, report->failed);
  g_auto(GStrv) failures = g_strsplit(report->failures->str, "\n", -1);
  for (int i = 0; failures[i] && i <= FAILURES_SHOWN; i++)
    g_string_append_printf(text, "\n\n%s", i < FAILURES_SHOWN ? failures[i] : "…");
  gimp_message(text->str);
}

gboolean clfx_run_batch_procedure(ClfxCall *call, GError **error) {
  g_auto(ClfxBatchSettings) settings = {0};
  if (!choose_settings(call, &settings, error))
    return FALSE;
  g_autoptr(ClfxRunner) runner = clfx_runner_new();
  g_auto(ClfxBatchReport) report = {0};
  if (!clfx_batch_run(runner, &settings, &report, error))
    return FALSE;
  if (call->mode != GIMP_RUN_NONINTERACTIVE)
    show_summary(&report);
  clfx_call_return_int(call, report.done);
  clfx_call_return_int(call, report.failed);
  clfx_call_return_string(call, report.failures->str);
  clfx_call_return_int(call, report.skipped);
  return TRUE;
}
