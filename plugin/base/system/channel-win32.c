/* A named pipe of messages. One write can be under way in the background, and one read for as long
 * as the thread that began it waits.
 *
 * Only the pipe's server can pass a handle. It puts a copy into the client's process, and names it
 * at the head of a parcel, so that the client can close one that it never gets to claim. */
#include "plugin/base/system/channel.h"

#include "plugin/base/system/win32.h"

#include <string.h>

enum { PARCEL_BYTES = 32 << 10, HEAD_BYTES = sizeof(HANDLE) };

typedef struct {
  OVERLAPPED progress; /* its event is set unless a transfer is pending */
  gboolean is_pending, has_ended;
  struct {
    HANDLE handle;
    guint8 bytes[PARCEL_BYTES];
  } parcel;
} Direction;

struct ClfxChannel {
  GMutex mutex;        /* for the rest, and never held while waiting */
  HANDLE pipe, client; /* the second is a process, and only the server has it */
  HANDLE outgoing, incoming;
  Direction in, out;
  DWORD reader;           /* the thread whose read is pending */
  size_t received, taken; /* of the bytes of the parcel that came in */
};

static void close_if_any(HANDLE *handle) {
  clfx_handle_close(clfx_win32_handle(g_steal_pointer(handle)));
}

static void take_back(const ClfxChannel *channel, HANDLE passed) {
  if (passed)
    DuplicateHandle(channel->client, passed, NULL, NULL, 0, FALSE, DUPLICATE_CLOSE_SOURCE);
}

static void begin(Direction *direction, gboolean succeeded) {
  direction->is_pending = succeeded || GetLastError() == ERROR_IO_PENDING;
  direction->has_ended = !direction->is_pending;
  if (direction->has_ended)
    SetEvent(direction->progress.hEvent);
}

/* ERROR_IO_INCOMPLETE while the transfer is pending. */
static DWORD finish(const ClfxChannel *channel, Direction *direction, DWORD *bytes) {
  const DWORD code = GetOverlappedResult(channel->pipe, &direction->progress, bytes, FALSE)
                         ? ERROR_SUCCESS
                         : GetLastError();
  direction->is_pending = code == ERROR_IO_INCOMPLETE;
  return code;
}

static void finish_read(ClfxChannel *channel) {
  DWORD bytes = 0;
  const DWORD code = finish(channel, &channel->in, &bytes);
  if (code == ERROR_IO_INCOMPLETE || code == ERROR_OPERATION_ABORTED)
    return;
  channel->in.has_ended = code != ERROR_SUCCESS || bytes <= HEAD_BYTES;
  channel->taken = 0;
  channel->received = channel->in.has_ended ? 0 : bytes - HEAD_BYTES;
}

/* Whether there are bytes to take, or never will be. If not, a read is pending. */
static gboolean can_read(ClfxChannel *channel) {
  Direction *in = &channel->in;
  while (!in->has_ended && channel->taken == channel->received) {
    if (!in->is_pending) {
      channel->reader = GetCurrentThreadId();
      begin(in, ReadFile(channel->pipe, &in->parcel, sizeof in->parcel, NULL, &in->progress));
    }
    if (in->is_pending)
      finish_read(channel);
    if (in->is_pending)
      return FALSE;
  }
  return TRUE;
}

/* The system writes to the direction until its transfer is over. */
static void cancel(const ClfxChannel *channel, Direction *direction) {
  CancelIoEx(channel->pipe, &direction->progress);
  GetOverlappedResult(channel->pipe, &direction->progress, &(DWORD){0}, TRUE);
}

/* A read needs its thread: Windows cancels it when that ends, and Wine completes it there, by a
 * signal that an OpenCL compiler may have taken over. What has arrived is kept. */
static void give_up_read(ClfxChannel *channel) {
  if (!channel->in.is_pending || channel->reader != GetCurrentThreadId())
    return;
  cancel(channel, &channel->in);
  finish_read(channel);
}

static gboolean can_write(ClfxChannel *channel) {
  Direction *out = &channel->out;
  DWORD bytes = 0;
  if (out->is_pending && finish(channel, out, &bytes) != ERROR_SUCCESS && !out->is_pending) {
    out->has_ended = TRUE;
    take_back(channel, g_steal_pointer(&out->parcel.handle));
  }
  return !out->is_pending;
}

