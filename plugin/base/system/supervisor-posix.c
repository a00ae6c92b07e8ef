#include "plugin/base/system/supervisor.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void detach(void) {
  /* A session of its own: Ctrl-C for one client must not stop another's job. */
  setsid();
  /* A driver's core file can run to gigabytes, and the client would wait while it is written. */
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  signal(SIGCHLD, SIG_DFL);
  /* Under a limit on file sizes, writes must fail and not kill. */
  signal(SIGXFSZ, SIG_IGN);
}

/* Returns FALSE if the supervisor is told to stop first. */
static gboolean wait_for_worker(pid_t worker, const sigset_t *signals, int *status) {
  while (waitpid(worker, status, WNOHANG) == 0) {
    const int number = sigwaitinfo(signals, NULL);
    if (number > 0 && number != SIGCHLD)
      return FALSE;
  }
  return TRUE;
}

static char *describe_crash(int status) {
  const int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  if (number == SIGKILL || number == SIGTERM || number == SIGINT || number == SIGHUP)
    return NULL;
  return number ? g_strdup(g_strsignal(number)) : g_strdup_printf("exit %d", WEXITSTATUS(status));
}

ClfxSupervision clfx_supervise(size_t state_bytes, ClfxEpilogue epilogue, void *data) {
  detach();
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGHUP);
  sigprocmask(SIG_SETMASK, &signals, NULL);

  int ends[2];
  void *state = mmap(NULL, state_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  const pid_t self = getpid(),
              worker = state != MAP_FAILED && pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
  if (worker == 0) {
    close(ends[1]);
    sigprocmask(SIG_UNBLOCK, &signals, NULL);
    return (ClfxSupervision){state, self, ends[0]};
  }
  int status = 0;
  g_autofree char *crash =
      worker > 0 && wait_for_worker(worker, &signals, &status) ? describe_crash(status) : NULL;
  epilogue(data, state, crash);
  /* The worker, any compiler that its driver started, and this process. */
  kill(-self, SIGKILL);
  _Exit(EXIT_FAILURE);
}

void clfx_supervised_exit(void) {
  _Exit(EXIT_SUCCESS);
}

gboolean clfx_supervisor_is_alive(const ClfxSupervision *supervision) {
  return getppid() == supervision->id;
}

void clfx_supervised_kill(int id) {
  if (id > 1 && id != getpgrp())
    kill(-id, SIGKILL);
}
