/* Kernels, built when they are first wanted. */
#pragma once

#include "plugin/opencl/context.h"

/* Owned by the channel. `program` is one of clfx_program_sources. */
cl_kernel clfx_channel_kernel(ClfxDevice *device, ClfxChannel *channel, const char *program,
                              const char *name, GError **error);
