/* Runs the tests' jobs through a runner. Requests: `runner` (a new one), `job OPTIONS`,
 * `next OPTIONS` (how to run the next job), `devices`, `retry`, `save CHOICE` and `choice`. */
#include "plugin/runner/policy/devices.h"
#include "plugin/runner/policy/runner.h"
#include "plugin/runner/policy/settings.h"
#include "tests/driver/job-request.h"
#include "tests/driver/json.h"

#include <locale.h>

typedef struct {
  char *cancel_at; /* another thread cancels once this file exists */
  double pause;    /* seconds, in the first read */
  int repeat;
  gboolean fresh; /* a new runner for each repeat, as each call in GIMP has */
} Manner;

typedef struct {
  ClfxRunner *runner;
  Manner manner;
  GString *answer;
  const ClfxSource *source;
  GCancellable *cancellable;
} Driver;

static void replace_runner(Driver *driver) {
  g_clear_pointer(&driver->runner, clfx_runner_free);
  driver->runner = clfx_runner_new();
}

static void sleep_for(double seconds) {
  g_usleep((gulong)(seconds * G_USEC_PER_SEC));
}

static double seconds_since(gint64 time) {
  return (double)(g_get_monotonic_time() - time) / G_USEC_PER_SEC;
}

static gboolean read_slowly(void *data, ClfxRect rect, guint8 *pixels, size_t stride,
                            GError **error) {
  Driver *driver = data;
  sleep_for(driver->manner.pause);
  driver->manner.pause = 0;
  return driver->source->read(driver->source->data, rect, pixels, stride, error);
}

static void *cancel_later(void *data) {
  Driver *driver = data;
  while (!g_file_test(driver->manner.cancel_at, G_FILE_TEST_EXISTS))
    sleep_for(0.01);
  g_cancellable_cancel(driver->cancellable);
  return NULL;
}

static gboolean run_repeatedly(Driver *driver, const ClfxJob *job, ClfxStatistics *statistics,
                               GError **error) {
  g_auto(ClfxOutcome) outcome = {0};
  g_autoptr(GString) notices = g_string_new(NULL);
  int on_opencl = 0;
  for (int i = 0; i < MAX(driver->manner.repeat, 1); i++) {
    if (driver->manner.fresh)
      replace_runner(driver);
    clfx_outcome_clear(&outcome);
    if (!clfx_runner_run(driver->runner, job, driver->cancellable, &outcome, error))
      return FALSE;
    on_opencl += g_str_has_prefix(outcome.device, "opencl");
    g_string_append(notices, outcome.notice ? outcome.notice : "");
  }
  *statistics = outcome.statistics;
  json_add_text(driver->answer, "device", outcome.device);
  json_add_text(driver->answer, "notice", notices->str);
  json_add_number(driver->answer, "on_opencl", on_opencl);
  return TRUE;
}

static gboolean run_job(void *data, const ClfxJob *job, GCancellable *cancellable,
                        ClfxStatistics *statistics, GError **error) {
  Driver *driver = data;
  ClfxJob changed = *job;
  driver->source = &job->source;
  driver->cancellable = cancellable;
  if (driver->manner.pause > 0) {
    changed.source.read = read_slowly;
    changed.source.data = driver;
  }
  GThread *canceller =
      driver->manner.cancel_at ? g_thread_new("canceller", cancel_later, driver) : NULL;
  const gint64 start = g_get_monotonic_time();
  const gboolean done = run_repeatedly(driver, &changed, statistics, error);
  json_add_number(driver->answer, "seconds", seconds_since(start));
  if (canceller)
    g_thread_join(canceller);
  g_free(driver->manner.cancel_at);
  driver->manner = (Manner){0};
  return done;
}

static gboolean read_manner(Manner *manner, char ***words, GError **error) {
  const GOptionEntry entries[] = {
      {"cancel-at", 0, 0, G_OPTION_ARG_FILENAME, &manner->cancel_at, "Cancel", "FILE"},
      {"pause", 0, 0, G_OPTION_ARG_DOUBLE, &manner->pause, "Read slowly", "SECONDS"},
      {"repeat", 0, 0, G_OPTION_ARG_INT, &manner->repeat, "Run it often", "N"},
      {"fresh", 0, 0, G_OPTION_ARG_NONE, &manner->fresh, "A new runner each time", NULL},
      G_OPTION_ENTRY_NULL};
  g_autoptr(GOptionContext) context = g_option_context_new(NULL);
  g_option_context_add_main_entries(context, entries, NULL);
  return g_option_context_parse_strv(context, words, error);
}

static void report_devices(GString *answer) {
  g_autoptr(ClfxDeviceReport) report = clfx_devices_report(NULL);
  g_autofree char *text = clfx_device_report_to_text(report);
  json_add_text(answer, "text", text);
}

static void report_choice(GString *answer) {
  g_autofree char *saved = clfx_saved_choice();
  g_autofree char *overriding = clfx_overriding_choice();
  json_add_text(answer, "saved", saved);
  json_add_text(answer, "overriding", overriding ? overriding : "");
}

static gboolean handle(void *data, char ***words, GString *answer, GError **error) {
  Driver *driver = data;
  const char *request = **words;
  driver->answer = answer;
  if (g_str_equal(request, "job"))
    return job_request_run(words, run_job, driver, answer, error);
  if (g_str_equal(request, "next"))
    return read_manner(&driver->manner, words, error);
  if (g_str_equal(request, "save"))
    return clfx_save_choice((*words)[1], error);
  if (g_str_equal(request, "runner"))
    replace_runner(driver);
  else if (g_str_equal(request, "devices"))
    report_devices(answer);
  else if (g_str_equal(request, "retry"))
    clfx_devices_retry();
  else if (g_str_equal(request, "choice"))
    report_choice(answer);
  else
    g_assert_not_reached();
  return TRUE;
}

int main(void) {
  setlocale(LC_ALL, "");
  Driver driver = {0};
  replace_runner(&driver);
  json_serve(handle, &driver);
  clfx_runner_free(driver.runner);
  return 0;
}
