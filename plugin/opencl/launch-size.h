/* How much one launch may take, learnt from the launches so far. Desktop drivers reset a device
 * that is busy for about two seconds, and the screen stutters long before. */
#pragma once

#include "plugin/base/rect.h"
#include "plugin/opencl/context.h"

/* What is being cut: a pass, or one kernel of a paced pass. */
typedef struct {
  const char *name;
  double cost, worst_cost;     /* as in ClfxNode and ClfxPass */
  int cell_width, cell_height; /* what no launch splits; 0: anything may be split */
} ClfxLaunchKind;

/* How many pixels take about as long as a launch should. */
double clfx_launch_size_pixels(ClfxDevice *device, const ClfxLaunchKind *kind);

/* A part of `rest` that starts at its corner, and has about so many pixels. It never splits a cell,
 * so that no result depends on how fast earlier launches were. */
ClfxRect clfx_launch_size_cut(const ClfxLaunchKind *kind, double pixels, ClfxRect rest);

void clfx_launch_size_learn(ClfxDevice *device, const ClfxLaunchKind *kind, ClfxRect rect,
                            double seconds);
