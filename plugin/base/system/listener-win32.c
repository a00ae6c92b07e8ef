/* Named pipes, which only this user can open, and only on this computer. A listener's id is a
 * random number: its file holds it, and its pipe is named after it. */
#include "plugin/base/system/listener.h"

#include "plugin/base/error.h"
#include "plugin/base/system/lock.h"
#include "plugin/base/system/win32.h"

#include <glib/gstdio.h>
#include <sddl.h>

enum { PIPE_BYTES = 256 << 10, FOLDER_ATTEMPTS = 5 };

/* A pipe takes one client at a time, and none while its process is still starting. */
#define BUSY_SECONDS 5.0

char *clfx_listener_folder(void) {
  return g_build_filename(g_get_user_runtime_dir(), "clfx", NULL);
}

/* 0 where there is none. */
static guint64 read_id(const char *path) {
  HANDLE file = clfx_win32_open(path, GENERIC_READ, OPEN_EXISTING);
  guint64 id = 0;
  DWORD size = 0;
  const gboolean is_whole =
      file && ReadFile(file, &id, sizeof id, &size, NULL) && size == sizeof id;
  clfx_handle_close(clfx_win32_handle(file));
  return is_whole ? id : 0;
}

static gboolean write_id(const char *path, guint64 id) {
  HANDLE file = clfx_win32_open(path, GENERIC_WRITE, CREATE_ALWAYS);
  DWORD size = 0;
  const gboolean written = file && WriteFile(file, &id, sizeof id, &size, NULL);
  clfx_handle_close(clfx_win32_handle(file));
  return written;
}

static char *pipe_name(guint64 id) {
  return g_strdup_printf("\\\\.\\pipe\\clfx-%016" G_GINT64_MODIFIER "x", id);
}

/* `flags` may ask for the first instance. NULL if it fails. */
static HANDLE make_instance(guint64 id, DWORD flags) {
  g_autofree char *user = clfx_win32_user_of(GetCurrentProcess()), *name = pipe_name(id);
  g_autofree char *rule = user ? g_strdup_printf("O:%sD:P(A;;GA;;;%s)", user, user) : NULL;
  SECURITY_ATTRIBUTES security = {.nLength = sizeof security};
  if (!rule || !ConvertStringSecurityDescriptorToSecurityDescriptorA(
                   rule, SDDL_REVISION_1, &security.lpSecurityDescriptor, NULL))
    return NULL;
  HANDLE pipe =
      CreateNamedPipeA(name, PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | flags,
                       PIPE_TYPE_MESSAGE | PIPE_READMODE_MESSAGE | PIPE_REJECT_REMOTE_CLIENTS,
                       PIPE_UNLIMITED_INSTANCES, PIPE_BYTES, PIPE_BYTES, 0, &security);
  LocalFree(security.lpSecurityDescriptor);
  return pipe == INVALID_HANDLE_VALUE ? NULL : pipe;
}

/* Anyone can take the name of a pipe that has gone, so its owner is checked, and its server is not
 * allowed to act as this user. */
static ClfxChannel *connect_to(guint64 id) {
  g_autofree char *name = pipe_name(id);
  const ClfxWait wait = clfx_wait_seconds(BUSY_SECONDS, NULL);
  for (int left = 1; id && left > 0; left = clfx_wait_milliseconds(wait)) {
    HANDLE pipe =
        CreateFileA(name, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_EXISTING,
                    FILE_FLAG_OVERLAPPED | SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION, NULL);
    if (pipe != INVALID_HANDLE_VALUE) {
      if (clfx_win32_is_own(pipe))
        return clfx_channel_new((ClfxHandle)pipe);
      CloseHandle(pipe);
      break;
    }
    if (GetLastError() != ERROR_PIPE_BUSY)
      break;
    /* In short turns, since the wait does not end if the pipe goes. */
    WaitNamedPipeA(name, 50);
  }
  return NULL;
}

ClfxChannel *clfx_listener_connect(const char *path) {
  return connect_to(read_id(path));
}

/* A helper killed together with its supervisor could not remove its own. */
static void remove_dead_files(const char *folder) {
  g_autoptr(GPtrArray) paths = clfx_listener_list(folder, "");
  for (guint i = 0; i < paths->len; i++) {
    g_autofree char *name = pipe_name(read_id(paths->pdata[i]));
    if (!WaitNamedPipeA(name, 1) && GetLastError() == ERROR_FILE_NOT_FOUND)
      g_unlink(paths->pdata[i]);
  }
}

static gboolean fail(const char *path, GError **error) {
  g_autofree char *cause = g_win32_error_message((int)GetLastError());
  g_set_error(error, CLFX_ERROR, CLFX_ERROR_DEVICE, "%s: %s", path, cause);
  return FALSE;
}

