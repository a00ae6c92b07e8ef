/* The helper is a supervisor and a worker, which loads the driver. This is the worker's main
 * thread: it accepts clients, keeps time, and decides when to exit. It never calls the driver, so
 * it goes on when that hangs. */
#include "plugin/base/folders.h"
#include "plugin/base/system/language.h"
#include "plugin/base/system/machine.h"
#include "plugin/helper/session.h"
#include "plugin/runner/wire/device-log.h"

#include <stdlib.h>

/* With no device open there is nothing worth keeping. */
#define IDLE_SECONDS_WITHOUT_DEVICE 1.0

/* More processor time than this, in one tick and in about ten, means that a thread besides the main
 * one is working. One tick cannot tell: Windows charges even an idle process in steps of 16 ms. */
#define WORKING_SECONDS 0.002
#define LATELY_WORKING_SECONDS 0.05
#define LATELY_TICKS 10

typedef struct {
  ClfxHelperContext context;
  ClfxWarmDevice *warm;
  ClfxSpareWorkspace spare;
  GPtrArray *sessions;
  gint64 last_use;
  double processor_seconds, lately_used;
} Helper;

G_GNUC_NORETURN static void leave(const Helper *helper) {
  const ClfxHelperPlace *place = helper->context.place;
  helper->context.state->leaving = TRUE;
  clfx_listener_withdraw(place->socket_path, place->id);
  clfx_supervised_exit();
}

G_GNUC_NORETURN static void leave_hung(const Helper *helper, ClfxSession *session) {
  g_auto(ClfxFailure) failure = {0};
  clfx_failure_set(&failure, CLFX_FAILURE_HANG, clfx_session_phase(session),
                   helper->context.state->index, NULL);
  clfx_device_log_note_failure(helper->context.place->log_path, &failure, FALSE);
  leave(helper);
}

/* A kernel build gives no sign of life and may take long, but it does use processor time. */
static gboolean is_compiling(Helper *helper) {
  const double before = helper->processor_seconds;
  helper->processor_seconds = clfx_processor_seconds();
  const double used = helper->processor_seconds - before;
  helper->lately_used += used - helper->lately_used / LATELY_TICKS;
  for (guint i = 0; i < helper->sessions->len; i++) {
    const ClfxPhase phase = clfx_session_phase(helper->sessions->pdata[i]);
    if (phase != CLFX_PHASE_NONE && phase != CLFX_PHASE_RUNNING)
      return used > WORKING_SECONDS && helper->lately_used > LATELY_WORKING_SECONDS;
  }
  return FALSE;
}

/* Returns whether any is busy. */
static gboolean tick_sessions(Helper *helper) {
  const gboolean compiling = is_compiling(helper);
  gboolean busy = FALSE;
  for (guint i = helper->sessions->len; i-- > 0;) {
    const ClfxSessionState state = clfx_session_tick(helper->sessions->pdata[i], compiling);
    if (state == CLFX_SESSION_HUNG)
      leave_hung(helper, helper->sessions->pdata[i]);
    if (state == CLFX_SESSION_ENDED)
      clfx_session_free(g_ptr_array_steal_index_fast(helper->sessions, i));
    busy |= state == CLFX_SESSION_BUSY;
  }
  return busy;
}

static void tick(Helper *helper) {
  const ClfxHelperPlace *place = helper->context.place;
  if (!clfx_supervisor_is_alive(&helper->context.supervision))
    leave(helper);
  /* Looked at first: once the socket has gone, no session starts another job. */
  const gboolean listed = clfx_listener_is_listed(place->socket_path, place->id);
  const gint64 now = g_get_monotonic_time();
  if (tick_sessions(helper)) {
    helper->last_use = now;
    return;
  }
  if (!listed)
    leave(helper);
  const double idle = clfx_warm_device_is_open(helper->warm)
                          ? place->idle
                          : MIN(place->idle, IDLE_SECONDS_WITHOUT_DEVICE);
  if ((double)(now - helper->last_use) / G_USEC_PER_SEC > idle)
    clfx_listener_withdraw(place->socket_path, place->id);
}

static void accept_client(Helper *helper, ClfxWait wait) {
  const ClfxHelperPlace *place = helper->context.place;
  ClfxChannel *channel = clfx_listener_accept(place->socket_path, place->id, wait);
  ClfxSession *session =
      channel ? clfx_session_start(channel, &helper->context, helper->warm, &helper->spare) : NULL;
  if (session)
    g_ptr_array_add(helper->sessions, session);
}

/* In the supervisor. */
static void after_worker(void *data, const void *shared, const char *crash) {
  const ClfxHelperPlace *place = data;
  const ClfxWorkerState *state = shared;
  if (crash && !state->leaving) {
    g_auto(ClfxFailure) failure = {0};
    clfx_failure_set(&failure, CLFX_FAILURE_CRASH, state->phase, state->index, crash);
    clfx_device_log_note_failure(place->log_path, &failure, FALSE);
  }
  clfx_listener_withdraw(place->socket_path, place->id);
}

int main(G_GNUC_UNUSED int argc, char **argv) {
  g_auto(ClfxHelperPlace) place = {0};
  g_auto(GStrv) arguments = clfx_own_arguments(argv);
  if (!clfx_helper_place_parse((int)g_strv_length(arguments), arguments, &place)) {
    g_printerr("clfx " CLFX_VERSION " starts this program by itself.\n");
    return EXIT_FAILURE;
  }
  /* Only messages follow the user's locale: some kernel compilers misread a decimal comma. */
  clfx_language_follow_user();
  clfx_bind_translations();
  const ClfxSupervision supervision = clfx_supervise(sizeof(ClfxWorkerState), after_worker, &place);
  Helper helper = {.context = {&place, supervision, supervision.state}};
  helper.context.state->index = CLFX_ANY_DEVICE;
  helper.warm = clfx_warm_device_new(&place);
  helper.sessions = g_ptr_array_new();
  helper.last_use = g_get_monotonic_time();
  for (;;) {
    const ClfxWait wait = clfx_wait_seconds(CLFX_TICK_SECONDS, NULL);
    while (g_get_monotonic_time() < wait.deadline)
      accept_client(&helper, wait);
    tick(&helper);
  }
}
