#include "plugin/runner/wire/rendezvous.h"

#include "plugin/base/error.h"
#include "plugin/base/folders.h"
#include "plugin/base/i18n.h"
#include "plugin/base/system.h"
#include "plugin/runner/wire/failure.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#define SUFFIX ".socket"
#define FOLDER_ATTEMPTS 5

static char *folder_path(void) {
  const char *runtime = g_getenv("XDG_RUNTIME_DIR");
  struct stat status;
  /* After su or sudo the variable may name another user's folder. */
  if (runtime && g_path_is_absolute(runtime) && stat(runtime, &status) == 0 &&
      S_ISDIR(status.st_mode) && status.st_uid == geteuid())
    return g_build_filename(runtime, "clfx", NULL);
  g_autofree char *path = g_strdup_printf("%s/clfx-%u", g_get_tmp_dir(), (unsigned)geteuid());
  return g_canonicalize_filename(path, NULL);
}

char *clfx_rendezvous_path(const char *fingerprint, int index) {
  g_autofree char *folder = folder_path();
  if (index == CLFX_ANY_DEVICE)
    return g_strdup_printf("%s/%s-best" SUFFIX, folder, fingerprint);
  return g_strdup_printf("%s/%s-%d" SUFFIX, folder, fingerprint, index);
}

static gboolean is_private(int folder) {
  struct stat status;
  return fstat(folder, &status) == 0 && status.st_uid == geteuid() &&
         (status.st_mode & (S_IRWXG | S_IRWXO)) == 0;
}

/* Closes `fd` and keeps errno. */
static int fail_closing(int fd) {
  const int cause = errno;
  close(fd);
  errno = cause;
  return -1;
}

typedef enum { CONNECT, LISTEN } Role;

static int open_socket(int folder, const char *path, Role role) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  if (g_strlcpy(address.sun_path, path, sizeof address.sun_path) >= sizeof address.sun_path) {
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *short_folder = clfx_descriptor_path(folder);
    g_snprintf(address.sun_path, sizeof address.sun_path, "%s/%s", short_folder, name);
  }
  const int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (fd < 0)
    return -1;
  const struct sockaddr *generic = (const struct sockaddr *)&address;
  const gboolean ready =
      role == CONNECT ? connect(fd, generic, sizeof address) == 0 && clfx_peer_is_same_user(fd)
                      : bind(fd, generic, sizeof address) == 0 && listen(fd, SOMAXCONN) == 0;
  return ready ? fd : fail_closing(fd);
}

int clfx_rendezvous_connect(const char *path) {
  g_autofree char *parent = g_path_get_dirname(path);
  const int folder = open(parent, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (folder < 0)
    return -1;
  const int fd = is_private(folder) ? open_socket(folder, path, CONNECT) : -1;
  close(folder);
  return fd;
}

/* The paths of the sockets in a folder whose names start with `prefix`. */
static GPtrArray *list_sockets(const char *parent, const char *prefix) {
  GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GDir) folder = g_dir_open(parent, 0, NULL);
  for (const char *name; folder && (name = g_dir_read_name(folder));)
    if (g_str_has_prefix(name, prefix) && g_str_has_suffix(name, SUFFIX))
      g_ptr_array_add(paths, g_build_filename(parent, name, NULL));
  return paths;
}

/* A helper killed together with its supervisor could not remove its own. */
static void remove_dead_sockets(int folder, const char *parent) {
  g_autoptr(GPtrArray) paths = list_sockets(parent, "");
  for (guint i = 0; i < paths->len; i++) {
    const int fd = open_socket(folder, paths->pdata[i], CONNECT);
    if (fd >= 0)
      close(fd);
    else if (errno == ECONNREFUSED)
      unlink(paths->pdata[i]);
  }
}

static int fail_with_errno(const char *path, GError **error) {
  g_set_error(error, CLFX_ERROR, CLFX_ERROR_DEVICE, "%s: %s", path, g_strerror(errno));
  return -1;
}

/* A helper that exits may remove the folder between any two steps here. */
static int make_and_lock_folder(const char *parent, GError **error) {
  for (int attempt = 0; attempt < FOLDER_ATTEMPTS; attempt++) {
    if (mkdir(parent, 0700) != 0 && errno != EEXIST)
      break;
    const int folder = clfx_folder_lock(parent);
    if (folder < 0)
      continue;
    struct stat status;
    if (fstat(folder, &status) == 0 && clfx_rendezvous_is_listed(parent, status.st_ino))
      return folder;
    clfx_folder_unlock(folder);
  }
  return fail_with_errno(parent, error);
}

static int start_and_connect(int folder, const char *path, ClfxHelperStart start, void *data,
                             GError **error) {
  unlink(path);
  const int listener = open_socket(folder, path, LISTEN);
  if (listener < 0)
    return fail_with_errno(path, error);
  struct stat status;
  int fd = lstat(path, &status) == 0 ? open_socket(folder, path, CONNECT) : -1;
  if (fd < 0)
    fail_with_errno(path, error);
  else if (!start(data, listener, status.st_ino, error))
    fd = fail_closing(fd);
  close(listener);
  if (fd < 0)
    unlink(path);
  return fd;
}

int clfx_rendezvous_connect_or_start(const char *path, ClfxHelperStart start, void *data,
                                     GError **error) {
  g_autofree char *parent = g_path_get_dirname(path);
  const int folder = make_and_lock_folder(parent, error);
  if (folder < 0)
    return -1;
  int fd = -1;
  if (!is_private(folder)) {
    g_set_error(error, CLFX_ERROR, CLFX_ERROR_DEVICE,
                _("The folder %s must belong to you and be closed to other users."), parent);
  } else if ((fd = open_socket(folder, path, CONNECT)) < 0) {
    remove_dead_sockets(folder, parent);
    fd = start_and_connect(folder, path, start, data, error);
  }
  clfx_folder_unlock(folder);
  return fd;
}

int clfx_rendezvous_accept(int listener) {
  const int fd = accept4(listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
  return fd < 0 || clfx_peer_is_same_user(fd) ? fd : fail_closing(fd);
}

gboolean clfx_rendezvous_is_listed(const char *path, guint64 inode) {
  struct stat status;
  return lstat(path, &status) == 0 && (inode == CLFX_ANY_INODE || status.st_ino == inode);
}

void clfx_rendezvous_withdraw(const char *path, guint64 inode) {
  g_autofree char *parent = g_path_get_dirname(path);
  const int folder = clfx_folder_lock(parent);
  if (folder < 0)
    return;
  if (is_private(folder) && clfx_rendezvous_is_listed(path, inode) && unlink(path) == 0)
    rmdir(parent);
  clfx_folder_unlock(folder);
}

void clfx_rendezvous_withdraw_all(const char *fingerprint) {
  g_autofree char *parent = folder_path();
  g_autoptr(GPtrArray) paths = list_sockets(parent, fingerprint);
  for (guint i = 0; i < paths->len; i++)
    clfx_rendezvous_withdraw(paths->pdata[i], CLFX_ANY_INODE);
}
