/* Runs one job's passes on a device, one at a time. */
#pragma once

#include "plugin/opencl/transfer.h"

typedef struct ClfxCompute ClfxCompute;

typedef struct {
  ClfxDevice *device;
  ClfxPool *pool;
  const int *stop;               /* atomic; once it is set, no further launch starts */
  void (*heartbeat)(void *data); /* optional; called after each launch */
  void *heartbeat_data;
  gboolean least_launches; /* see ClfxEngineOptions */
} ClfxComputeSetup;

ClfxCompute *clfx_compute_new(ClfxComputeSetup setup);
void clfx_compute_free(ClfxCompute *compute);

/* Returns when `rect` of `output` has been computed. `inputs` has an entry for each of the node's.
 */
gboolean clfx_compute_run(ClfxCompute *compute, const ClfxNode *node, ClfxRect rect,
                          ClfxDeviceBlock output, const ClfxDeviceBlocks *inputs, GError **error);

double clfx_compute_longest_launch(const ClfxCompute *compute);
