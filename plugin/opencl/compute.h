/* Runs one job's passes on a device, one at a time. */
#pragma once

#include "plugin/opencl/transfer.h"

typedef struct ClfxCompute ClfxCompute;

typedef struct {
  ClfxDevice *device;
  ClfxPool *pool;
  const int *stop; /* atomic; once it is set, no further launch starts */
  ClfxWatch watch;
  gboolean least_launches; /* see ClfxEngineOptions */
  size_t image_bytes;      /* for image objects; 0: buffers only */
} ClfxComputeSetup;

ClfxCompute *clfx_compute_new(ClfxComputeSetup setup);
void clfx_compute_free(ClfxCompute *compute);

/* Returns when `rect` of `output` has been computed. `inputs` has an entry for each of the node's.
 */
gboolean clfx_compute_run(ClfxCompute *compute, const ClfxNode *node, ClfxRect rect,
                          ClfxDeviceBlock output, const ClfxDeviceBlocks *inputs, GError **error);

typedef struct {
  double longest_launch, build_seconds;
  int image_reads; /* kernel calls that read an image object */
} ClfxComputeTally;

ClfxComputeTally clfx_compute_tally(const ClfxCompute *compute);
