#include "plugin/base/system/files.h"

#include "plugin/base/system/win32.h"

#include <errno.h>
#include <glib/gstdio.h>

/* Windows counts in tenths of a microsecond, from 1601. */
#define TICKS_PER_SECOND 10000000
#define SECONDS_BEFORE_1970 G_GINT64_CONSTANT(11644473600)

HANDLE clfx_win32_open(const char *path, DWORD access, DWORD disposition) {
  g_autofree wchar_t *wide = clfx_win32_wide(path);
  /* The last flag lets it open a folder. */
  HANDLE file = CreateFileW(wide, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                            NULL, disposition, FILE_FLAG_BACKUP_SEMANTICS, NULL);
  return file == INVALID_HANDLE_VALUE ? NULL : file;
}

/* _waccess() does not look at access lists. */
gboolean clfx_may_write(const char *path) {
  HANDLE file = clfx_win32_open(path, FILE_WRITE_DATA, OPEN_EXISTING);
  if (file)
    CloseHandle(file);
  else
    errno = EACCES;
  return file != NULL;
}

void clfx_file_touch(const char *path) {
  g_utime(path, NULL);
}

FILE *clfx_file_open_to_read(const char *path) {
  g_autofree wchar_t *wide = clfx_win32_wide(path);
  errno = EINVAL;
  return wide ? _wfopen(wide, L"rbN") : NULL;
}

static void split_time(gint64 ticks, gint64 time[2]) {
  time[0] = ticks / TICKS_PER_SECOND - SECONDS_BEFORE_1970;
  time[1] = ticks % TICKS_PER_SECOND * 100;
}

ClfxFileStatus clfx_file_status(const char *path) {
  HANDLE file = clfx_win32_open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
  ClfxFileStatus status = {0};
  BY_HANDLE_FILE_INFORMATION facts;
  FILE_BASIC_INFO times;
  if (file && GetFileInformationByHandle(file, &facts) &&
      GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times)) {
    status.inode = (gint64)((guint64)facts.nFileIndexHigh << 32 | facts.nFileIndexLow);
    status.size = (gint64)((guint64)facts.nFileSizeHigh << 32 | facts.nFileSizeLow);
    /* FAT keeps no time of change. */
    split_time(MAX(times.ChangeTime.QuadPart, times.LastWriteTime.QuadPart), status.changed);
    split_time(times.LastWriteTime.QuadPart, status.modified);
  }
  clfx_handle_close(clfx_win32_handle(file));
  return status;
}
