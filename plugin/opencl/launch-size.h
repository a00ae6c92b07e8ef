/* How much of a pass one launch may take, learnt from the launches so far. Desktop drivers reset a
 * device that is busy for about two seconds, and the screen stutters long before. */
#pragma once

#include "kernels/api/graph.h"
#include "plugin/opencl/context.h"

/* The next launch: a part of `rest` that starts at its corner. */
ClfxRect clfx_launch_size_next(ClfxDevice *device, const ClfxNode *node, ClfxRect rest);

void clfx_launch_size_learn(ClfxDevice *device, const ClfxNode *node, ClfxRect rect,
                            double seconds);
