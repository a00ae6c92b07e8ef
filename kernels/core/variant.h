/* All the pixel code, as compiled for one instruction set. */
#pragma once

#include "kernels/core/graph.h"

typedef struct {
  const char *name;
  const ClfxFilter *const *filters;
  int n_filters;
  /* The rectangle `place` of `source`, clamped where it leaves it, as an image of its own. */
  const ClfxNode *(*align)(ClfxGraph *graph, const ClfxNode *source, ClfxRect place);
  /* `result`, with `source`'s stored bits wherever the two differ only by float32 rounding. */
  const ClfxNode *(*restore)(ClfxGraph *graph, const ClfxNode *result, const ClfxNode *source);
} ClfxVariant;

extern const ClfxVariant clfx_variant_baseline, clfx_variant_avx2, clfx_variant_avx512;
