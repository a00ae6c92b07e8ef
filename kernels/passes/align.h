#pragma once

#include "kernels/api/graph.h"

/* See ClfxVariant. */
const ClfxNode *clfx_plan_align(ClfxGraph *graph, const ClfxNode *source, ClfxRect place);
