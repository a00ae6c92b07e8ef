#include "plugin/helper/supervisor.h"

#include "plugin/runner/wire/device-log.h"
#include "plugin/runner/wire/rendezvous.h"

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
  fcntl(CLFX_LISTENER_FD, F_SETFD, FD_CLOEXEC);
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

/* A kill by the user, or for lack of memory, is not held against the driver. */
static void record_crash(const ClfxHelperContext *context, int status) {
  const int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  if (context->state->leaving || number == SIGKILL || number == SIGTERM || number == SIGINT ||
      number == SIGHUP)
    return;
  g_autofree char *detail =
      number ? g_strdup(g_strsignal(number)) : g_strdup_printf("exit %d", WEXITSTATUS(status));
  g_auto(ClfxFailure) failure = {0};
  clfx_failure_set(&failure, CLFX_FAILURE_CRASH, context->state->phase, context->state->index,
                   detail);
  clfx_device_log_note_failure(context->place->log_path, &failure, FALSE);
}

G_GNUC_NORETURN static void finish(const ClfxHelperPlace *place) {
  clfx_rendezvous_withdraw(place->socket_path, place->inode);
  /* The worker, any compiler that its driver started, and this process. */
  kill(-getpid(), SIGKILL);
  _exit(EXIT_FAILURE);
}

ClfxHelperContext clfx_supervise(const ClfxHelperPlace *place) {
  detach();
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGHUP);
  sigprocmask(SIG_SETMASK, &signals, NULL);

  int ends[2];
  ClfxWorkerState *state =
      mmap(NULL, sizeof *state, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (state == MAP_FAILED || pipe2(ends, O_CLOEXEC) != 0)
    finish(place);
  state->index = CLFX_ANY_DEVICE;
  const ClfxHelperContext context = {place, state, ends[0]};

  const pid_t worker = fork();
  if (worker == 0) {
    close(ends[1]);
    sigprocmask(SIG_UNBLOCK, &signals, NULL);
    return context;
  }
  int status = 0;
  if (worker > 0 && wait_for_worker(worker, &signals, &status))
    record_crash(&context, status);
  finish(place);
}
