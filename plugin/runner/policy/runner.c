#include "plugin/runner/policy/runner.h"

#include "plugin/base/i18n.h"
#include "plugin/recipe/input-error.h"
#include "plugin/runner/client/client.h"
#include "plugin/runner/policy/cost-model.h"
#include "plugin/runner/policy/settings.h"

/* One error may come from one odd job; this many in a row end a batch's or a dialog's attempts. */
#define MAX_ERRORS_IN_A_ROW 2

struct ClfxRunner {
  ClfxSettings settings;
  ClfxEngine *cpu;
  ClfxClient *client; /* NULL once only the CPU is left */
  int errors_in_a_row;
  gboolean previewing_on_device, leaves_out_warnings, keeps_network_out;
  GPtrArray *notices; /* every one so far; the first `n_given` have been handed out */
  guint n_given;
};

/* A call of clfx_runner_run(). */
typedef struct {
  ClfxRunner *runner;
  const ClfxJob *job;
  GCancellable *cancellable;
  ClfxOutcome *outcome;
  GError **error;
} Call;

typedef enum { SUCCEEDED, FAILED, LEFT_TO_CPU, REFUSED, COLD } Ending;

void clfx_outcome_clear(ClfxOutcome *outcome) {
  g_free(outcome->device);
  g_free(outcome->notice);
  *outcome = (ClfxOutcome){0};
}

ClfxRunner *clfx_runner_new(void) {
  ClfxRunner *runner = g_new0(ClfxRunner, 1);
  runner->notices = g_ptr_array_new_with_free_func(g_free);
  runner->settings = clfx_settings_read(runner->notices);
  if (runner->settings.use != CLFX_USE_CPU)
    runner->client = clfx_settings_new_client(&runner->settings);
  return runner;
}

void clfx_runner_leave_out_warnings(ClfxRunner *runner) {
  runner->leaves_out_warnings = TRUE;
}

void clfx_runner_keep_network_out(ClfxRunner *runner) {
  runner->keeps_network_out = TRUE;
}

void clfx_runner_free(ClfxRunner *runner) {
  g_clear_pointer(&runner->client, clfx_client_free);
  g_clear_pointer(&runner->cpu, clfx_engine_free);
  g_ptr_array_unref(runner->notices);
  g_free(runner);
}

static char *take_notices(ClfxRunner *runner) {
  if (runner->n_given == runner->notices->len)
    return NULL;
  GString *text = g_string_new(runner->notices->pdata[runner->n_given++]);
  while (runner->n_given < runner->notices->len)
    g_string_append_printf(text, "\n%s", (char *)runner->notices->pdata[runner->n_given++]);
  return g_string_free(text, FALSE);
}

/* Takes `notice`. */
static void add_once(ClfxRunner *runner, char *notice) {
  if (g_ptr_array_find_with_equal_func(runner->notices, notice, g_str_equal, NULL))
    g_free(notice);
  else
    g_ptr_array_add(runner->notices, notice);
}

/* With `opencl`, every call says why the device is not used. Under `auto` a failure gives one
 * notice, and a missing GPU gives none. */
static void add_notice(ClfxRunner *runner, const ClfxFailure *failure) {
  const char *path = clfx_client_log_path(runner->client);
  g_autoptr(ClfxDeviceLog) log = clfx_device_log_load(path);
  if (runner->settings.use == CLFX_USE_AUTO &&
      (failure->kind == CLFX_FAILURE_NO_DEVICE || clfx_device_log_was_told(log, failure)))
    return;
  add_once(runner, clfx_failure_notice(failure));
}

static void note_failure(ClfxRunner *runner, const ClfxFailure *failure) {
  add_notice(runner, failure);
  clfx_device_log_note_failure(clfx_client_log_path(runner->client), failure, TRUE);
  runner->previewing_on_device = FALSE;
  g_autoptr(ClfxDeviceLog) log = clfx_device_log_load(clfx_client_log_path(runner->client));
  const gboolean has_next =
      runner->settings.index == CLFX_ANY_DEVICE && !clfx_device_log_has_failed(log);
  if (failure->kind == CLFX_FAILURE_NO_DEVICE ||
      (clfx_failure_disables(failure->kind) && !has_next) ||
      ++runner->errors_in_a_row >= MAX_ERRORS_IN_A_ROW)
    g_clear_pointer(&runner->client, clfx_client_free);
}

