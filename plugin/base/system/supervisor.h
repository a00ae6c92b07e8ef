/* Splits a program in two. The worker does the work. The supervisor only waits: it learns of a
 * crash even if nobody else does, and then ends all that the worker has started. */
#pragma once

#include "plugin/base/system/handle.h"

typedef struct {
  void *state;      /* zeroed memory that both share */
  int id;           /* the supervisor's */
  ClfxHandle ended; /* for clfx_handle_wait(), in any process: the supervisor has finished */
} ClfxSupervision;

/* The supervisor's last act. `crash` says how the worker ended, or is NULL if it was killed by the
 * user or for lack of memory, or never started. */
typedef void (*ClfxEpilogue)(void *data, const void *state, const char *crash);

/* Call with no thread running. Returns only in the worker, which may be the program started afresh,
 * so all that comes before has to bear repeating. */
ClfxSupervision clfx_supervise(size_t state_bytes, ClfxEpilogue epilogue, void *data);

/* Ends the worker without exit handlers: a driver's own can crash or hang. */
G_GNUC_NORETURN void clfx_supervised_exit(void);

gboolean clfx_supervisor_is_alive(const ClfxSupervision *supervision);

/* From another process, which must have a channel to the worker, so that `id` is still its own. */
void clfx_supervised_kill(int id);
