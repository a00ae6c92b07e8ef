/* How much of a pass one launch may take, learnt from the launches so far. Desktop drivers reset a
 * device that is busy for about two seconds, and the screen stutters long before. */
#pragma once

#include "kernels/api/graph.h"
#include "plugin/opencl/context.h"

/* How many of the node's pixels take about as long as a launch should. */
double clfx_launch_size_pixels(ClfxDevice *device, const ClfxNode *node);

/* A part of `rest` that starts at its corner, and has about so many pixels. It never splits the
 * node's launch cells, so that no result depends on how fast earlier launches were. */
ClfxRect clfx_launch_size_cut(const ClfxNode *node, double pixels, ClfxRect rest);

void clfx_launch_size_learn(ClfxDevice *device, const ClfxNode *node, ClfxRect rect,
                            double seconds);
