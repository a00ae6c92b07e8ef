/* The passes that the engine puts round a filter's own. ClfxVariant says what each does. */
#pragma once

#include "kernels/api/graph.h"

const ClfxNode *clfx_plan_align(ClfxGraph *graph, const ClfxNode *source, ClfxRect place,
                                gboolean is_mask);
ClfxNode *clfx_plan_blend(ClfxGraph *graph, const ClfxNode *before, ClfxNode *after,
                          const ClfxNode *mask, const ClfxValue *values);
const ClfxNode *clfx_plan_weighed_mask(ClfxGraph *graph, const ClfxNode *made, const ClfxNode *mask,
                                       const ClfxValue *values, const ClfxFormat *as_picture);
ClfxNode *clfx_plan_convert(ClfxGraph *graph, const ClfxNode *node, ClfxLight light,
                            gboolean to_srgb_primaries);
const ClfxNode *clfx_plan_restore(ClfxGraph *graph, const ClfxNode *result, const ClfxNode *source);

/* The image that `aligned` was cut from, and the place in it. */
const ClfxNode *clfx_unaligned(const ClfxNode *aligned, ClfxRect *place);
