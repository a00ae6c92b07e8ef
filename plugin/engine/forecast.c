#include "kernels/api/variants.h"
#include "plugin/engine/stages.h"

/* In the unit of a node's cost, for one core with AVX2. */
#define OPERATIONS_PER_SECOND 1e11

static void survey_stages(const ClfxPlan *plan, ClfxForecast *forecast) {
  g_autoptr(ClfxStages) stages = clfx_stages_new(plan, (ClfxPlacing){0});
  for (guint i = 0; i < stages->stages->len; i++) {
    const ClfxStage *stage = stages->stages->pdata[i];
    if (clfx_plan_facts(plan, stage->node->index)->source == &plan->job->source)
      forecast->needed = clfx_rect_union(forecast->needed, stage->extent);
    if (!clfx_stage_computes(stage) || clfx_rect_is_empty(stage->extent))
      continue;
    forecast->whole |= stage->node->pass->whole && !stage->node->pass->reduces;
    forecast->held_per_pixel += stage->node->held_per_pixel;
    forecast->reduces |= stage->node->pass->reduces;
    forecast->cpu_seconds +=
        clfx_stage_cost(stage) * (double)clfx_rect_area(stage->extent) / OPERATIONS_PER_SECOND;
  }
}

gboolean clfx_job_forecast(const ClfxJob *job, ClfxForecast *forecast, GError **error) {
  g_autoptr(ClfxPlan) plan = clfx_plan_new(job, clfx_variant_find(NULL), FALSE, error);
  if (!plan)
    return FALSE;
  *forecast = (ClfxForecast){.neutral = !plan->result->pass, .changes = plan->changes};
  if (!clfx_rect_is_empty(job->region))
    survey_stages(plan, forecast);
  return TRUE;
}

char *clfx_job_device_passes(const ClfxJob *job) {
  g_autoptr(ClfxPlan) plan = clfx_plan_new(job, clfx_variant_find(NULL), TRUE, NULL);
  if (!plan)
    return NULL;
  GString *names = g_string_new(NULL);
  for (guint i = 0; i < plan->graph->nodes->len; i++) {
    const ClfxNode *node = plan->graph->nodes->pdata[i];
    if (clfx_plan_facts(plan, (int)i)->is_needed &&
        (clfx_node_suits_device(node) || (node->pass && node->pass->has_errands)))
      g_string_append_printf(names, "%s%s", names->len ? " " : "", node->pass->name);
  }
  return g_string_free(names, FALSE);
}
