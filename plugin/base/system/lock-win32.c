/* A mutex that is named after the path. The thread that locks has to unlock. */
#include "plugin/base/system/lock.h"

#include "plugin/base/system/win32.h"

#include <errno.h>

ClfxHandle clfx_lock(const char *path, G_GNUC_UNUSED ClfxLockKind kind, ClfxLockPatience patience) {
  static const DWORD milliseconds[] = {
      [CLFX_LOCK_WAIT] = INFINITE, [CLFX_LOCK_TRY] = 0, [CLFX_LOCK_BRIEFLY] = 200};
  g_autofree char *full = g_canonicalize_filename(path, NULL), *folded = g_utf8_casefold(full, -1);
  g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, folded, -1);
  g_autofree char *name = g_strconcat("Local\\clfx-", digest, NULL);
  HANDLE mutex = CreateMutexA(NULL, FALSE, name);
  /* An elevated process's mutex is closed to the others. As on a file system without locks, this
   * one is then granted. */
  if (!mutex)
    mutex = CreateMutexA(NULL, FALSE, NULL);
  const gboolean is_held =
      mutex && (WaitForSingleObject(mutex, milliseconds[patience]) != WAIT_TIMEOUT ||
                patience == CLFX_LOCK_BRIEFLY);
  if (is_held && g_file_test(path, G_FILE_TEST_EXISTS))
    return (ClfxHandle)mutex;
  clfx_unlock(clfx_win32_handle(mutex));
  errno = is_held ? ENOENT : EAGAIN;
  return CLFX_NO_HANDLE;
}

void clfx_unlock(ClfxHandle lock) {
  if (lock != CLFX_NO_HANDLE)
    ReleaseMutex((HANDLE)lock);
  clfx_handle_close(lock);
}
