#include "plugin/base/system/files.h"

#include "plugin/base/i18n.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <gio/gio.h>
#include <glob.h>
#include <linux/limits.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#define ACCESS_LIST "system.posix_acl_access"

gboolean clfx_may_write(const char *path) {
  return access(path, W_OK) == 0;
}

void clfx_file_touch(const char *path) {
  utimensat(AT_FDCWD, path, NULL, 0);
}

FILE *clfx_file_open_to_read(const char *path) {
  return fopen(path, "rbe");
}

gboolean clfx_may_read(const char *path) {
  return access(path, R_OK) == 0;
}

ClfxFileStatus clfx_file_status(const char *path) {
  struct stat status = {0};
  stat(path, &status);
  return (ClfxFileStatus){(gint64)status.st_ino,
                          status.st_size,
                          {status.st_ctim.tv_sec, status.st_ctim.tv_nsec},
                          {status.st_mtim.tv_sec, status.st_mtim.tv_nsec}};
}

char *clfx_real_path(const char *path) {
  return realpath(path, NULL);
}

gboolean clfx_name_matches(const char *pattern, const char *name, gboolean hides) {
  return fnmatch(pattern, name, FNM_CASEFOLD | (hides ? FNM_PERIOD : 0)) == 0;
}

GStrv clfx_expand_pattern(const char *pattern) {
  glob_t found = {0};
  GStrv paths = glob(pattern, 0, NULL, &found) == 0 ? g_strdupv(found.gl_pathv) : g_new0(char *, 1);
  globfree(&found);
  return paths;
}

gboolean clfx_make_link(const char *existing, const char *path) {
  return link(existing, path) == 0;
}

gboolean clfx_make_symbolic_link(const char *target, const char *path) {
  return symlink(target, path) == 0;
}

gboolean clfx_write_at(int descriptor, const void *bytes, size_t size, guint64 at) {
  for (ssize_t count = 0; size; bytes = (const char *)bytes + count, size -= count, at += count)
    if ((count = pwrite(descriptor, bytes, size, (off_t)at)) < 0)
      return FALSE;
  return TRUE;
}

gboolean clfx_file_can_grow(const char *path) {
  const int file = open(path, O_WRONLY | O_CLOEXEC);
  if (file < 0)
    return FALSE;
  const off_t size = lseek(file, 0, SEEK_END);
  const int code = write(file, "", 1) == 1 && ftruncate(file, size) == 0 ? 0 : errno;
  close(file);
  errno = code;
  return !code;
}

gboolean clfx_fail_to_write(GError **error, int code) {
  g_set_error(error, G_IO_ERROR, g_io_error_from_errno(code), _("The result cannot be written: %s"),
              g_strerror(code));
  return FALSE;
}

static gboolean copy_attribute(int file, const char *replaced, const char *name) {
  g_autofree char *value = g_malloc(XATTR_SIZE_MAX), *own = g_malloc(XATTR_SIZE_MAX);
  const ssize_t size = getxattr(replaced, name, value, XATTR_SIZE_MAX);
  /* A security label is mostly the same already, and not the user's to set. */
  return size >= 0 && ((fgetxattr(file, name, own, XATTR_SIZE_MAX) == size &&
                        memcmp(own, value, (size_t)size) == 0) ||
                       fsetxattr(file, name, value, (size_t)size, 0) == 0);
}

static gboolean take_over_attributes(int file, const char *replaced, GError **error) {
  /* The kernel's own hashes of the old content, and privileges, which no write keeps. */
  static const char *const stale[] = {"security.ima", "security.evm", "security.capability", NULL};
  /* A new file inherits its folder's default list, which may let more people read it. */
  fremovexattr(file, ACCESS_LIST);
  g_autofree char *names = g_malloc(XATTR_LIST_MAX);
  const ssize_t size = listxattr(replaced, names, XATTR_LIST_MAX);
  if (size < 0)
    return errno == ENOTSUP || clfx_fail_to_write(error, errno);
  for (const char *name = names; name < names + size; name += strlen(name) + 1)
    if (!g_strv_contains(stale, name) && !copy_attribute(file, replaced, name)) {
      const int code = errno;
      g_autofree char *shown = g_utf8_make_valid(name, -1);
      g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED,
                  _("The file that its result would replace has the attribute “%s”, which cannot "
                    "be given to the result: %s"),
                  shown, g_strerror(code));
      return FALSE;
    }
  return TRUE;
}

static gboolean take_over_permissions(int file, const char *replaced, GError **error) {
  struct stat old, own;
  if (stat(replaced, &old) != 0 || fstat(file, &own) != 0)
    return TRUE;
  if ((old.st_uid != own.st_uid || old.st_gid != own.st_gid) &&
      fchown(file, old.st_uid, old.st_gid) != 0) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED,
                        _("The file that its result would replace has an owner or a group that "
                          "you cannot give to the result."));
    return FALSE;
  }
  if (!take_over_attributes(file, replaced, error))
    return FALSE;
  return (fstat(file, &own) == 0 && old.st_mode == own.st_mode) ||
         fchmod(file, old.st_mode & 07777) == 0 || clfx_fail_to_write(error, errno);
}

gboolean clfx_file_take_place_of(const char *path, const char *replaced, GError **error) {
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return clfx_fail_to_write(error, errno);
  const gboolean sealed = take_over_permissions(file, replaced, error) &&
                          (fsync(file) == 0 || errno == EINVAL || clfx_fail_to_write(error, errno));
  close(file);
  return sealed;
}