/* A helper that exits may remove the folder between the two steps. */
static ClfxHandle make_and_lock_folder(const char *folder, GError **error) {
  for (int attempt = 0; attempt < FOLDER_ATTEMPTS; attempt++) {
    g_mkdir_with_parents(folder, 0700);
    const ClfxHandle lock = clfx_lock(folder, CLFX_LOCK_FOLDER, CLFX_LOCK_BRIEFLY);
    if (lock != CLFX_NO_HANDLE)
      return lock;
  }
  fail(folder, error);
  return CLFX_NO_HANDLE;
}

/* The pipe's first instance is the process's standard input. */
static gboolean start(const char *const *arguments, HANDLE first, guint64 id, GError **error) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_autofree char *last = g_strdup_printf("%" G_GUINT64_FORMAT, id);
  g_strv_builder_addv(builder, (const char **)arguments + 1);
  g_strv_builder_add(builder, last);
  g_auto(GStrv) all = g_strv_builder_end(builder);
  HANDLE process = clfx_win32_start((ClfxWin32Start){
      .program = arguments[0], .arguments = (const char *const *)all, .input = first});
  if (!process)
    return fail(arguments[0], error);
  CloseHandle(process);
  return TRUE;
}

static ClfxChannel *start_and_connect(const char *path, const char *const *arguments,
                                      GError **error) {
  const guint64 id = (guint64)g_random_int() << 32 | g_random_int() | 1;
  HANDLE first = make_instance(id, FILE_FLAG_FIRST_PIPE_INSTANCE);
  ClfxChannel *channel = first ? connect_to(id) : NULL;
  const gboolean started =
      channel && write_id(path, id) ? start(arguments, first, id, error) : fail(path, error);
  clfx_handle_close(clfx_win32_handle(first));
  if (!started) {
    g_clear_pointer(&channel, clfx_channel_free);
    g_unlink(path);
  }
  return channel;
}

ClfxChannel *clfx_listener_connect_or_start(const char *path, const char *const *arguments,
                                            GError **error) {
  g_autofree char *folder = g_path_get_dirname(path);
  const ClfxHandle lock = make_and_lock_folder(folder, error);
  if (lock == CLFX_NO_HANDLE)
    return NULL;
  ClfxChannel *channel = clfx_listener_connect(path);
  if (!channel) {
    remove_dead_files(folder);
    channel = start_and_connect(path, arguments, error);
  }
  clfx_unlock(lock);
  return channel;
}

static gboolean is_same_user(HANDLE pipe) {
  ULONG id = 0;
  HANDLE client = GetNamedPipeClientProcessId(pipe, &id)
                      ? OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, id)
                      : NULL;
  if (!client)
    return FALSE;
  g_autofree char *theirs = clfx_win32_user_of(client),
                  *ours = clfx_win32_user_of(GetCurrentProcess());
  CloseHandle(client);
  return ours && g_strcmp0(ours, theirs) == 0;
}

/* The instance that the next client gets. The event is set once it has. */
static HANDLE vacant;
static OVERLAPPED arrival;

static void offer(HANDLE instance) {
  vacant = instance;
  ResetEvent(arrival.hEvent);
  if (vacant && (ConnectNamedPipe(vacant, &arrival) || GetLastError() != ERROR_IO_PENDING))
    SetEvent(arrival.hEvent);
}

ClfxChannel *clfx_listener_accept(G_GNUC_UNUSED const char *path, guint64 id, ClfxWait wait) {
  if (!arrival.hEvent) {
    arrival.hEvent = CreateEventW(NULL, TRUE, FALSE, NULL);
    /* A compiler that a driver starts must not keep the pipe open. */
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    SetHandleInformation(input, HANDLE_FLAG_INHERIT, 0);
    SetStdHandle(STD_INPUT_HANDLE, NULL);
    offer(input);
  } else if (!vacant) {
    offer(make_instance(id, 0));
  }
  if (!clfx_handle_wait((ClfxHandle)arrival.hEvent, wait))
    return NULL;
  HANDLE pipe = vacant;
  offer(make_instance(id, 0));
  if (is_same_user(pipe))
    return clfx_channel_new((ClfxHandle)pipe);
  CloseHandle(pipe);
  return NULL;
}

gboolean clfx_listener_is_listed(const char *path, guint64 id) {
  return id == CLFX_ANY_LISTENER ? g_file_test(path, G_FILE_TEST_EXISTS) : read_id(path) == id;
}

void clfx_listener_withdraw(const char *path, guint64 id) {
  g_autofree char *folder = g_path_get_dirname(path);
  const ClfxHandle lock = clfx_lock(folder, CLFX_LOCK_FOLDER, CLFX_LOCK_BRIEFLY);
  if (lock != CLFX_NO_HANDLE && clfx_listener_is_listed(path, id) && g_unlink(path) == 0)
    g_rmdir(folder);
  clfx_unlock(lock);
}
