/* One client's connection to the helper. */
#pragma once

#include "plugin/helper/supervisor.h"
#include "plugin/helper/workspace.h"

#define CLFX_TICK_SECONDS 0.1

typedef struct ClfxSession ClfxSession;

/* Takes the socket, and serves it on a new thread until the client leaves or idles. NULL if there
 * can be no more threads. */
ClfxSession *clfx_session_start(int socket, const ClfxHelperContext *context, ClfxWarmDevice *warm,
                                ClfxSpareWorkspace *spare);

typedef enum {
  CLFX_SESSION_IDLE,
  CLFX_SESSION_BUSY, /* now, or at some time since the last tick */
  CLFX_SESSION_HUNG, /* and its client, which would have stopped the helper, is not listening */
  CLFX_SESSION_ENDED,
} ClfxSessionState;

/* Call every CLFX_TICK_SECONDS. `compiling` says that the driver is silent for a good reason. */
ClfxSessionState clfx_session_tick(ClfxSession *session, gboolean compiling);

ClfxPhase clfx_session_phase(ClfxSession *session);

/* Only once it has ended. */
void clfx_session_free(ClfxSession *session);
