/* The Gaussian blur that several filters share. */
#pragma once

#include "kernels/weights/gaussian-axis.h"

/* Blurs what `input` shows; its reaches are ignored. */
ClfxNode *clfx_plan_gaussian(ClfxGraph *graph, ClfxInput input, double sigma_x, double sigma_y,
                             ClfxBlurAccuracy accuracy);

/* Blurs data so exactly that a variance can be taken from the means, or one divided by another. */
ClfxNode *clfx_plan_local_mean(ClfxGraph *graph, const ClfxNode *data, double sigma);
