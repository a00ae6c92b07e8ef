/* A job's recipe as a graph of passes. */
#pragma once

#include "kernels/api/variants.h"
#include "plugin/engine/job.h"

/* What the engine knows of a node besides what the filter said. */
typedef struct {
  const ClfxSource *source; /* NULL unless the node is a source, which has no pass */
  guint64 signature; /* under `keep` or with `figures`: nodes with equal ones hold equal pixels */
  gboolean ends_step;
  gboolean is_needed; /* for the result, if only as part of a pass of point operations */
  int step;           /* the index in the recipe of the step whose filter added the node */
} ClfxNodeFacts;

typedef struct {
  const ClfxJob *job;
  ClfxGraph *graph;
  const ClfxNode *result;
  ClfxRect changes;
  GHashTable *kept; /* the node of each named result, by the recipe's own string */
  GArray *facts;    /* by node */
} ClfxPlan;

ClfxPlan *clfx_plan_new(const ClfxJob *job, const ClfxVariant *variant, gboolean for_device,
                        GError **error);
void clfx_plan_free(ClfxPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClfxPlan, clfx_plan_free)

static inline const ClfxNodeFacts *clfx_plan_facts(const ClfxPlan *plan, int node) {
  return &g_array_index(plan->facts, ClfxNodeFacts, node);
}
