#pragma once

#include "kernels/core/graph.h"

/* See ClfxVariant. */
const ClfxNode *clfx_plan_align(ClfxGraph *graph, const ClfxNode *source, ClfxRect place);
