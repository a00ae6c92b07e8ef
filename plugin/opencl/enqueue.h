/* Puts one kernel call on a queue, with a work-group that suits the device. */
#pragma once

#include "kernels/api/launch.h"
#include "plugin/opencl/context.h"

gboolean clfx_enqueue(const ClfxDevice *device, const ClfxChannel *channel, cl_kernel kernel,
                      const ClfxKernelCall *call, GError **error);
