/* Runs one job's passes on a device, one at a time. */
#pragma once

#include "plugin/opencl/transfer.h"

typedef struct ClfxCompute ClfxCompute;

/* It gives up between launches once `*stop` is set, and calls `heartbeat`, if any, after each. */
ClfxCompute *clfx_compute_new(ClfxDevice *device, ClfxPool *pool, const int *stop,
                              void (*heartbeat)(void *data), void *data);
void clfx_compute_free(ClfxCompute *compute);

/* Returns when `rect` of `output` has been computed. `inputs` has an entry for each of the node's.
 */
gboolean clfx_compute_run(ClfxCompute *compute, const ClfxNode *node, ClfxRect rect,
                          ClfxDeviceBlock output, const ClfxDeviceBlocks *inputs, GError **error);

double clfx_compute_longest_launch(const ClfxCompute *compute);
