/* All the pixel code, compiled once for each instruction set. */
#pragma once

#include "kernels/api/graph.h"

typedef struct {
  const char *name;
  const ClfxPlanStep *plans; /* in the order of the filters */
  /* The rectangle `place` of `source` as an image of its own. Outside the source, a guide repeats
   * its edge and a mask is 0. */
  const ClfxNode *(*align)(ClfxGraph *graph, const ClfxNode *source, ClfxRect place,
                           gboolean is_mask);
  /* A step's last node `after`, mixed with its input by the values of clfx_blend_params. It may be
   * `after` itself. `mask` is aligned, or NULL. */
  ClfxNode *(*blend)(ClfxGraph *graph, const ClfxNode *before, ClfxNode *after,
                     const ClfxNode *mask, const ClfxValue *values);
  /* What a mask filter has `made`, times its opacity and its own `mask`. It stays one channel of
   * data unless it is to have a picture's format. */
  const ClfxNode *(*weigh_mask)(ClfxGraph *graph, const ClfxNode *made, const ClfxNode *mask,
                                const ClfxValue *values, const ClfxFormat *as_picture);
  const ClfxNode *(*white)(ClfxGraph *graph); /* a mask that selects everything */
  /* Completes a graph: point operations cannot run before this has joined them. */
  void (*fuse)(ClfxGraph *graph, const ClfxNode *result);
  /* A new node: `node` in another light of the graph's space, or in linear sRGB. */
  ClfxNode *(*convert)(ClfxGraph *graph, const ClfxNode *node, ClfxLight light,
                       gboolean to_srgb_primaries);
  /* `result`, with `source`'s stored bits wherever the two differ only by float32 rounding. */
  const ClfxNode *(*restore)(ClfxGraph *graph, const ClfxNode *result, const ClfxNode *source);
  /* For code outside a pass. Integers stand for 0..1, and NaN and Inf read as 0. */
  void (*read_samples)(ClfxSampleType type, const guint8 *from, float *to, size_t count);
  void (*write_samples)(ClfxSampleType type, const float *from, guint8 *to, size_t count);
} ClfxVariant;

extern const ClfxVariant clfx_variant_baseline, clfx_variant_avx2, clfx_variant_avx512;

/* The names of the variants that this processor can run, best first, ending with NULL. */
const char *const *clfx_cpu_variants(void);

/* By name; NULL gives the best. Returns NULL for one that is unknown or cannot run here. */
const ClfxVariant *clfx_variant_find(const char *name);
