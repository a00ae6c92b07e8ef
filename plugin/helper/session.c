#include "plugin/helper/session.h"

#include "plugin/helper/relay.h"
#include "plugin/runner/wire/device-log.h"

/* A driver that keeps a processor busy may be compiling, or may be spinning for ever. */
#define TIMEOUTS_FOR_COMPILING 10
#define HANG_GRACE_SECONDS 1.0

struct ClfxSession {
  const ClfxHelperContext *context;
  ClfxWarmDevice *warm;
  ClfxSpareWorkspace *spare;
  ClfxChannel *channel;
  GThread *thread;
  ClfxWorkspace *workspace; /* from its first job on */
  ClfxRelay *relay;

  /* The engine's threads and the helper's clock use the rest too. */
  GMutex mutex;
  ClfxPhase phase;
  int index;
  int builds, host_works; /* under way */
  gboolean alive, used, ended;
  double timeout, silence, excused;
};

static void announce(ClfxSession *session, ClfxPhase phase, int index) {
  g_mutex_lock(&session->mutex);
  session->phase = phase;
  session->index = index;
  session->silence = session->excused = 0;
  g_mutex_unlock(&session->mutex);
  clfx_relay_post(session->relay, CLFX_MESSAGE_BEAT, g_variant_new("(yi)", phase, index),
                  CLFX_NO_HANDLE);
}

/* The supervisor blames a crash on what was last entered. */
static void enter(void *data, ClfxPhase phase, int index) {
  ClfxSession *session = data;
  session->context->state->phase = phase;
  session->context->state->index = index;
  announce(session, phase, index);
}

static void leave(ClfxSession *session) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&session->mutex);
  session->phase = CLFX_PHASE_NONE;
}

static void take_sign(void *data, ClfxSign sign) {
  ClfxSession *session = data;
  g_mutex_lock(&session->mutex);
  session->alive = TRUE;
  session->builds += (sign == CLFX_SIGN_BUILD_BEGINS) - (sign == CLFX_SIGN_BUILD_ENDS);
  session->host_works += (sign == CLFX_SIGN_HOST_WORK_BEGINS) - (sign == CLFX_SIGN_HOST_WORK_ENDS);
  g_mutex_unlock(&session->mutex);
  clfx_relay_notice_cancel(session->relay);
}

static void begin_request(ClfxSession *session, double timeout) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&session->mutex);
  session->timeout = timeout;
  session->used = TRUE;
}

static void run_job(ClfxSession *session, ClfxRequest *request, ClfxDevice *device,
                    ClfxReply *reply) {
  if (!session->workspace)
    session->workspace =
        clfx_workspace_take(session->spare, (ClfxObserver){enter, take_sign, session});
  clfx_workspace_equip(session->workspace, device, request->terms.device_memory);
  ClfxEngine *engine = session->workspace->engine;
  GCancellable *cancellable = clfx_relay_begin(session->relay, request, session->workspace->arena);
  g_autoptr(GError) error = NULL;
  if (clfx_engine_run(engine, &request->job, cancellable, &reply->statistics, &error))
    reply->device = g_strdup(clfx_engine_name(engine));
  else if (device)
    clfx_warm_device_blame(device, CLFX_PHASE_RUNNING, error, &reply->failure);
  else
    clfx_failure_set(&reply->failure, CLFX_FAILURE_NONE, CLFX_PHASE_NONE, 0, error->message);
  clfx_relay_end(session->relay);
  session->workspace->is_private |= request->job.keep || error;
}

static void serve_job(ClfxSession *session, GVariant *body, ClfxReply *reply) {
  g_auto(ClfxRequest) request = {0};
  if (!clfx_request_decode(body, &request))
    return;
  begin_request(session, request.terms.timeout);
  if (request.terms.on_cpu) {
    announce(session, CLFX_PHASE_RUNNING, CLFX_ANY_DEVICE);
    take_sign(session, CLFX_SIGN_HOST_WORK_BEGINS);
    run_job(session, &request, NULL, reply);
    take_sign(session, CLFX_SIGN_HOST_WORK_ENDS);
    return;
  }
  ClfxDevice *device = clfx_warm_device_prepare(
      session->warm, &request, (ClfxObserver){enter, take_sign, session}, &reply->failure);
  const gboolean abandoned = clfx_channel_wait(session->channel, G_IO_IN, CLFX_NOT_AT_ALL);
  if (!device || abandoned)
    return;
  enter(session, CLFX_PHASE_RUNNING, clfx_device_info(device)->index);
  run_job(session, &request, device, reply);
}

