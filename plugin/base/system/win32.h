/* What the -win32.c files share. Texts are UTF-8 everywhere else, and are converted for each call.
 */
#pragma once

#include "plugin/base/system/handle.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* Windows fails with NULL in some calls, and with INVALID_HANDLE_VALUE in others. */
static inline ClfxHandle clfx_win32_handle(HANDLE handle) {
  return handle ? (ClfxHandle)handle : CLFX_NO_HANDLE;
}

/* g_free both. They are NULL for a text that is not Unicode. */
static inline wchar_t *clfx_win32_wide(const char *text) {
  return g_utf8_to_utf16(text, -1, NULL, NULL, NULL);
}

static inline char *clfx_win32_narrow(const wchar_t *text) {
  return g_utf16_to_utf8(text, -1, NULL, NULL, NULL);
}

/* Never keeps another process from reading, writing or deleting the file. */
HANDLE clfx_win32_open(const char *path, DWORD access, DWORD disposition);

/* The file of the program or DLL that holds this address. g_free it. */
char *clfx_win32_file_at(const void *address);

/* The security identifier of the process's user, as text, or NULL. g_free it. */
char *clfx_win32_user_of(HANDLE process);

/* Whether this process's user owns the object. */
gboolean clfx_win32_is_own(HANDLE object);

typedef struct {
  const char *program;
  const char *const *arguments; /* the first is the program's name */
  const char *variable, *value; /* one more in its environment, or NULL */
  HANDLE input;                 /* its standard input; it has no other stream */
  HANDLE inherited[2];          /* each keeps its value there, and may be NULL */
  HANDLE job;                   /* may be NULL */
} ClfxWin32Start;

/* Starts one of clfx's programs, with no console. NULL, with GetLastError() set, if that fails. */
HANDLE clfx_win32_start(ClfxWin32Start start);
