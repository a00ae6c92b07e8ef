/* GLib's g_spawn is not used: it needs a helper program of its own, and passes no handle. */
#include "plugin/base/system/win32.h"

#include <string.h>

/* Backslashes count double only before a quotation mark. */
static wchar_t *command_line(const char *const *arguments) {
  g_autoptr(GString) line = g_string_new(NULL);
  for (const char *const *argument = arguments; *argument; argument++) {
    g_string_append(line, line->len ? " \"" : "\"");
    for (const char *at = *argument; *at; at++) {
      const char next = at[strspn(at, "\\")];
      if (next == '"' || next == '\0')
        g_string_append_c(line, '\\');
      g_string_append_c(line, *at);
    }
    g_string_append_c(line, '"');
  }
  return clfx_win32_wide(line->str);
}

static wchar_t *environment_block(const char *libraries, const char *variable, const char *value) {
  g_autofree char *path = g_strjoin(G_SEARCHPATH_SEPARATOR_S, libraries, g_getenv("PATH"), NULL);
  g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "PATH", path, TRUE);
  if (variable)
    environment = g_environ_setenv(environment, variable, value, TRUE);
  GArray *block = g_array_new(TRUE, FALSE, sizeof(wchar_t));
  for (char **entry = environment; *entry; entry++) {
    g_autofree wchar_t *wide = clfx_win32_wide(*entry);
    if (wide)
      g_array_append_vals(block, wide, (guint)wcslen(wide) + 1);
  }
  return (wchar_t *)g_array_free(block, FALSE);
}

/* The program needs the host's GLib, which is neither beside it nor always on the PATH. */
static gboolean create(const ClfxWin32Start *start, STARTUPINFOEXW *startup,
                       PROCESS_INFORMATION *started) {
  g_autofree char *glib = clfx_win32_file_at(&glib_major_version);
  g_autofree char *libraries = g_path_get_dirname(glib);
  g_autofree wchar_t *program = clfx_win32_wide(start->program),
                     *line = command_line(start->arguments), *folder = clfx_win32_wide(libraries),
                     *environment = environment_block(libraries, start->variable, start->value);
  return CreateProcessW(program, line, NULL, NULL, TRUE,
                        DETACHED_PROCESS | CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT |
                            EXTENDED_STARTUPINFO_PRESENT,
                        environment, folder, &startup->StartupInfo, started);
}

/* It inherits only the listed handles: GIMP waits until its pipes are closed. */
static gboolean create_inheriting(const ClfxWin32Start *start, PROCESS_INFORMATION *started) {
  HANDLE handles[1 + G_N_ELEMENTS(start->inherited)] = {start->input};
  size_t count = 1;
  for (size_t i = 0; i < G_N_ELEMENTS(start->inherited); i++)
    if (start->inherited[i])
      handles[count++] = start->inherited[i];
  for (size_t i = 0; i < count; i++)
    SetHandleInformation(handles[i], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  SIZE_T size = 0;
  InitializeProcThreadAttributeList(NULL, 1, 0, &size);
  g_autofree void *list = g_malloc(size);
  if (!InitializeProcThreadAttributeList(list, 1, 0, &size))
    return FALSE;
  /* Without FORCEOFFFEEDBACK the pointer shows that a program is starting. */
  STARTUPINFOEXW startup = {{.cb = sizeof startup,
                             .dwFlags = STARTF_USESTDHANDLES | STARTF_FORCEOFFFEEDBACK,
                             .hStdInput = start->input},
                            list};
  const gboolean created = UpdateProcThreadAttribute(list, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                                     handles, count * sizeof(HANDLE), NULL, NULL) &&
                           create(start, &startup, started);
  const DWORD cause = GetLastError();
  DeleteProcThreadAttributeList(list);
  SetLastError(cause);
  return created;
}

HANDLE clfx_win32_start(ClfxWin32Start start) {
  PROCESS_INFORMATION started = {0};
  if (!create_inheriting(&start, &started))
    return NULL;
  /* Before it runs, so that all that it starts is in the job too. */
  if (start.job)
    AssignProcessToJobObject(start.job, started.hProcess);
  ResumeThread(started.hThread);
  CloseHandle(started.hThread);
  return started.hProcess;
}