gboolean clfx_channel_wait(ClfxChannel *channel, GIOCondition condition, ClfxWait wait) {
  const Direction *direction = condition == G_IO_IN ? &channel->in : &channel->out;
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&channel->mutex);
  for (gboolean has_changed = TRUE; has_changed;) {
    if (condition == G_IO_IN ? can_read(channel) : can_write(channel))
      return TRUE;
    g_mutex_unlock(&channel->mutex);
    has_changed = clfx_handle_wait((ClfxHandle)direction->progress.hEvent, wait);
    g_mutex_lock(&channel->mutex);
  }
  give_up_read(channel);
  return FALSE;
}

static void accept_handle(ClfxChannel *channel) {
  if (channel->client || !channel->in.parcel.handle)
    return;
  close_if_any(&channel->incoming);
  channel->incoming = g_steal_pointer(&channel->in.parcel.handle);
}

gssize clfx_channel_read(ClfxChannel *channel, void *bytes, size_t most) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&channel->mutex);
  if (!can_read(channel)) {
    give_up_read(channel);
    return 0;
  }
  if (channel->in.has_ended)
    return -1;
  const size_t count = MIN(most, channel->received - channel->taken);
  memcpy(bytes, channel->in.parcel.bytes + channel->taken, count);
  channel->taken += count;
  accept_handle(channel);
  return (gssize)count;
}

gssize clfx_channel_write(ClfxChannel *channel, const void *bytes, size_t most) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&channel->mutex);
  Direction *out = &channel->out;
  if (!can_write(channel))
    return 0;
  const size_t count = MIN(most, PARCEL_BYTES);
  out->parcel.handle = g_steal_pointer(&channel->outgoing);
  memcpy(out->parcel.bytes, bytes, count);
  if (!out->has_ended)
    begin(out, WriteFile(channel->pipe, &out->parcel, HEAD_BYTES + count, NULL, &out->progress));
  if (out->has_ended)
    take_back(channel, g_steal_pointer(&out->parcel.handle));
  return out->has_ended ? -1 : (gssize)count;
}

guint64 clfx_channel_pass(ClfxChannel *channel, ClfxHandle handle) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&channel->mutex);
  take_back(channel, g_steal_pointer(&channel->outgoing));
  return DuplicateHandle(GetCurrentProcess(), (HANDLE)handle, channel->client, &channel->outgoing,
                         0, FALSE, DUPLICATE_SAME_ACCESS) != 0;
}

ClfxHandle clfx_channel_claim(ClfxChannel *channel, G_GNUC_UNUSED guint64 token) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&channel->mutex);
  return clfx_win32_handle(g_steal_pointer(&channel->incoming));
}

ClfxChannel *clfx_channel_new(ClfxHandle handle) {
  ClfxChannel *channel = g_new0(ClfxChannel, 1);
  g_mutex_init(&channel->mutex);
  channel->pipe = (HANDLE)handle;
  channel->in.progress.hEvent = CreateEventW(NULL, TRUE, TRUE, NULL);
  channel->out.progress.hEvent = CreateEventW(NULL, TRUE, TRUE, NULL);
  DWORD mode = PIPE_READMODE_MESSAGE, end = 0;
  ULONG client = 0;
  gboolean works = channel->in.progress.hEvent && channel->out.progress.hEvent &&
                   SetNamedPipeHandleState(channel->pipe, &mode, NULL, NULL) &&
                   GetNamedPipeInfo(channel->pipe, &end, NULL, NULL, NULL);
  if (works && (end & PIPE_SERVER_END)) {
    if (GetNamedPipeClientProcessId(channel->pipe, &client))
      channel->client = OpenProcess(PROCESS_DUP_HANDLE, FALSE, client);
    works = channel->client != NULL;
  }
  if (!works)
    clfx_channel_shut(channel);
  return channel;
}

static void stop(const ClfxChannel *channel, Direction *direction) {
  if (direction->is_pending)
    cancel(channel, direction);
  direction->is_pending = FALSE;
  direction->has_ended = TRUE;
}

void clfx_channel_shut(ClfxChannel *channel) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&channel->mutex);
  while (!channel->client && can_read(channel) && !channel->in.has_ended) {
    accept_handle(channel);
    channel->taken = channel->received;
  }
  stop(channel, &channel->in);
  stop(channel, &channel->out);
  close_if_any(&channel->pipe);
}

void clfx_channel_free(ClfxChannel *channel) {
  clfx_channel_shut(channel);
  take_back(channel, channel->outgoing);
  close_if_any(&channel->incoming);
  close_if_any(&channel->client);
  close_if_any(&channel->in.progress.hEvent);
  close_if_any(&channel->out.progress.hEvent);
  g_mutex_clear(&channel->mutex);
  g_free(channel);
}
