/* A matrix that is a column times a row, as two runs of taps. */
#pragma once

#include "kernels/api/graph.h"

/* `input`'s reaches give the number of weights: twice the reach, and one. Not yet finished.
 * Where the input's view has alpha, they must sum to 1. */
ClfxNode *clfx_plan_separable(ClfxGraph *graph, ClfxInput input, const double *across,
                              const double *down);
