/* Does a task's work, one part at a time. Parts may run at once on several threads. */
#pragma once

#include "plugin/engine/engine.h"
#include "plugin/engine/schedule.h"

/* What one thread works with. */
typedef struct {
  const ClfxPlan *plan;
  ClfxScratch *scratch;
  const ClfxEngineOptions *options;
  ClfxCompute *compute;
  const int *stop;
} ClfxThreadContext;

int clfx_task_count_parts(const ClfxTask *task);

/* The caller must already have given the task's stores their memory. */
gboolean clfx_task_run_part(const ClfxTask *task, int part, const ClfxThreadContext *place,
                            GError **error);
