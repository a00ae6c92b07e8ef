/* Runs a planned batch on a few long-lived worker processes. A worker that crashes or stays silent
 * costs its file, and is replaced. The process that calls this must have started no thread: workers
 * are plain forks, which saves each of them loading a hundred libraries. */
#pragma once

#include "plugin/command/batch.h"

ClfxExitStatus clfx_crew_run(const ClfxBatch *batch);
