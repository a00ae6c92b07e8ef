/* The steps of an image pyramid. Pixel centres stay aligned from level to level, and each level
 * repeats its edges. */
#pragma once

#include "kernels/api/graph.h"

/* Half the size, rounded up, through the binomial filter of six taps. */
ClfxNode *clfx_plan_halve(ClfxGraph *graph, ClfxInput input);

/* `node`, which holds data, halved so often. */
const ClfxNode *clfx_plan_halvings(ClfxGraph *graph, const ClfxNode *node, int halvings);

/* How often a length can be halved and stay at least `least`. */
int clfx_count_halvings(double length, double least);

/* Back to the size of `finer`, through the same filter. */
ClfxNode *clfx_plan_expand(ClfxGraph *graph, const ClfxNode *coarse, const ClfxNode *finer);
