/* A worker process: it takes one file after another from its input to its committed result. */
#pragma once

#include "plugin/command/batch.h"

/* Returns when the socket closes. `threads` is this worker's share of the processors. */
void clfx_worker_serve(const ClfxBatch *batch, int socket, int threads);
