#include "plugin/base/system/win32.h"

ClfxHandle clfx_handle_copy(ClfxHandle handle) {
  HANDLE self = GetCurrentProcess(), copy = NULL;
  /* To Windows, CLFX_NO_HANDLE means this process. */
  if (handle != CLFX_NO_HANDLE)
    DuplicateHandle(self, (HANDLE)handle, self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS);
  return clfx_win32_handle(copy);
}

void clfx_handle_close(ClfxHandle handle) {
  if (handle != CLFX_NO_HANDLE)
    CloseHandle((HANDLE)handle);
}

gboolean clfx_handle_wait(ClfxHandle handle, ClfxWait wait) {
  GPollFD cancel = {0};
  const gboolean cancels = g_cancellable_make_pollfd(wait.cancellable, &cancel);
  const HANDLE handles[] = {(HANDLE)handle, (HANDLE)cancel.fd};
  DWORD result = WAIT_TIMEOUT;
  for (int left = 1; left > 0 && result == WAIT_TIMEOUT;) {
    left = clfx_wait_milliseconds(wait);
    result = WaitForMultipleObjects(cancels ? 2 : 1, handles, FALSE, (DWORD)left);
  }
  if (cancels)
    g_cancellable_release_fd(wait.cancellable);
  return result == WAIT_OBJECT_0;
}
