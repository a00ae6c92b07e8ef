#include "plugin/runner/client/client.h"

#include "plugin/runner/wire/helper-place.h"

/* A helper may close a connection between jobs, and may be exiting as the next is made. */
#define CONNECTION_ATTEMPTS 3
#define ENDLESS_PATIENCE (-1.0)

struct ClfxClient {
  ClfxTerms terms;
  ClfxHelperPlace place;
  ClfxConnection *connection;
  gboolean insists;
};

typedef struct {
  ClfxMessageType type;
  GVariant *body;
  gboolean may_start;
  ClfxWaitLimits limits;
} Request;

ClfxClient *clfx_client_new(int index, double idle, ClfxTerms terms) {
  ClfxClient *client = g_new0(ClfxClient, 1);
  client->terms = terms;
  client->place = clfx_helper_place(index, idle);
  return client;
}

static void disconnect(ClfxClient *client) {
  g_clear_pointer(&client->connection, clfx_connection_free);
}

void clfx_client_free(ClfxClient *client) {
  disconnect(client);
  clfx_helper_place_clear(&client->place);
  g_free(client);
}

const char *clfx_client_log_path(const ClfxClient *client) {
  return client->place.log_path;
}

void clfx_client_insist(ClfxClient *client) {
  client->insists = TRUE;
}

static ClfxAttempt fail(ClfxExchange *exchange, ClfxFailureKind kind, ClfxPhase phase, int index,
                        const char *detail) {
  clfx_reply_clear(&exchange->reply);
  clfx_failure_set(&exchange->reply.failure, kind, phase, index, detail);
  return CLFX_ATTEMPT_FAILURE;
}

static ClfxAttempt fail_without_helper(ClfxExchange *exchange, const char *detail) {
  return fail(exchange, CLFX_FAILURE_NO_HELPER, CLFX_PHASE_STARTING, CLFX_ANY_DEVICE, detail);
}

/* Looks in the device log for a crash, a hang or wrong pixels. A listing is stopped only by a
 * failure that stands against every device. */
static gboolean find_disabling_failure(const ClfxClient *client, int index, const Request *request,
                                       ClfxExchange *exchange) {
  g_autoptr(ClfxDeviceLog) log = clfx_device_log_load(client->place.log_path);
  g_auto(ClfxFailure) failure = {0};
  if (!clfx_device_log_find_failure(log, index, &failure) || !clfx_failure_disables(failure.kind) ||
      (request->type == CLFX_MESSAGE_LIST && failure.index != CLFX_ANY_DEVICE))
    return FALSE;
  fail(exchange, failure.kind, failure.phase, failure.index, failure.detail);
  return TRUE;
}

static gboolean stays_away(const ClfxClient *client, const Request *request,
                           ClfxExchange *exchange) {
  if (client->terms.on_cpu ||
      !find_disabling_failure(client, client->place.index, request, exchange))
    return FALSE;
  if (!client->insists || exchange->reply.failure.kind == CLFX_FAILURE_HANG)
    return TRUE;
  clfx_reply_clear(&exchange->reply);
  return FALSE;
}

static gboolean connect_to_helper(ClfxClient *client, gboolean may_start, GError **error) {
  ClfxChannel *channel = clfx_listener_connect(client->place.socket_path);
  const gboolean starting = !channel && may_start;
  if (starting)
    channel = clfx_spawn_helper(&client->place, error);
  if (!channel)
    return FALSE;
  client->connection = clfx_connection_new(channel);
  client->connection->phase = starting ? CLFX_PHASE_STARTING : CLFX_PHASE_NONE;
  return TRUE;
}

/* First reads the rest of an abandoned request's replies. If that request failed, so does the new
 * request. */
static ClfxEnding converse(ClfxConnection *connection, const Request *request,
                           ClfxExchange *exchange) {
  const ClfxJob *job = g_steal_pointer(&exchange->job);
  const ClfxEnding ending = clfx_connection_drain(connection, request->limits, exchange);
  exchange->job = job;
  if (ending != CLFX_ENDED_REPLIED || exchange->reply.failure.kind != CLFX_FAILURE_NONE)
    return ending;
  clfx_reply_clear(&exchange->reply);
  return clfx_connection_ask(connection, request->type, request->body, request->limits, exchange);
}

static ClfxAttempt stop_silent_helper(ClfxClient *client, ClfxExchange *exchange) {
  const ClfxConnection *connection = client->connection;
  if (connection->phase > CLFX_PHASE_STARTING && !client->terms.on_cpu) {
    fail(exchange, CLFX_FAILURE_HANG, connection->phase, connection->index, NULL);
    /* Before the kill, so that the helper's other clients find the cause. */
    clfx_device_log_note_failure(client->place.log_path, &exchange->reply.failure, FALSE);
  } else {
    fail_without_helper(exchange, NULL);
  }
  clfx_supervised_kill(connection->helper.id);
  clfx_listener_withdraw(client->place.socket_path, CLFX_ANY_LISTENER);
  disconnect(client);
  return CLFX_ATTEMPT_FAILURE;
}

