#include "plugin/batch/staging.h"

#include "plugin/base/i18n.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define PREFIX ".clfx-partial-"

struct ClfxStaging {
  char *destination, *folder, *path;
  int lock;
};

static gboolean fail(GError **error, int code) {
  g_set_error(error, G_IO_ERROR, g_io_error_from_errno(code), _("The result cannot be written: %s"),
              g_strerror(code));
  return FALSE;
}

static int open_folder(const char *folder) {
  return open(folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

static void remove_folder(const char *folder) {
  g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
  for (const char *name; entries && (name = g_dir_read_name(entries));) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_unlink(path);
  }
  g_rmdir(folder);
}

ClfxStaging *clfx_staging_new(const char *destination, GError **error) {
  g_autofree char *parent = g_path_get_dirname(destination);
  g_autofree char *name = g_path_get_basename(destination);
  for (;;) {
    g_autofree char *folder = g_build_filename(parent, PREFIX "XXXXXX", NULL);
    if (!g_mkdtemp(folder)) {
      fail(error, errno);
      return NULL;
    }
    const int lock = open_folder(folder);
    flock(lock, LOCK_EX);
    /* Another batch may have swept it away before it was locked. */
    if (g_file_test(folder, G_FILE_TEST_IS_DIR)) {
      ClfxStaging *staging = g_new(ClfxStaging, 1);
      *staging = (ClfxStaging){g_strdup(destination), g_strdup(folder),
                               g_build_filename(folder, name, NULL), lock};
      return staging;
    }
    close(lock);
  }
}

const char *clfx_staging_path(const ClfxStaging *staging) {
  return staging->path;
}

/* Returns an errno value, or 0. Not every saver notices that the disk filled up under it. */
static int flush(const char *path) {
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return errno;
  int code = fsync(file) == 0 || errno == EINVAL ? 0 : errno;
  struct statvfs disk;
  if (fstatvfs(file, &disk) == 0 && disk.f_blocks > 0 &&
      (geteuid() == 0 ? disk.f_bfree : disk.f_bavail) == 0)
    code = ENOSPC;
  close(file);
  return code;
}

gboolean clfx_staging_commit(ClfxStaging *staging, gboolean overwrite, GError **error) {
  const int code = flush(staging->path);
  if (code)
    return fail(error, code);
  if (!overwrite) {
    /* A link never replaces a file. Not every file system has links, though. */
    if (link(staging->path, staging->destination) == 0)
      return TRUE;
    if (errno == EEXIST || g_file_test(staging->destination, G_FILE_TEST_EXISTS))
      return fail(error, EEXIST);
  }
  return g_rename(staging->path, staging->destination) == 0 || fail(error, errno);
}

void clfx_staging_free(ClfxStaging *staging) {
  remove_folder(staging->folder);
  close(staging->lock);
  g_free(staging->destination);
  g_free(staging->folder);
  g_free(staging->path);
  g_free(staging);
}

void clfx_staging_sweep(const char *folder) {
  g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
  for (const char *name; entries && (name = g_dir_read_name(entries));) {
    if (!g_str_has_prefix(name, PREFIX))
      continue;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    const int lock = open_folder(path);
    if (lock < 0)
      continue;
    if (flock(lock, LOCK_EX | LOCK_NB) == 0)
      remove_folder(path);
    close(lock);
  }
}
