#include "plugin/runner/session.h"

#include "kernels/core/error.h"
#include "plugin/runner/record.h"
#include "plugin/runner/rendezvous.h"
#include "plugin/runner/workspace.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

/* A driver that keeps a processor busy may be compiling, or may be spinning for ever. */
#define TIMEOUTS_FOR_COMPILING 10
#define HANG_GRACE_SECONDS 1.0
#define PROGRESS_STEP 0.01

static const ClfxWait FOR_EVER = {CLFX_NO_DEADLINE, -1};
static const ClfxWait NOT_AT_ALL = {0, -1};

struct ClfxSession {
  const ClfxHelperContext *context;
  ClfxWarmDevice *warm;
  int socket;
  GThread *thread;
  ClfxWorkspace *workspace; /* from its first job on */
  double progress_sent;
  GMutex sending;

  /* The engine's threads and the helper's clock use the rest too. */
  GMutex mutex;
  ClfxStage stage;
  int index;
  GCancellable *cancellable; /* while the engine runs the client's job */
  gboolean moving;           /* the client is in a callback, so silence is not the driver's */
  gboolean alive, used, ended;
  double timeout, silence, excused;
};

/* Where a transfer callback reads or writes. */
typedef struct {
  ClfxSession *session;
  int image;
} Port;

/* A failure needs no handling: a client that has left is noticed on reading, and what it asked for
 * is still prepared for its successor. */
static void post(ClfxSession *session, ClfxMessageType type, GVariant *body, int fd) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&session->sending);
  clfx_message_send(session->socket, type, body, fd, FOR_EVER);
}

static void enter(void *data, ClfxStage stage, int index) {
  ClfxSession *session = data;
  g_mutex_lock(&session->mutex);
  session->stage = stage;
  session->index = index;
  session->silence = session->excused = 0;
  g_mutex_unlock(&session->mutex);
  session->context->logbook->stage = stage;
  session->context->logbook->index = index;
  post(session, CLFX_MESSAGE_BEAT, g_variant_new("(yi)", stage, index), -1);
}

static void leave(ClfxSession *session) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&session->mutex);
  session->stage = CLFX_STAGE_NONE;
}

/* Between transfers a client sends only CANCEL, so anything to read, or its leaving, means stop. */
static void notice_cancel(ClfxSession *session) {
  g_mutex_lock(&session->mutex);
  g_autoptr(GCancellable) wanted =
      session->cancellable && !session->moving && clfx_wait_for(session->socket, POLLIN, NOT_AT_ALL)
          ? g_object_ref(session->cancellable)
          : NULL;
  g_mutex_unlock(&session->mutex);
  g_cancellable_cancel(wanted);
}

static void heartbeat(void *data) {
  ClfxSession *session = data;
  g_mutex_lock(&session->mutex);
  session->alive = TRUE;
  g_mutex_unlock(&session->mutex);
  notice_cancel(session);
}

static void set_moving(ClfxSession *session, gboolean moving) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&session->mutex);
  session->moving = moving;
  session->alive = TRUE;
}

static void set_cancellable(ClfxSession *session, GCancellable *cancellable) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&session->mutex);
  session->cancellable = cancellable;
}

static gboolean transfer(void *data, ClfxRect rect, guint8 *pixels, size_t stride, GError **error) {
  const Port *port = data;
  ClfxSession *session = port->session;
  ClfxMove move = {.image = port->image, .rect = rect, .stride = stride};
  int fd = -1;
  if (g_cancellable_set_error_if_cancelled(session->cancellable, error))
    return FALSE;
  if (!clfx_arena_locate(session->workspace->arena, pixels, &move, &fd)) {
    g_set_error_literal(error, CLFX_ERROR, CLFX_ERROR_DEVICE, "A buffer is not in shared memory.");
    return FALSE;
  }
  set_moving(session, TRUE);
  post(session, CLFX_MESSAGE_TRANSFER, clfx_move_encode(move), fd);
  if (fd >= 0)
    close(fd);
  g_auto(ClfxMessage) answer = {0};
  if (clfx_message_receive(session->socket, &answer, FOR_EVER) != CLFX_IO_DONE ||
      answer.type != CLFX_MESSAGE_MOVED)
    g_cancellable_cancel(session->cancellable);
  set_moving(session, FALSE);
  return !g_cancellable_set_error_if_cancelled(session->cancellable, error);
}

static void report_progress(void *data, double fraction) {
  ClfxSession *session = data;
  if (fraction < 1 && fraction < session->progress_sent + PROGRESS_STEP)
    return;
  session->progress_sent = fraction;
  post(session, CLFX_MESSAGE_PROGRESS, g_variant_new_double(fraction), -1);
}

static void connect_callbacks(ClfxSession *session, ClfxRequest *request, Port *ports) {
  ClfxJob *job = &request->job;
  for (int image = CLFX_IMAGE_SINK; image < job->n_guides; image++) {
    Port *port = &ports[image - CLFX_IMAGE_SINK];
    *port = (Port){session, image};
    if (image == CLFX_IMAGE_SINK) {
      job->sink = (ClfxSink){.write = request->has_sink ? transfer : NULL, .data = port};
      continue;
    }
    ClfxSource *source = image == CLFX_IMAGE_SOURCE ? &job->source : &request->guides[image].source;
    source->read = transfer;
    source->data = port;
  }
  job->progress = request->has_progress ? report_progress : NULL;
  job->progress_data = session;
  session->progress_sent = 0;
}

static void begin_request(ClfxSession *session, double timeout) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&session->mutex);
  session->timeout = timeout;
  session->used = TRUE;
}

