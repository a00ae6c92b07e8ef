/* A large matrix, applied as a product of Fourier transforms, tile by tile (overlap-save). */
#pragma once

#include "kernels/api/graph.h"

/* As clfx_plan_direct(). */
ClfxNode *clfx_plan_fourier(ClfxGraph *graph, ClfxInput input, const double *weights);
