/* The Gaussian blur that several filters share. */
#pragma once

#include "kernels/core/graph.h"

/* Blurs what `input` shows; its reaches are ignored. `tail` is as in clfx_gaussian_taps(). */
const ClfxNode *clfx_plan_gaussian(ClfxGraph *graph, ClfxInput input, double sigma_x,
                                   double sigma_y, double tail);
