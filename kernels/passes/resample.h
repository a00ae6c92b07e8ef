/* Applies one linear map across and another down. The image may change its size. */
#pragma once

#include "kernels/weights/axis.h"

/* Not yet finished. */
ClfxNode *clfx_plan_resample(ClfxGraph *graph, ClfxInput input, const ClfxAxis *across,
                             const ClfxAxis *down);
