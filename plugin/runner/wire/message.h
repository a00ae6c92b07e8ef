/* Messages between a client and its helper, over a Unix stream socket: a type and a length, then a
 * GVariant, and at most one descriptor. Both ends are the same build. */
#pragma once

#include <glib.h>

/* Room for the longest recipe: every step a full matrix. */
#define CLFX_MAX_BODY_BYTES ((guint32)128 << 20)

/* A client sends one request, LIST or JOB, and no other until its DONE. */
typedef enum {
  CLFX_MESSAGE_LIST,
  CLFX_MESSAGE_JOB,
  CLFX_MESSAGE_MOVED,  /* answers the oldest TRANSFER */
  CLFX_MESSAGE_CANCEL, /* also answers every TRANSFER; DONE still follows */

  CLFX_MESSAGE_WELCOME, /* the helper's process group; its descriptor closes when all that is gone
                         */
  CLFX_MESSAGE_BEAT,    /* still alive: the phase, and the device's index */
  CLFX_MESSAGE_PROGRESS,
  CLFX_MESSAGE_TRANSFER, /* with a descriptor where its segment is new */
  CLFX_MESSAGE_DEVICES,  /* answers LIST, before DONE */
  CLFX_MESSAGE_DONE,
  CLFX_MESSAGE_COUNT
} ClfxMessageType;

typedef struct {
  ClfxMessageType type;
  GVariant *body; /* of the type that goes with `type`; NULL while there is no message */
  int fd;         /* or -1 */
} ClfxMessage;

void clfx_message_clear(ClfxMessage *message);

typedef struct {
  gint64 deadline; /* in g_get_monotonic_time() */
  int cancel_fd;   /* ends the wait by becoming readable; or -1 */
} ClfxWait;

#define CLFX_FOR_EVER ((ClfxWait){G_MAXINT64, -1})
#define CLFX_NOT_AT_ALL ((ClfxWait){0, -1})

static inline gint64 clfx_deadline_in(double seconds) {
  return g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC);
}

typedef enum {
  CLFX_IO_DONE,
  CLFX_IO_STOPPED, /* the wait ended between messages: the socket is still good */
  CLFX_IO_BROKEN,  /* closed, left in mid-message, or nonsense */
} ClfxIo;

/* Takes a floating `body`; NULL stands for an empty one. `fd` stays the caller's. */
ClfxIo clfx_message_send(int socket, ClfxMessageType type, GVariant *body, int fd, ClfxWait wait);

/* Replaces `message`. */
ClfxIo clfx_message_receive(int socket, ClfxMessage *message, ClfxWait wait);

/* Whether `fd` has one of these poll events, or has closed, within the wait. */
gboolean clfx_wait_for(int fd, short events, ClfxWait wait);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClfxMessage, clfx_message_clear)