static gboolean run_on_helpers_cpu(const Call *call) {
  const ClfxSettings *settings = &call->runner->settings;
  g_autoptr(ClfxClient) client = clfx_client_new(
      settings->index, settings->idle, (ClfxTerms){.timeout = settings->timeout, .on_cpu = TRUE});
  g_auto(ClfxExchange) exchange = {.job = call->job, .cancellable = call->cancellable};
  const ClfxAttempt attempt = clfx_client_run(client, &exchange);
  if (attempt == CLFX_ATTEMPT_ERROR) {
    g_propagate_error(call->error, g_steal_pointer(&exchange.error));
    return FALSE;
  }
  if (!exchange.reply.device) {
    g_autofree char *cause = attempt == CLFX_ATTEMPT_FAILURE
                                 ? clfx_failure_describe(&exchange.reply.failure)
                                 : g_strdup(exchange.reply.failure.detail);
    return clfx_refuse(call->error, "%s", cause);
  }
  call->outcome->device = g_steal_pointer(&exchange.reply.device);
  call->outcome->statistics = exchange.reply.statistics;
  return TRUE;
}

static gboolean run_on_cpu(const Call *call) {
  ClfxRunner *runner = call->runner;
  if (runner->keeps_network_out && call->job->wants_outline)
    return run_on_helpers_cpu(call);
  if (!runner->cpu)
    runner->cpu = clfx_engine_new(&(ClfxEngineOptions){0});
  if (!clfx_engine_run(runner->cpu, call->job, call->cancellable, &call->outcome->statistics,
                       call->error))
    return FALSE;
  call->outcome->device = g_strdup(clfx_engine_name(runner->cpu));
  return TRUE;
}

static Ending conclude(const Call *call, ClfxAttempt attempt, ClfxExchange *exchange) {
  switch (attempt) {
  case CLFX_ATTEMPT_ERROR:
    g_propagate_error(call->error, g_steal_pointer(&exchange->error));
    return FAILED;
  case CLFX_ATTEMPT_FAILURE:
    note_failure(call->runner, &exchange->reply.failure);
    return LEFT_TO_CPU;
  case CLFX_ATTEMPT_COLD:
    return COLD;
  default:
    /* A job that the helper refused gets its error, or its result, from the CPU. */
    if (!exchange->reply.device)
      return REFUSED;
    call->runner->errors_in_a_row = 0;
    call->outcome->device = g_steal_pointer(&exchange->reply.device);
    call->outcome->statistics = exchange->reply.statistics;
    return SUCCEEDED;
  }
}

static Ending run_on_device(const Call *call) {
  if (!clfx_request_fits(call->job))
    return REFUSED;
  g_auto(ClfxExchange) exchange = {.job = call->job, .cancellable = call->cancellable};
  return conclude(call, clfx_client_run(call->runner->client, &exchange), &exchange);
}

static Ending run_on_warm_device(const Call *call, const ClfxCost *cost) {
  ClfxRunner *runner = call->runner;
  g_auto(ClfxExchange) exchange = {.job = call->job, .cancellable = call->cancellable};
  const Ending ending =
      conclude(call, clfx_client_run_if_warm(runner->client, clfx_cost_patience(cost), &exchange),
               &exchange);
  if (ending == SUCCEEDED)
    clfx_device_log_note_pace(clfx_client_log_path(runner->client), call->job,
                              clfx_cost_device_was_slower(cost, &call->outcome->statistics));
  if (call->job->keep && ending != FAILED)
    runner->previewing_on_device = ending == SUCCEEDED;
  return ending;
}

/* A long job on the CPU, which the device takes over if it gets warm early enough. */
typedef struct {
  const Call *call;
  GCancellable *stop;
  gint64 start;
  gboolean handed_over;
} Race;

