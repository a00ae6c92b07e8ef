/* Runs jobs where the user wants them, and on the CPU when a device fails. This is what menus,
 * scripts, previews and batches call. A runner runs one job at a time, on any thread. */
#pragma once

#include "plugin/engine/engine.h"

typedef struct {
  char *device; /* what computed the result: starts with "opencl" or "cpu" */
  char *notice; /* for the user: why it was another device, or a warning about a setting; or NULL */
  ClfxStatistics statistics;
} ClfxOutcome;

void clfx_outcome_clear(ClfxOutcome *outcome);

typedef struct ClfxRunner ClfxRunner;

/* Cheap: it touches no device. It gives each notice once in its life. */
ClfxRunner *clfx_runner_new(void);

/* For a dialog, which shows the warnings about settings itself, for as long as they hold. */
void clfx_runner_leave_out_warnings(ClfxRunner *runner);

/* For a guest in another program's process: a job that wants an outline runs in the helper even on
 * the CPU, so that neither the model nor its libraries are loaded here. */
void clfx_runner_keep_network_out(ClfxRunner *runner);

void clfx_runner_free(ClfxRunner *runner);

/* Fails only for bad input, lack of memory, transport or cancellation. */
gboolean clfx_runner_run(ClfxRunner *runner, const ClfxJob *job, GCancellable *cancellable,
                         ClfxOutcome *outcome, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClfxRunner, clfx_runner_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClfxOutcome, clfx_outcome_clear)
