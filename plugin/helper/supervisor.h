/* The helper is two processes. The worker loads the driver and serves clients. Its parent, the
 * supervisor, only waits: it records a crash even if no client saw it, and clears up. */
#pragma once

#include "plugin/runner/wire/helper-place.h"

#include <stdatomic.h>

/* Memory that both share: what the worker was doing, should it die. */
typedef struct {
  atomic_int phase; /* ClfxPhase */
  atomic_int index;
  atomic_bool leaving; /* it exits by its own choice */
} ClfxWorkerState;

typedef struct {
  const ClfxHelperPlace *place;
  ClfxWorkerState *state;
  int supervisor_fd; /* closes, for whoever holds a copy, once the supervisor has finished */
} ClfxHelperContext;

/* Call with no thread running. Returns only in the worker. */
ClfxHelperContext clfx_supervise(const ClfxHelperPlace *place);
