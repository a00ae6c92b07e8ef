/* Does a task's work, one part at a time. Parts may run at once on several threads. */
#pragma once

#include "plugin/engine/schedule.h"
#include "plugin/opencl/compute.h"

/* What one thread works with. */
typedef struct {
  const ClfxPlan *plan;
  ClfxScratch *scratch;
  ClfxDevice *device;
  ClfxCompute *compute;
  const int *stop;
} ClfxThreadContext;

int clfx_task_count_parts(const ClfxTask *task);

/* The caller must already have given the task's stores their memory. */
gboolean clfx_task_run_part(const ClfxTask *task, int part, const ClfxThreadContext *place,
                            GError **error);