static void serve_listing(ClfxSession *session, GVariant *body, ClfxReply *reply) {
  double timeout = 0;
  if (!clfx_timeout_decode(body, &timeout))
    return;
  begin_request(session, timeout);
  const ClfxListing *listing = clfx_warm_device_list(
      session->warm, (ClfxObserver){enter, take_sign, session}, &reply->failure);
  if (listing)
    clfx_relay_post(session->relay, CLFX_MESSAGE_DEVICES, clfx_listing_encode(listing),
                    CLFX_NO_HANDLE);
}

static void serve(ClfxSession *session, const ClfxMessage *request) {
  const ClfxHelperPlace *place = session->context->place;
  g_auto(ClfxReply) reply = {0};
  if (request->type == CLFX_MESSAGE_JOB)
    serve_job(session, request->body, &reply);
  else
    serve_listing(session, request->body, &reply);
  /* After an error the driver's state is unknown, so the next job gets a new process. */
  if (reply.failure.kind > CLFX_FAILURE_NO_DEVICE) {
    clfx_device_log_note_failure(place->log_path, &reply.failure, FALSE);
    clfx_listener_withdraw(place->socket_path, place->id);
  }
  leave(session);
  clfx_relay_post(session->relay, CLFX_MESSAGE_DONE, clfx_reply_encode(&reply), CLFX_NO_HANDLE);
}

static void *run_session(void *data) {
  ClfxSession *session = data;
  const ClfxHelperPlace *place = session->context->place;
  clfx_relay_post(session->relay, CLFX_MESSAGE_WELCOME,
                  g_variant_new_int32(session->context->supervision.id),
                  session->context->supervision.ended);
  /* A client that finds its connection closed, between jobs, simply makes another. */
  g_auto(ClfxMessage) message = {0};
  while (clfx_message_receive(session->channel, &clfx_helper_protocol, &message,
                              clfx_wait_seconds(place->idle, NULL)) == CLFX_IO_DONE) {
    if (message.type != CLFX_MESSAGE_JOB && message.type != CLFX_MESSAGE_LIST)
      continue;
    if (!clfx_listener_is_listed(place->socket_path, place->id))
      break;
    serve(session, &message);
  }
  clfx_channel_shut(session->channel);
  if (session->workspace)
    clfx_workspace_give_back(session->spare, session->workspace);
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&session->mutex);
  session->ended = TRUE;
  return NULL;
}

ClfxSession *clfx_session_start(ClfxChannel *channel, const ClfxHelperContext *context,
                                ClfxWarmDevice *warm, ClfxSpareWorkspace *spare) {
  ClfxSession *session = g_new0(ClfxSession, 1);
  session->context = context;
  session->warm = warm;
  session->spare = spare;
  session->channel = channel;
  session->relay = clfx_relay_new(channel);
  g_mutex_init(&session->mutex);
  session->thread = g_thread_try_new("clfx-session", run_session, session, NULL);
  if (session->thread)
    return session;
  clfx_session_free(session);
  return NULL;
}

/* Time is counted in ticks, so that a process which was frozen for a while blames nobody. While
 * the client is in a callback, or a pass runs on the host, silence is not the driver's. */
static gboolean count_silence(ClfxSession *session, gboolean compiling) {
  if (session->alive || session->host_works || clfx_relay_is_waiting(session->relay)) {
    session->silence = session->excused = 0;
    session->alive = FALSE;
    return FALSE;
  }
  if (compiling && session->excused < TIMEOUTS_FOR_COMPILING * session->timeout) {
    session->excused += CLFX_TICK_SECONDS;
    session->silence = 0;
    return FALSE;
  }
  session->silence += CLFX_TICK_SECONDS;
  return TRUE;
}

ClfxSessionState clfx_session_tick(ClfxSession *session, gboolean compiling) {
  clfx_relay_notice_cancel(session->relay);
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&session->mutex);
  const gboolean used = session->used;
  session->used = FALSE;
  if (session->phase == CLFX_PHASE_NONE)
    return used ? CLFX_SESSION_BUSY : session->ended ? CLFX_SESSION_ENDED : CLFX_SESSION_IDLE;
  if (count_silence(session, compiling))
    return session->silence > session->timeout + HANG_GRACE_SECONDS ? CLFX_SESSION_HUNG
                                                                    : CLFX_SESSION_BUSY;
  /* Never wait for a client that is not reading: there are others. */
  clfx_relay_offer(session->relay, CLFX_MESSAGE_BEAT,
                   g_variant_new("(yi)", session->phase, session->index));
  return CLFX_SESSION_BUSY;
}

ClfxPhase clfx_session_phase(ClfxSession *session) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&session->mutex);
  return session->builds ? CLFX_PHASE_BUILDING : session->phase;
}

void clfx_session_free(ClfxSession *session) {
  if (session->thread)
    g_thread_join(session->thread);
  clfx_channel_free(session->channel);
  clfx_relay_free(session->relay);
  g_mutex_clear(&session->mutex);
  g_free(session);
}
