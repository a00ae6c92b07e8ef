/* Follows a batch in a headless GIMP, file by file. */
#include "plugin/command/command.h"

#include "plugin/base/i18n.h"
#include "plugin/base/script-string.h"
#include "plugin/batch/events.h"
#include "plugin/batch/inputs.h"
#include "plugin/batch/staging.h"
#include "plugin/command/headless-gimp.h"

#include <glib-unix.h>
#include <glib/gstdio.h>
#include <string.h>

#define LEAST_START_SECONDS 120 /* a first start queries every plug-in */
#define QUIT_SECONDS 10

typedef struct {
  const ClfxCommand *command;
  guint next; /* the first file that has no result yet */
  int done, skipped, failed;
  gboolean interrupted;
  /* The rest is about the GIMP that is running. */
  gboolean begun, in_file, ended, hung;
  GString *chatter; /* what GIMP itself has printed since the last event */
  char *list_path, *recipe_path;
  GCancellable *reading;
  gint64 deadline;
} Run;

static char *display_name(const char *path) {
  g_autofree char *here = clfx_batch_path(".");
  const size_t length = strlen(here);
  const gboolean inside = g_str_has_prefix(path, here) && path[length] == G_DIR_SEPARATOR;
  return g_filename_display_name(inside ? path + length + 1 : path);
}

static void complain(const Run *run, const char *text) {
  g_autofree char *name = display_name(run->command->inputs->pdata[run->next]);
  g_printerr("clfx: %s: %s\n", name, text);
}

/* A loader may warn of a damaged file, and load it all the same. GIMP writes that as
 * "JPEG image-Warning: …", in the user's language. Loaders also print what only debugs them. */
static gboolean holds_a_warning(const char *chatter) {
  return g_regex_match_simple("^[^:\n]*-[^ :\n]+: ", chatter, G_REGEX_MULTILINE, 0);
}

static void finish_file(Run *run, ClfxBatchEvent event, const char *text) {
  const ClfxCommand *command = run->command;
  run->done += event == CLFX_EVENT_DONE;
  run->skipped += event == CLFX_EVENT_SKIPPED;
  run->failed += event == CLFX_EVENT_FAILED;
  if (run->chatter->len && (event == CLFX_EVENT_FAILED || holds_a_warning(run->chatter->str)))
    complain(run, g_strchomp(run->chatter->str));
  if (event == CLFX_EVENT_FAILED) {
    complain(run, text);
  } else if (!command->quiet) {
    g_autofree char *name = display_name(command->outputs->pdata[run->next]);
    g_print("[%u/%u] %s: %s\n", run->next + 1, command->inputs->len, name,
            event == CLFX_EVENT_DONE ? text : _("skipped, because it exists"));
  }
  g_string_truncate(run->chatter, 0);
  run->in_file = FALSE;
  run->next++;
}

static void remove_file(char **path) {
  if (*path)
    g_unlink(*path);
  g_clear_pointer(path, g_free);
}

static void remove_arguments(Run *run) {
  remove_file(&run->list_path);
  remove_file(&run->recipe_path);
}

static void allow(Run *run, int seconds) {
  run->deadline = g_get_monotonic_time() + seconds * G_TIME_SPAN_SECOND;
}

static void take_line(Run *run, const char *line) {
  ClfxBatchEvent event = CLFX_EVENT_ALIVE;
  g_autofree char *raw_text = clfx_batch_event_parse(line, &event);
  g_autofree char *text = g_utf8_make_valid(raw_text ? raw_text : line, -1);
  if (!raw_text || run->next == run->command->inputs->len) {
    if (*text && run->command->verbose)
      g_printerr("%s\n", text);
    else if (*text)
      g_string_append_printf(run->chatter, "%s\n", text);
    return;
  }
  if (event == CLFX_EVENT_BEGIN) {
    remove_arguments(run); /* they have been read, and a kill should leave nothing behind */
    g_string_truncate(run->chatter, 0);
    run->begun = run->in_file = TRUE;
  } else if (event == CLFX_EVENT_NOTICE) {
    g_printerr("clfx: %s\n", text);
  } else if (event != CLFX_EVENT_ALIVE) {
    finish_file(run, event, text);
  }
  allow(run, run->next < run->command->inputs->len ? run->command->timeout : QUIT_SECONDS);
}

static void on_line(GObject *stream, GAsyncResult *result, void *data) {
  Run *run = data;
  GDataInputStream *lines = G_DATA_INPUT_STREAM(stream);
  g_autofree char *line = g_data_input_stream_read_line_finish(lines, result, NULL, NULL);
  run->ended = !line;
  if (line) {
    take_line(run, line);
    g_data_input_stream_read_line_async(lines, G_PRIORITY_DEFAULT, run->reading, on_line, run);
  }
}

