#pragma once

#include "kernels/api/graph.h"

/* See ClfxVariant. */
const ClfxNode *clfx_plan_align(ClfxGraph *graph, const ClfxNode *source, ClfxRect place);

/* The image that `aligned` was cut from, and the place in it. */
const ClfxNode *clfx_unaligned(const ClfxNode *aligned, ClfxRect *place);