static ClfxAttempt explain_loss(ClfxClient *client, const Request *request,
                                ClfxExchange *exchange) {
  clfx_connection_await_supervisor(client->connection, exchange->cancellable);
  /* While GPUs are being ranked, the log does not yet know a best one. */
  const int in_use = client->connection->index;
  const int index = in_use == CLFX_ANY_DEVICE ? client->place.index : in_use;
  disconnect(client);
  if (g_cancellable_set_error_if_cancelled(exchange->cancellable, &exchange->error))
    return CLFX_ATTEMPT_ERROR;
  return find_disabling_failure(client, index, request, exchange)
             ? CLFX_ATTEMPT_FAILURE
             : fail_without_helper(exchange, NULL);
}

static ClfxAttempt take_reply(ClfxClient *client, const ClfxExchange *exchange) {
  if (exchange->reply.failure.kind == CLFX_FAILURE_NONE)
    return CLFX_ATTEMPT_REPLIED;
  disconnect(client);
  return CLFX_ATTEMPT_FAILURE;
}

static ClfxAttempt attempt(ClfxClient *client, const Request *request, ClfxExchange *exchange) {
  g_autoptr(GVariant) body G_GNUC_UNUSED = g_variant_ref_sink(request->body);
  for (int i = 0; i < CONNECTION_ATTEMPTS; i++) {
    g_autoptr(GError) error = NULL;
    if (!client->connection && stays_away(client, request, exchange))
      return CLFX_ATTEMPT_FAILURE;
    if (!client->connection && !connect_to_helper(client, request->may_start, &error))
      return error ? fail_without_helper(exchange, error->message) : CLFX_ATTEMPT_COLD;
    switch (converse(client->connection, request, exchange)) {
    case CLFX_ENDED_REPLIED:
      return take_reply(client, exchange);
    case CLFX_ENDED_ERROR:
      return CLFX_ATTEMPT_ERROR;
    case CLFX_ENDED_COLD:
      return CLFX_ATTEMPT_COLD;
    case CLFX_ENDED_SILENT:
      return stop_silent_helper(client, exchange);
    case CLFX_ENDED_CLOSED:
      if (client->connection->phase > CLFX_PHASE_STARTING)
        return explain_loss(client, request, exchange);
      disconnect(client);
      if (g_cancellable_set_error_if_cancelled(exchange->cancellable, &exchange->error))
        return CLFX_ATTEMPT_ERROR;
    }
  }
  return fail_without_helper(exchange, NULL);
}

ClfxAttempt clfx_client_list(ClfxClient *client, ClfxExchange *exchange) {
  const ClfxWaitLimits limits = {client->terms.timeout, ENDLESS_PATIENCE};
  GVariant *body = g_variant_new_double(limits.timeout);
  return attempt(client, &(Request){CLFX_MESSAGE_LIST, body, TRUE, limits}, exchange);
}

static ClfxAttempt attempt_job(ClfxClient *client, const ClfxJob *job, gboolean may_start,
                               double patience, ClfxExchange *exchange) {
  const Request request = {CLFX_MESSAGE_JOB,
                           clfx_request_encode(job, client->terms),
                           may_start,
                           {client->terms.timeout, patience}};
  return attempt(client, &request, exchange);
}

ClfxAttempt clfx_client_run(ClfxClient *client, ClfxExchange *exchange) {
  return attempt_job(client, exchange->job, TRUE, ENDLESS_PATIENCE, exchange);
}

ClfxAttempt clfx_client_run_if_warm(ClfxClient *client, double patience, ClfxExchange *exchange) {
  return attempt_job(client, exchange->job, FALSE, patience, exchange);
}

void clfx_client_warm_up(ClfxClient *client, const ClfxJob *job) {
  if (client->connection)
    return;
  /* With no job in the exchange, nothing moves even if the helper turns out to be ready. */
  g_auto(ClfxExchange) exchange = {0};
  if (attempt_job(client, job, TRUE, 0, &exchange) == CLFX_ATTEMPT_FAILURE)
    clfx_device_log_note_failure(client->place.log_path, &exchange.reply.failure, FALSE);
}

gboolean clfx_client_has_warmed(ClfxClient *client) {
  if (!client->connection)
    return FALSE;
  g_auto(ClfxExchange) exchange = {0};
  const ClfxWaitLimits limits = {.timeout = client->terms.timeout, .patience = 0};
  const ClfxEnding ending = clfx_connection_drain(client->connection, limits, &exchange);
  if (ending == CLFX_ENDED_REPLIED)
    return take_reply(client, &exchange) == CLFX_ATTEMPT_REPLIED;
  /* The helper or its supervisor records the cause, for the next job to report. */
  if (ending != CLFX_ENDED_COLD)
    disconnect(client);
  return FALSE;
}