static void serve_job(ClfxSession *session, GVariant *body, ClfxReply *reply) {
  g_auto(ClfxRequest) request = {0};
  if (!clfx_request_decode(body, &request))
    return;
  begin_request(session, request.terms.timeout);
  ClfxDevice *device = clfx_warm_device_prepare(
      session->warm, &request, (ClfxObserver){enter, heartbeat, session}, &reply->trouble);
  const gboolean abandoned = clfx_wait_for(session->socket, POLLIN, NOT_AT_ALL);
  if (!device || abandoned)
    return;

  enter(session, CLFX_STAGE_RUNNING, clfx_device_info(device)->index);
  if (!session->workspace)
    session->workspace = clfx_workspace_take((ClfxObserver){enter, heartbeat, session});
  clfx_workspace_equip(session->workspace, device, request.terms.device_memory);
  ClfxEngine *engine = session->workspace->engine;
  Port ports[CLFX_MAX_STEPS - CLFX_IMAGE_SINK];
  connect_callbacks(session, &request, ports);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GError) error = NULL;
  set_cancellable(session, cancellable);
  if (clfx_engine_run(engine, &request.job, cancellable, &reply->statistics, &error))
    reply->device = g_strdup(clfx_engine_name(engine));
  else
    clfx_warm_device_blame(device, CLFX_STAGE_RUNNING, error, &reply->trouble);
  set_cancellable(session, NULL);
  session->workspace->is_private |= request.job.keep || error;
}

static void serve_listing(ClfxSession *session, GVariant *body, ClfxReply *reply) {
  double timeout = 0;
  if (!clfx_timeout_decode(body, &timeout))
    return;
  begin_request(session, timeout);
  const ClfxListing *listing = clfx_warm_device_list(
      session->warm, (ClfxObserver){enter, heartbeat, session}, &reply->trouble);
  if (listing)
    post(session, CLFX_MESSAGE_DEVICES, clfx_listing_encode(listing), -1);
}

static void serve(ClfxSession *session, const ClfxMessage *request) {
  const ClfxHelperPlace *place = session->context->place;
  g_auto(ClfxReply) reply = {0};
  if (request->type == CLFX_MESSAGE_JOB)
    serve_job(session, request->body, &reply);
  else
    serve_listing(session, request->body, &reply);
  /* After an error the driver's state is unknown, so the next job gets a new process. */
  if (reply.trouble.kind > CLFX_TROUBLE_NO_DEVICE) {
    clfx_record_note_trouble(place->record_path, &reply.trouble, FALSE);
    clfx_rendezvous_withdraw(place->socket_path, place->inode);
  }
  leave(session);
  post(session, CLFX_MESSAGE_DONE, clfx_reply_encode(&reply), -1);
}

static void *run_session(void *data) {
  ClfxSession *session = data;
  const ClfxHelperPlace *place = session->context->place;
  post(session, CLFX_MESSAGE_WELCOME, g_variant_new_int32(getpgrp()),
       session->context->supervisor_fd);
  /* A client that finds its connection closed, between jobs, simply makes another. */
  g_auto(ClfxMessage) message = {0};
  while (clfx_message_receive(session->socket, &message,
                              (ClfxWait){clfx_deadline_in(place->idle), -1}) == CLFX_IO_DONE) {
    if (message.type != CLFX_MESSAGE_JOB && message.type != CLFX_MESSAGE_LIST)
      continue;
    if (!clfx_rendezvous_is_listed(place->socket_path, place->inode))
      break;
    serve(session, &message);
  }
  shutdown(session->socket, SHUT_RDWR);
  g_clear_pointer(&session->workspace, clfx_workspace_give_back);
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&session->mutex);
  session->ended = TRUE;
  return NULL;
}

ClfxSession *clfx_session_start(int socket, const ClfxHelperContext *context,
                                ClfxWarmDevice *warm) {
  ClfxSession *session = g_new0(ClfxSession, 1);
  session->context = context;
  session->warm = warm;
  session->socket = socket;
  g_mutex_init(&session->sending);
  g_mutex_init(&session->mutex);
  session->thread = g_thread_try_new("clfx-session", run_session, session, NULL);
  if (session->thread)
    return session;
  clfx_session_free(session);
  return NULL;
}

/* Time is counted in ticks, so that a process which was frozen for a while blames nobody. */
static gboolean count_silence(ClfxSession *session, gboolean compiling) {
  if (session->alive || session->moving) {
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
  notice_cancel(session);
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&session->mutex);
  const gboolean used = session->used;
  session->used = FALSE;
  if (session->stage == CLFX_STAGE_NONE)
    return used ? CLFX_SESSION_BUSY : session->ended ? CLFX_SESSION_ENDED : CLFX_SESSION_IDLE;
  if (count_silence(session, compiling))
    return session->silence > session->timeout + HANG_GRACE_SECONDS ? CLFX_SESSION_HUNG
                                                                    : CLFX_SESSION_BUSY;
  /* Never wait for a client that is not reading: there are others. */
  if (g_mutex_trylock(&session->sending)) {
    if (clfx_wait_for(session->socket, POLLOUT, NOT_AT_ALL))
      clfx_message_send(session->socket, CLFX_MESSAGE_BEAT,
                        g_variant_new("(yi)", session->stage, session->index), -1, NOT_AT_ALL);
    g_mutex_unlock(&session->sending);
  }
  return CLFX_SESSION_BUSY;
}

ClfxStage clfx_session_stage(ClfxSession *session) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&session->mutex);
  return session->stage;
}

void clfx_session_free(ClfxSession *session) {
  if (session->thread)
    g_thread_join(session->thread);
  close(session->socket);
  g_mutex_clear(&session->sending);
  g_mutex_clear(&session->mutex);
  g_free(session);
}
