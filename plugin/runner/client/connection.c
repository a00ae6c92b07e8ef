#include "plugin/runner/client/connection.h"

#include <poll.h>
#include <signal.h>
#include <unistd.h>

/* The helper reports signs of life at intervals, so its last may come this late. */
#define BEAT_LAG_SECONDS 0.2
#define START_SECONDS 5.0
#define SUPERVISOR_SECONDS 2.0
#define SMALL_MESSAGE_SECONDS 0.1

ClfxConnection *clfx_connection_new(int socket) {
  ClfxConnection *connection = g_new(ClfxConnection, 1);
  *connection = (ClfxConnection){.socket = socket,
                                 .mappings = clfx_mappings_new(),
                                 .supervisor_fd = -1,
                                 .index = CLFX_ANY_DEVICE};
  return connection;
}

void clfx_connection_free(ClfxConnection *connection) {
  close(connection->socket);
  if (connection->supervisor_fd >= 0)
    close(connection->supervisor_fd);
  clfx_mappings_free(connection->mappings);
  g_free(connection);
}

void clfx_exchange_clear(ClfxExchange *exchange) {
  clfx_reply_clear(&exchange->reply);
  clfx_listing_clear(&exchange->listing);
  g_clear_error(&exchange->error);
}

/* A helper that has gone is noticed on reading, after whatever it sent last. */
static void answer(const ClfxConnection *connection, ClfxMessageType type) {
  clfx_message_send(connection->socket, type, NULL, -1,
                    (ClfxWait){clfx_deadline_in(SMALL_MESSAGE_SECONDS), -1});
}

static gboolean is_impatient(const ClfxConnection *connection, ClfxWaitLimits limits) {
  return limits.patience >= 0 && connection->phase != CLFX_PHASE_RUNNING;
}

static ClfxWait next_wait(const ClfxConnection *connection, ClfxWaitLimits limits) {
  double seconds = limits.timeout + BEAT_LAG_SECONDS;
  if (is_impatient(connection, limits))
    seconds = connection->phase == CLFX_PHASE_NONE ? limits.patience : 0;
  else if (connection->phase == CLFX_PHASE_STARTING)
    seconds = MAX(seconds, START_SECONDS);
  return (ClfxWait){clfx_deadline_in(seconds), limits.cancel_fd};
}

static gboolean serve_transfer(ClfxConnection *connection, const ClfxMessage *message,
                               ClfxExchange *exchange) {
  if (!clfx_mappings_update(connection->mappings, message))
    return FALSE;
  if (!exchange->job)
    return TRUE;
  const ClfxMove move = clfx_move_decode(message->body);
  guint8 *shared = clfx_mappings_find(connection->mappings, move, exchange->job);
  if (shared && clfx_move_pixels(move, exchange->job, shared, &exchange->error))
    answer(connection, CLFX_MESSAGE_MOVED);
  return shared != NULL;
}

static void take_welcome(ClfxConnection *connection, ClfxMessage *message) {
  if (connection->helper_group)
    return;
  connection->helper_group = g_variant_get_int32(message->body);
  connection->supervisor_fd = message->fd;
  message->fd = -1;
}

/* FALSE if the message makes no sense. */
static gboolean handle(ClfxConnection *connection, ClfxMessage *message, ClfxExchange *exchange) {
  const ClfxJob *job = exchange->job;
  switch (message->type) {
  case CLFX_MESSAGE_WELCOME:
    take_welcome(connection, message);
    return TRUE;
  case CLFX_MESSAGE_BEAT:
    return clfx_beat_decode(message->body, &connection->phase, &connection->index);
  case CLFX_MESSAGE_PROGRESS:
    if (job && job->progress)
      job->progress(job->progress_data, g_variant_get_double(message->body));
    return TRUE;
  case CLFX_MESSAGE_TRANSFER:
    return serve_transfer(connection, message, exchange);
  case CLFX_MESSAGE_DEVICES:
    return clfx_listing_decode(message->body, &exchange->listing);
  case CLFX_MESSAGE_DONE:
    connection->pending = FALSE;
    connection->phase = CLFX_PHASE_NONE;
    return clfx_reply_decode(message->body, &exchange->reply);
  default:
    return FALSE;
  }
}

static gboolean has_error(ClfxExchange *exchange) {
  return exchange->error ||
         g_cancellable_set_error_if_cancelled(exchange->cancellable, &exchange->error);
}

static ClfxEnding explain_stop(const ClfxConnection *connection, ClfxWaitLimits limits,
                               ClfxExchange *exchange) {
  if (has_error(exchange))
    return CLFX_ENDED_ERROR;
  return is_impatient(connection, limits) ? CLFX_ENDED_COLD : CLFX_ENDED_SILENT;
}

ClfxEnding clfx_connection_drain(ClfxConnection *connection, ClfxWaitLimits limits,
                                 ClfxExchange *exchange) {
  g_auto(ClfxMessage) message = {0};
  while (connection->pending) {
    if (has_error(exchange))
      return CLFX_ENDED_ERROR;
    const ClfxIo io =
        clfx_message_receive(connection->socket, &message, next_wait(connection, limits));
    if (io == CLFX_IO_STOPPED)
      return explain_stop(connection, limits, exchange);
    if (io == CLFX_IO_BROKEN || !handle(connection, &message, exchange))
      return CLFX_ENDED_CLOSED;
  }
  return CLFX_ENDED_REPLIED;
}

ClfxEnding clfx_connection_ask(ClfxConnection *connection, ClfxMessageType type, GVariant *body,
                               ClfxWaitLimits limits, ClfxExchange *exchange) {
  const ClfxIo io =
      clfx_message_send(connection->socket, type, body, -1, next_wait(connection, limits));
  if (io != CLFX_IO_DONE)
    return io == CLFX_IO_STOPPED ? explain_stop(connection, limits, exchange) : CLFX_ENDED_CLOSED;
  connection->pending = TRUE;
  const ClfxEnding ending = clfx_connection_drain(connection, limits, exchange);
  if (ending == CLFX_ENDED_ERROR || ending == CLFX_ENDED_COLD)
    answer(connection, CLFX_MESSAGE_CANCEL);
  return ending;
}

void clfx_connection_await_supervisor(const ClfxConnection *connection, int cancel_fd) {
  if (connection->supervisor_fd >= 0)
    clfx_wait_for(connection->supervisor_fd, POLLIN,
                  (ClfxWait){clfx_deadline_in(SUPERVISOR_SECONDS), cancel_fd});
}

void clfx_connection_kill_helper(const ClfxConnection *connection) {
  /* The connection is still open, so the number has not passed to another process. */
  if (connection->helper_group > 1 && connection->helper_group != getpgrp())
    kill(-connection->helper_group, SIGKILL);
}