static void watch_race(void *data, double fraction) {
  Race *race = data;
  const ClfxJob *job = race->call->job;
  if (job->progress)
    job->progress(job->progress_data, fraction);
  const double seconds = (double)(g_get_monotonic_time() - race->start) / G_USEC_PER_SEC;
  if (!race->handed_over && clfx_cost_justifies_restart(fraction, seconds) &&
      clfx_client_has_warmed(race->call->runner->client)) {
    race->handed_over = TRUE;
    g_cancellable_cancel(race->stop);
  }
}

static void stop_race(GCancellable *cancellable G_GNUC_UNUSED, void *stop) {
  g_cancellable_cancel(stop);
}

static Ending race_cold_device(const Call *call, const ClfxCost *cost) {
  clfx_client_warm_up(call->runner->client, call->job);
  g_autoptr(GCancellable) stop = g_cancellable_new();
  Race race = {.call = call, .stop = stop, .start = g_get_monotonic_time()};
  ClfxJob watched = *call->job;
  watched.progress = watch_race;
  watched.progress_data = &race;

  g_autoptr(GError) error = NULL;
  const gulong handler =
      call->cancellable
          ? g_cancellable_connect(call->cancellable, G_CALLBACK(stop_race), stop, NULL)
          : 0;
  const gboolean done = run_on_cpu(&(Call){call->runner, &watched, stop, call->outcome, &error});
  g_cancellable_disconnect(call->cancellable, handler);
  if (done)
    return SUCCEEDED;
  if (race.handed_over && g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return run_on_warm_device(call, cost);
  g_propagate_error(call->error, g_steal_pointer(&error));
  return FAILED;
}

/* Also passes on what went wrong while a helper warmed up with nobody waiting. */
static gboolean may_have_good_gpu(ClfxRunner *runner, const ClfxDeviceLog *log) {
  g_auto(ClfxFailure) failure = {0};
  if (!clfx_device_log_find_failure(log, CLFX_ANY_DEVICE, &failure))
    return !clfx_device_log_has_no_gpu(log);
  if (!clfx_device_log_was_told(log, &failure))
    note_failure(runner, &failure);
  return FALSE;
}

static Ending run_automatically(const Call *call) {
  ClfxRunner *runner = call->runner;
  ClfxCost cost = {0};
  /* A preview stays where its pixels are kept. */
  if (!clfx_cost_estimate(call->job, &cost) ||
      (!clfx_cost_justifies_device(&cost) && !(call->job->keep && runner->previewing_on_device)))
    return LEFT_TO_CPU;
  g_autoptr(ClfxDeviceLog) log = clfx_device_log_load(clfx_client_log_path(runner->client));
  if (!may_have_good_gpu(runner, log) || !clfx_request_fits(call->job) ||
      clfx_device_log_is_slow(log, call->job))
    return LEFT_TO_CPU;

  const Ending ending = run_on_warm_device(call, &cost);
  if (ending != COLD)
    return ending;
  if (clfx_cost_justifies_race(&cost))
    return race_cold_device(call, &cost);
  /* Afterwards, so that loading the driver takes no processor from this job. */
  const gboolean done = run_on_cpu(call);
  clfx_client_warm_up(runner->client, call->job);
  return done ? SUCCEEDED : FAILED;
}

gboolean clfx_runner_run(ClfxRunner *runner, const ClfxJob *job, GCancellable *cancellable,
                         ClfxOutcome *outcome, GError **error) {
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return FALSE;
  g_auto(ClfxOutcome) result = {0};
  const Call call = {runner, job, cancellable, &result, error};
  Ending ending = LEFT_TO_CPU;
  if (runner->client)
    ending =
        runner->settings.use == CLFX_USE_AUTO ? run_automatically(&call) : run_on_device(&call);
  if (ending == FAILED || (ending != SUCCEEDED && !run_on_cpu(&call)))
    return FALSE;
  if (ending == REFUSED && runner->settings.use != CLFX_USE_AUTO)
    add_once(runner, g_strdup(_("The device could not take this job. The CPU is used instead.")));
  g_autoptr(GPtrArray) warnings = clfx_recipe_notices(job->recipe);
  while (warnings->len > 0 && !runner->leaves_out_warnings)
    add_once(runner, g_ptr_array_steal_index(warnings, 0));
  if (outcome) {
    result.notice = take_notices(runner);
    *outcome = result;
    result = (ClfxOutcome){0};
  }
  return TRUE;
}
