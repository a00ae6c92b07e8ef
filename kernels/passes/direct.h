/* A small matrix, applied tap by tap. */
#pragma once

#include "kernels/api/graph.h"

/* `weights` lie row by row on the window that `input`'s reaches give. Not yet finished. */
ClfxNode *clfx_plan_direct(ClfxGraph *graph, ClfxInput input, const double *weights);
