#include "plugin/runner/wire/message.h"

#include "plugin/runner/wire/protocol.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* A message that has begun gets this long to finish after its wait has ended. */
#define GRACE_SECONDS 0.2

typedef struct {
  guint32 type, length;
} Header;

typedef union {
  struct cmsghdr aligned;
  char bytes[CMSG_SPACE(sizeof(int))];
} Control;

typedef struct {
  int socket;
  ClfxWait wait;
  gboolean begun, in_grace;
} Passage;

void clfx_message_clear(ClfxMessage *message) {
  if (message->body && message->fd >= 0)
    close(message->fd);
  g_clear_pointer(&message->body, g_variant_unref);
}

gboolean clfx_wait_for(int fd, short events, ClfxWait wait) {
  struct pollfd fds[] = {{.fd = fd, .events = events}, {.fd = wait.cancel_fd, .events = POLLIN}};
  for (;;) {
    const gint64 left = MAX(wait.deadline - g_get_monotonic_time(), 0);
    const int ready = poll(fds, G_N_ELEMENTS(fds), (int)((MIN(left, G_MAXINT) + 999) / 1000));
    if (ready > 0)
      return fds[0].revents != 0;
    if (left == 0)
      return FALSE;
  }
}

/* After a call on the socket that moved nothing: DONE means that it is worth trying again. */
static ClfxIo wait_to_retry(Passage *passage, ssize_t result, short events) {
  if (result == 0 || (errno != EAGAIN && errno != EINTR))
    return CLFX_IO_BROKEN;
  if (clfx_wait_for(passage->socket, events, passage->wait))
    return CLFX_IO_DONE;
  if (!passage->begun)
    return CLFX_IO_STOPPED;
  if (passage->in_grace)
    return CLFX_IO_BROKEN;
  passage->in_grace = TRUE;
  passage->wait = (ClfxWait){clfx_deadline_in(GRACE_SECONDS), -1};
  return CLFX_IO_DONE;
}

static void attach_descriptor(struct msghdr *parcel, Control *control, int fd) {
  parcel->msg_control = control;
  parcel->msg_controllen = sizeof control->bytes;
  struct cmsghdr *rights = CMSG_FIRSTHDR(parcel);
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  rights->cmsg_len = CMSG_LEN(sizeof fd);
  memcpy(CMSG_DATA(rights), &fd, sizeof fd);
}

ClfxIo clfx_message_send(int socket, ClfxMessageType type, GVariant *body, int fd, ClfxWait wait) {
  g_autoptr(GVariant) value = g_variant_ref_sink(body ? body : g_variant_new_tuple(NULL, 0));
  const Header header = {type, (guint32)g_variant_get_size(value)};
  const size_t total = sizeof header + header.length;
  g_autofree guint8 *bytes = g_malloc(total);
  memcpy(bytes, &header, sizeof header);
  g_variant_store(value, bytes + sizeof header);

  Passage passage = {.socket = socket, .wait = wait};
  ClfxIo io = CLFX_IO_DONE;
  for (size_t sent = 0; sent < total && io == CLFX_IO_DONE;) {
    struct iovec rest = {bytes + sent, total - sent};
    struct msghdr parcel = {.msg_iov = &rest, .msg_iovlen = 1};
    Control control = {.bytes = {0}};
    if (fd >= 0 && sent == 0)
      attach_descriptor(&parcel, &control, fd);
    const ssize_t count = sendmsg(socket, &parcel, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count > 0) {
      sent += (size_t)count;
      passage.begun = TRUE;
    } else {
      io = wait_to_retry(&passage, count, POLLOUT);
    }
  }
  return io;
}

/* Keeps the first descriptor, in `*fd`. */
static void take_descriptors(struct msghdr *parcel, int *fd) {
  const struct cmsghdr *rights = CMSG_FIRSTHDR(parcel);
  if (!rights || rights->cmsg_level != SOL_SOCKET || rights->cmsg_type != SCM_RIGHTS)
    return;
  for (size_t at = 0; CMSG_LEN(at + sizeof(int)) <= rights->cmsg_len; at += sizeof(int)) {
    int received = -1;
    memcpy(&received, CMSG_DATA(rights) + at, sizeof received);
    if (*fd < 0)
      *fd = received;
    else
      close(received);
  }
}

static ClfxIo receive_bytes(Passage *passage, void *bytes, size_t total, int *fd) {
  ClfxIo io = CLFX_IO_DONE;
  for (size_t received = 0; received < total && io == CLFX_IO_DONE;) {
    struct iovec rest = {(guint8 *)bytes + received, total - received};
    Control control;
    struct msghdr parcel = {.msg_iov = &rest,
                            .msg_iovlen = 1,
                            .msg_control = &control,
                            .msg_controllen = sizeof control.bytes};
    const ssize_t count = recvmsg(passage->socket, &parcel, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
    if (count > 0) {
      take_descriptors(&parcel, fd);
      received += (size_t)count;
      passage->begun = TRUE;
    } else {
      io = wait_to_retry(passage, count, POLLIN);
    }
  }
  return io;
}

static GVariant *receive_body(Passage *passage, Header header, int *fd) {
  if (header.type >= CLFX_MESSAGE_COUNT || header.length > CLFX_MAX_BODY_BYTES)
    return NULL;
  g_autofree guint8 *bytes = g_try_malloc(header.length);
  if (!bytes || receive_bytes(passage, bytes, header.length, fd) != CLFX_IO_DONE)
    return NULL;
  g_autoptr(GBytes) data = g_bytes_new_take(g_steal_pointer(&bytes), header.length);
  g_autoptr(GVariant) body =
      g_variant_ref_sink(g_variant_new_from_bytes(clfx_body_type(header.type), data, FALSE));
  /* The check would visit each byte of a job's tables. GVariant reads a damaged body safely, and
   * clfx_request_decode() checks every field. */
  const gboolean is_sound = header.type == CLFX_MESSAGE_JOB || g_variant_is_normal_form(body);
  return is_sound ? g_steal_pointer(&body) : NULL;
}

ClfxIo clfx_message_receive(int socket, ClfxMessage *message, ClfxWait wait) {
  clfx_message_clear(message);
  Passage passage = {.socket = socket, .wait = wait};
  Header header = {0};
  int fd = -1;
  const ClfxIo io = receive_bytes(&passage, &header, sizeof header, &fd);
  GVariant *body = io == CLFX_IO_DONE ? receive_body(&passage, header, &fd) : NULL;
  if (body) {
    *message = (ClfxMessage){header.type, body, fd};
    return CLFX_IO_DONE;
  }
  if (fd >= 0)
    close(fd);
  return io == CLFX_IO_STOPPED ? CLFX_IO_STOPPED : CLFX_IO_BROKEN;
}
