/* The worker is the same program, started again in a job that ends with the supervisor. */
#include "plugin/base/system/supervisor.h"

#include "plugin/base/system/machine.h"
#include "plugin/base/system/shared-memory.h"
#include "plugin/base/system/win32.h"

#include <stdlib.h>

/* In the worker: the handles of the state and of the supervisor. */
#define VARIABLE "CLFX_SUPERVISION"

/* What Task Manager and taskkill give a process that they end. */
#define KILLED 1

static LONG WINAPI end_at_once(EXCEPTION_POINTERS *crash) {
  TerminateProcess(GetCurrentProcess(), crash->ExceptionRecord->ExceptionCode);
  return EXCEPTION_EXECUTE_HANDLER;
}

static ClfxSupervision become_worker(const char *handles) {
  /* The client would wait while Windows writes a report or shows a dialog. */
  SetUnhandledExceptionFilter(end_at_once);
  char *rest = NULL;
  const ClfxHandle state = g_ascii_strtoll(handles, &rest, 10),
                   supervisor = g_ascii_strtoll(rest, NULL, 10);
  void *memory = clfx_shared_memory_map(state).memory;
  if (!memory)
    TerminateProcess(GetCurrentProcess(), KILLED);
  g_unsetenv(VARIABLE);
  return (ClfxSupervision){memory, (int)GetProcessId((HANDLE)supervisor), supervisor};
}

static HANDLE start_worker(ClfxHandle state) {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                     JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                     JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION};
  HANDLE job = CreateJobObjectW(NULL, NULL), input = GetStdHandle(STD_INPUT_HANDLE);
  HANDLE self =
      OpenProcess(SYNCHRONIZE | PROCESS_QUERY_LIMITED_INFORMATION, FALSE, GetCurrentProcessId());
  if (!self || !job ||
      !SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits))
    return NULL;
  g_autofree char *program = clfx_own_file();
  g_autofree char *handles =
      g_strdup_printf("%" G_GINTPTR_FORMAT " %" G_GINTPTR_FORMAT, state, (ClfxHandle)self);
  g_auto(GStrv) arguments = clfx_own_arguments(NULL);
  HANDLE worker = clfx_win32_start((ClfxWin32Start){program,
                                                    (const char *const *)arguments,
                                                    VARIABLE,
                                                    handles,
                                                    input,
                                                    {(HANDLE)state, self},
                                                    job});
  /* It is a client's pipe, which has to close when the worker closes it. */
  CloseHandle(input);
  return worker;
}

static char *wait_for_crash(HANDLE worker) {
  DWORD code = KILLED;
  WaitForSingleObject(worker, INFINITE);
  GetExitCodeProcess(worker, &code);
  /* An exception's code is known by its hexadecimal form. */
  return code == KILLED ? NULL : g_strdup_printf(code >> 31 ? "0x%08lX" : "exit %lu", code);
}

ClfxSupervision clfx_supervise(size_t state_bytes, ClfxEpilogue epilogue, void *data) {
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
  const char *handles = g_getenv(VARIABLE);
  if (handles)
    return become_worker(handles);
  ClfxHandle handle = CLFX_NO_HANDLE;
  const void *state = clfx_shared_memory_new(state_bytes, &handle).memory;
  HANDLE worker = state ? start_worker(handle) : NULL;
  g_autofree char *crash = worker ? wait_for_crash(worker) : NULL;
  epilogue(data, state, crash);
  clfx_supervised_exit();
}

/* _Exit() would still let each DLL clean up. */
void clfx_supervised_exit(void) {
  TerminateProcess(GetCurrentProcess(), EXIT_SUCCESS);
  abort();
}

gboolean clfx_supervisor_is_alive(const ClfxSupervision *supervision) {
  return !clfx_handle_wait(supervision->ended, CLFX_NOT_AT_ALL);
}

void clfx_supervised_kill(int id) {
  HANDLE supervisor = id > 0 ? OpenProcess(PROCESS_TERMINATE, FALSE, (DWORD)id) : NULL;
  if (supervisor) {
    TerminateProcess(supervisor, KILLED);
    CloseHandle(supervisor);
  }
}
