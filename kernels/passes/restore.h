#pragma once

#include "kernels/api/graph.h"

/* See ClfxVariant. */
const ClfxNode *clfx_plan_restore(ClfxGraph *graph, const ClfxNode *result, const ClfxNode *source);
