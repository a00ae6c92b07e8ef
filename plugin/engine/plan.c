#include "plugin/engine/plan.h"

#include "kernels/api/filters.h"
#include "plugin/base/hash.h"
#include "plugin/recipe/input-error.h"

ClfxFormat clfx_job_result_format(const ClfxJob *job) {
  ClfxFormat format = job->source.format;
  format.alpha = format.alpha || clfx_recipe_adds_alpha(job->recipe);
  return format;
}

void clfx_plan_free(ClfxPlan *plan) {
  clfx_graph_free(plan->graph);
  g_array_unref(plan->facts);
  g_free(plan);
}

static guint64 add_format(guint64 signature, ClfxFormat format) {
  const int fields[] = {format.type, format.colors, format.alpha, format.light};
  return clfx_hash_add_bytes(signature, fields, sizeof fields);
}

static guint64 add_settings(guint64 signature, const ClfxStep *step) {
  signature = clfx_hash_add(signature, (guintptr)step->filter);
  for (int i = 0; i < clfx_step_n_params(step); i++)
    signature = clfx_value_hash(signature, &step->values[i]);
  return signature;
}

static guint64 signature_of_source(const ClfxSource *source) {
  const int size[] = {source->width, source->height};
  return add_format(clfx_hash_add_bytes(clfx_hash_add(0, source->revision), size, sizeof size),
                    source->format);
}

static guint64 signature_of(const ClfxPlan *plan, const ClfxNode *node) {
  return node ? clfx_plan_facts(plan, node->index)->signature : 0;
}

/* Describes the nodes that were added since the last call. */
static void note_new_nodes(ClfxPlan *plan, guint64 signature, const ClfxSource *source) {
  for (; plan->facts->len < plan->graph->nodes->len; signature = clfx_hash_add(signature, 0)) {
    const ClfxNodeFacts facts = {.source = source, .signature = signature};
    g_array_append_val(plan->facts, facts);
  }
}

/* A guide that several steps name is read once. */
static const ClfxNode *add_source(ClfxPlan *plan, const ClfxSource *source) {
  for (guint i = 0; i < plan->facts->len; i++)
    if (clfx_plan_facts(plan, (int)i)->source == source)
      return plan->graph->nodes->pdata[i];
  const ClfxNode *node =
      clfx_graph_add_source(plan->graph, source->width, source->height, source->format);
  note_new_nodes(plan, signature_of_source(source), source);
  return node;
}

static const ClfxNode *add_guide(ClfxPlan *plan, const ClfxVariant *variant, const char *name,
                                 GError **error) {
  const ClfxJob *job = plan->job;
  for (const ClfxGuide *guide = job->guides; guide && guide < job->guides + job->n_guides;
       guide++) {
    if (!g_str_equal(guide->name, name))
      continue;
    const ClfxNode *source = add_source(plan, &guide->source);
    const ClfxNode *aligned =
        variant->align(plan->graph, source,
                       (ClfxRect){-guide->x, -guide->y, job->source.width, job->source.height});
    note_new_nodes(
        plan, clfx_hash_add(clfx_hash_add(signature_of(plan, source), guide->x), guide->y), NULL);
    return aligned;
  }
  clfx_refuse(error, _("The guide “%s” was not found."), name);
  return NULL;
}

static gboolean find_guide(ClfxPlan *plan, const ClfxVariant *variant, const ClfxStep *step,
                           const ClfxNode **guide, GError **error) {
  for (int i = 0; i < step->filter->n_params; i++) {
    if (step->filter->params[i].type == CLFX_PARAM_GUIDE && step->values[i].text) {
      *guide = add_guide(plan, variant, step->values[i].text, error);
      return *guide != NULL;
    }
    if (step->filter->params[i].required)
      return clfx_refuse(error, _("%s needs a guide. Choose a layer."), step->filter->name);
  }
  return TRUE;
}

static const ClfxFilter *filter_in(const ClfxVariant *variant, const ClfxFilter *declared) {
  int index = 0;
  while (clfx_filter_at(index) != declared)
    index++;
  return variant->filters[index];
}

static gboolean add_step(ClfxPlan *plan, const ClfxVariant *variant, const ClfxStep *step,
                         GError **error) {
  ClfxPlanning planning = {plan->graph, step->values, plan->result, NULL};
  if (!clfx_step_check(step, error) || !find_guide(plan, variant, step, &planning.guide, error))
    return FALSE;
  const ClfxNode *last = filter_in(variant, step->filter)->plan(&planning);
  const guint64 inputs =
      clfx_hash_add(signature_of(plan, planning.input), signature_of(plan, planning.guide));
  note_new_nodes(plan, plan->job->keep ? add_settings(inputs, step) : 0, NULL);
  if (last != plan->result) {
    ClfxNode *node = plan->graph->nodes->pdata[last->index];
    node->finish.clamp = clfx_sample_is_integer(plan->graph->format.type);
    g_array_index(plan->facts, ClfxNodeFacts, node->index).ends_step = TRUE;
    plan->result = node;
  }
  return TRUE;
}

/* The last pass stores the drawable's own format, so that rounding happens once. */
static void finish(ClfxPlan *plan, const ClfxVariant *variant, const ClfxNode *source) {
  ClfxNode *last = plan->graph->nodes->pdata[plan->result->index];
  ClfxNodeFacts *facts = &g_array_index(plan->facts, ClfxNodeFacts, last->index);
  last->format.type = source->format.type;
  last->format.light = source->format.light;
  facts->signature = add_format(facts->signature, last->format);
  plan->result = variant->restore(plan->graph, last, source);
  note_new_nodes(plan, 0, NULL);
}

ClfxPlan *clfx_plan_new(const ClfxJob *job, const ClfxVariant *variant, gboolean for_device,
                        GError **error) {
  if (job->source.format.light == CLFX_LIGHT_NONE && clfx_recipe_adds_alpha(job->recipe)) {
    clfx_refuse(error, _("A mask or a channel cannot be made transparent. Choose a layer."));
    return NULL;
  }
  g_autoptr(ClfxPlan) plan = g_new(ClfxPlan, 1);
  *plan = (ClfxPlan){.job = job,
                     .graph = clfx_graph_new(job->source.format, for_device),
                     .facts = g_array_new(FALSE, FALSE, sizeof(ClfxNodeFacts))};
  const ClfxNode *source = plan->result = add_source(plan, &job->source);
  g_assert(clfx_rect_contains(clfx_node_bounds(source), job->region));
  for (guint i = 0; i < job->recipe->steps->len; i++) {
    const ClfxStep *step = job->recipe->steps->pdata[i];
    if (step->enabled && !add_step(plan, variant, step, error))
      return NULL;
  }
  if (plan->result != source)
    finish(plan, variant, source);
  return g_steal_pointer(&plan);
}