static gboolean on_second(void *data) {
  Run *run = data;
  run->hung = g_get_monotonic_time() > run->deadline;
  if (run->hung)
    g_cancellable_cancel(run->reading);
  return G_SOURCE_CONTINUE;
}

static gboolean on_signal(void *data) {
  Run *run = data;
  run->interrupted = TRUE;
  g_cancellable_cancel(run->reading);
  return G_SOURCE_CONTINUE;
}

static gboolean write_temporary(const char *text, char **path, GError **error) {
  const int file = g_file_open_tmp("clfx-XXXXXX", path, error);
  return file >= 0 && g_close(file, error) &&
         g_file_set_contents_full(*path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

/* As URIs, names need be neither UTF-8 nor on one line. */
static GSubprocess *start_gimp(Run *run, GError **error) {
  const ClfxCommand *command = run->command;
  g_autoptr(GString) list = g_string_new(NULL);
  for (guint i = 0; i < command->inputs->len; i++) {
    g_autofree char *uri = g_filename_to_uri(command->inputs->pdata[i], NULL, NULL);
    g_string_append_printf(list, "%s\n", uri);
  }
  if (!write_temporary(list->str, &run->list_path, error) ||
      !write_temporary(command->settings.recipe, &run->recipe_path, error))
    return NULL;

  g_autofree char *folder = clfx_batch_path(command->settings.output);
  g_autofree char *folder_uri = g_filename_to_uri(folder, NULL, NULL);
  g_autofree char *list_argument = g_strconcat("@", run->list_path, NULL);
  g_autofree char *recipe_argument = g_strconcat("@", run->recipe_path, NULL);
  const char *const texts[] = {list_argument, folder_uri, recipe_argument,
                               command->settings.extension};
  g_autoptr(GString) script = g_string_new("(plug-in-clfx-batch RUN-NONINTERACTIVE");
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
    clfx_script_append_string(g_string_append(script, " "), texts[i]);
  g_string_append_printf(script, " %d)", command->settings.overwrite);
  g_autofree char *first_file = g_strdup_printf("%u", run->next);
  return clfx_headless_gimp_start(script->str, CLFX_BATCH_FROM_VARIABLE, first_file, error);
}

static void follow(Run *run, GSubprocess *gimp) {
  g_autoptr(GDataInputStream) lines = g_data_input_stream_new(g_subprocess_get_stdout_pipe(gimp));
  g_autoptr(GCancellable) reading = g_cancellable_new();
  run->reading = reading;
  run->begun = run->in_file = run->ended = run->hung = FALSE;
  allow(run, MAX(run->command->timeout, LEAST_START_SECONDS));
  const guint sources[] = {
      g_timeout_add_seconds(1, on_second, run), g_unix_signal_add(SIGINT, on_signal, run),
      g_unix_signal_add(SIGTERM, on_signal, run), g_unix_signal_add(SIGHUP, on_signal, run)};
  g_data_input_stream_read_line_async(lines, G_PRIORITY_DEFAULT, reading, on_line, run);
  while (!run->ended)
    g_main_context_iteration(NULL, TRUE);
  for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
    g_source_remove(sources[i]);
  clfx_headless_gimp_kill(gimp);
}

/* Returns whether it is worth starting another GIMP for the files that are left. */
static gboolean run_gimp(Run *run) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GSubprocess) gimp = start_gimp(run, &error);
  if (gimp)
    follow(run, gimp);
  else
    g_printerr("clfx: %s\n", error->message);
  remove_arguments(run);
  if (!gimp || run->interrupted)
    return FALSE;
  if (!run->begun)
    g_printerr("%sclfx: %s\n", run->chatter->str, _("GIMP did not start the batch."));
  else if (run->in_file)
    finish_file(run, CLFX_EVENT_FAILED,
                run->hung ? _("GIMP was silent for too long, and was stopped. See --timeout.")
                          : _("GIMP crashed."));
  return run->begun;
}

int clfx_command_run(const ClfxCommand *command) {
  g_autoptr(GString) chatter = g_string_new(NULL);
  Run run = {.command = command, .chatter = chatter};
  while (run.next < command->inputs->len && run_gimp(&run))
    continue;

  g_autofree char *folder = clfx_batch_path(command->settings.output);
  clfx_staging_sweep(folder);
  const gboolean complete = run.next == command->inputs->len;
  if (!command->quiet && command->inputs->len > 1) {
    g_print(_("Done: %d. Skipped because the result exists: %d. Failed: %d."), run.done,
            run.skipped, run.failed);
    g_print("\n");
  }
  if (run.interrupted && !complete)
    g_printerr("clfx: %s\n", _("Stopped. The same command will do the files that are left."));
  return complete && !run.failed ? CLFX_EXIT_SUCCESS : CLFX_EXIT_FAILURE;
}
