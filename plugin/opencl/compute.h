/* Runs one job's passes on a device, as ClfxBackEnd describes. */
#pragma once

#include "plugin/opencl/transfer.h"

ClfxCompute *clfx_compute_new(ClfxComputeSetup setup);
ClfxComputeTally clfx_compute_end(ClfxCompute *compute);

gboolean clfx_compute_run(ClfxCompute *compute, const ClfxNode *node, ClfxRect rect,
                          ClfxDeviceBlock output, const ClfxDeviceBlocks *inputs, GError **error);
gboolean clfx_compute_run_errand(ClfxCompute *compute, const ClfxErrand *errand, GError **error);
