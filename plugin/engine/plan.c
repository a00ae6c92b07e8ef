#include "plugin/engine/plan.h"

#include "kernels/api/filter.h"
#include "kernels/model/model.h"
#include "plugin/base/hash.h"
#include "plugin/base/system/memory.h"
#include "plugin/engine/profile.h"
#include "plugin/recipe/input-error.h"
#include "plugin/recipe/outlines.h"

/* More than any one step's tables take, or a job's lists of blocks. GLib and FFTW, which allocate
 * them, would abort the process if they found no room. */
#define PLANNING_BYTES ((size_t)64 << 20)

ClfxFormat clfx_job_result_format(const ClfxJob *job) {
  if (job->wants_outline)
    return (ClfxFormat){CLFX_U16, 1, FALSE, CLFX_LIGHT_NONE};
  ClfxFormat format = job->source.format;
  format.alpha = format.alpha || clfx_recipe_adds_alpha(job->recipe);
  return format;
}

void clfx_plan_free(ClfxPlan *plan) {
  clfx_graph_free(plan->graph);
  g_array_unref(plan->facts);
  g_hash_table_unref(plan->kept);
  g_free(plan);
}

static guint64 add_format(guint64 signature, ClfxFormat format) {
  const int fields[] = {format.type, format.colors, format.alpha, format.light};
  return clfx_hash_add_bytes(signature, fields, sizeof fields);
}

/* By its name, since the helper and its client compare signatures. */
static guint64 add_filter(guint64 signature, const ClfxFilter *filter) {
  return clfx_hash_add_bytes(signature, filter->name, strlen(filter->name));
}

static guint64 add_settings(guint64 signature, const ClfxStep *step) {
  signature = clfx_hash_add(add_filter(signature, step->filter), !clfx_step_result_name(step));
  for (int i = 0; i < clfx_step_n_params(step); i++)
    signature = clfx_value_hash(signature, &step->values[i]);
  const ClfxOutline *outline = clfx_step_outline(step);
  return outline ? clfx_hash_add(signature, outline->hash) : signature;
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
  const gboolean is_own = source == &plan->job->source;
  const ClfxNode *node = clfx_graph_add_source(plan->graph, source->width, source->height,
                                               is_own ? plan->graph->format : source->format);
  note_new_nodes(plan, clfx_hash_add(signature_of_source(source), plan->graph->space->hash),
                 source);
  return node;
}

/* Masks and depth maps are read as stored. A kept picture is read as perceptual values, so that a
 * recipe gives one result in every precision. */
static const ClfxNode *as_guide(ClfxPlan *plan, const ClfxVariant *variant, const ClfxNode *kept) {
  if (kept->format.light != CLFX_LIGHT_LINEAR)
    return kept;
  const ClfxNode *converted = variant->convert(plan->graph, kept, CLFX_LIGHT_PERCEPTUAL, FALSE);
  note_new_nodes(plan, clfx_hash_add(signature_of(plan, kept), 2), NULL);
  return converted;
}

static const ClfxNode *add_guide(ClfxPlan *plan, const ClfxVariant *variant, const char *name,
                                 gboolean is_mask, GError **error) {
  const ClfxJob *job = plan->job;
  const ClfxNode *kept = g_hash_table_lookup(plan->kept, name);
  if (kept)
    return as_guide(plan, variant, kept);
  for (const ClfxGuide *guide = job->guides; guide && guide < job->guides + job->n_guides;
       guide++) {
    if (!g_str_equal(guide->name, name))
      continue;
    const ClfxNode *source = add_source(plan, &guide->source);
    const ClfxNode *aligned = variant->align(
        plan->graph, source,
        (ClfxRect){-guide->x, -guide->y, job->source.width, job->source.height}, is_mask);
    const int placing[] = {guide->x, guide->y, job->source.width, job->source.height, is_mask};
    note_new_nodes(plan, clfx_hash_add_bytes(signature_of(plan, source), placing, sizeof placing),
                   NULL);
    return aligned;
  }
  clfx_refuse(error,
              is_mask ? _("The mask “%s” was not found.") : _("The guide “%s” was not found."),
              name);
  return NULL;
}

static gboolean has_selection(const ClfxJob *job) {
  for (int i = 0; i < job->n_guides; i++)
    if (g_str_equal(job->guides[i].name, CLFX_SELECTION))
      return TRUE;
  return FALSE;
}

static gboolean find_guides(ClfxPlan *plan, const ClfxVariant *variant, const ClfxStep *step,
                            ClfxPlanning *planning, GError **error) {
  const ClfxNode **guide = &planning->guide;
  for (int i = 0; i < step->filter->n_params; i++) {
    const ClfxParam *param = &step->filter->params[i];
    if (param->type != CLFX_PARAM_GUIDE)
      continue;
    const char *name = step->values[i].text;
    if (!name && param->takes_selection && has_selection(plan->job))
      name = CLFX_SELECTION;
    if (!name && param->required)
      return clfx_refuse(error, _("%s needs a guide. Choose a layer."), step->filter->name);
    if (name && !(*guide = add_guide(plan, variant, name, param->is_mask, error)))
      return FALSE;
    guide = &planning->second_guide;
  }
  return TRUE;
}

static ClfxPlanStep plan_of(const ClfxVariant *variant, const ClfxFilter *declared) {
  int index = 0;
  while (clfx_filter_at(index) != declared)
    index++;
  return variant->plans[index];
}

static ClfxNode *node_at(const ClfxPlan *plan, int index) {
  return plan->graph->nodes->pdata[index];
}

/* Sends each input of the step's nodes through a conversion, where the reader's own would be that
 * of sRGB and the image's differs. */
static void convert_inputs(const ClfxPlan *plan, const ClfxVariant *variant) {
  ClfxGraph *graph = plan->graph;
  const ClfxNode *latest = NULL; /* a filter often reads its input twice */
  for (guint index = plan->facts->len; index < graph->nodes->len; index++) {
    ClfxNode *node = node_at(plan, (int)index);
    for (ClfxInput *input = node->inputs; input < node->inputs + clfx_node_count_reads(node);
         input++) {
      const ClfxCurve curve = clfx_input_curve(input);
      const gboolean mixes = input->view == CLFX_VIEW_LUMINANCE &&
                             input->node->format.colors == 3 && graph->space->own_primaries;
      if (!mixes && (curve == CLFX_CURVE_NONE || graph->space->curve != CLFX_SPACE_OWN))
        continue;
      if (mixes || !latest || latest->inputs[0].node != input->node) {
        const ClfxLight light =
            curve == CLFX_CURVE_TO_PERCEPTUAL ? CLFX_LIGHT_PERCEPTUAL : CLFX_LIGHT_LINEAR;
        latest = variant->convert(graph, input->node, light, mixes);
        clfx_graph_move_newest(graph, node);
        index++;
      }
      input->node = latest;
      latest = mixes ? NULL : latest;
    }
  }
}

/* A step with no opacity is left out, unless the result's format has promised its alpha. */
static gboolean is_invisible(const ClfxStep *step) {
  return clfx_step_blend(step)[CLFX_OPACITY].number == 0 && !clfx_step_adds_alpha(step);
}

/* Describes the nodes that a filter has added. `inputs` is the signature of its input and guide. */
static void note_step_nodes(ClfxPlan *plan, int index, guint64 inputs, const ClfxNode *mask) {
  const ClfxStep *step = plan->job->recipe->steps->pdata[index];
  const guint first = plan->facts->len;
  const ClfxFigures *known = plan->job->figures ? &plan->job->figures[index] : NULL;
  note_new_nodes(plan,
                 plan->job->keep || known
                     ? add_settings(clfx_hash_add(inputs, signature_of(plan, mask)), step)
                     : 0,
                 NULL);
  for (guint i = first; i < plan->facts->len; i++) {
    ClfxNodeFacts *facts = &g_array_index(plan->facts, ClfxNodeFacts, i);
    const ClfxNode *node = node_at(plan, (int)i);
    const guint64 key = node->lasting_key;
    facts->step = index;
    if (key)
      facts->signature = clfx_hash_add(add_filter(inputs, step->filter), key);
    if (node->figures && known && known->signature == signature_of(plan, node->inputs[0].node))
      *node->figures = *known;
  }
}

static const ClfxNode *plan_filter(ClfxPlan *plan, const ClfxVariant *variant, const ClfxStep *step,
                                   const ClfxPlanning *planning, const ClfxNode *mask) {
  if (is_invisible(step))
    return planning->input;
  const ClfxNode *last = plan_of(variant, step->filter)(planning);
  if (last == planning->input)
    return last;
  ClfxNode *own = node_at(plan, last->index);
  ClfxNode *blended =
      variant->blend(plan->graph, planning->input, own, mask, clfx_step_blend(step));
  own->finish.clamp = blended->finish.clamp = clfx_sample_is_integer(plan->graph->format.type);
  return blended;
}

/* A mask that is not kept becomes the picture, with its values stored as they are. */
static const ClfxNode *plan_mask(ClfxPlan *plan, const ClfxVariant *variant, const ClfxStep *step,
                                 ClfxPlanning *planning, const ClfxNode *mask) {
  const ClfxValue *blend = clfx_step_blend(step);
  ClfxFormat as_picture = plan->result->format;
  as_picture.type = CLFX_FLOAT;
  as_picture.light = plan->graph->format.light;
  return variant->weigh_mask(plan->graph, plan_of(variant, step->filter)(planning), mask, blend,
                             clfx_step_result_name(step) ? NULL : &as_picture);
}

static const ClfxNode *input_of(const ClfxPlan *plan, const ClfxStep *step) {
  const char *on = clfx_step_blend(step)[CLFX_ON].text;
  const ClfxNode *kept = on ? g_hash_table_lookup(plan->kept, on) : NULL;
  return kept ? kept : plan->result;
}

/* A step that is switched off still gives its name a meaning: the step's input, or in place of a
 * new mask one that selects everything. */
static void skip_step(ClfxPlan *plan, const ClfxVariant *variant, const ClfxStep *step) {
  const ClfxValue *blend = clfx_step_blend(step);
  if (!blend[CLFX_AS].text)
    return;
  const ClfxNode *kept = clfx_step_makes_mask(step) && !blend[CLFX_ON].text
                             ? variant->white(plan->graph)
                             : input_of(plan, step);
  note_new_nodes(plan, clfx_hash_add(signature_of(plan, node_at(plan, 0)), 3), NULL);
  g_hash_table_insert(plan->kept, blend[CLFX_AS].text, (void *)kept);
}

static gboolean find_inputs(ClfxPlan *plan, const ClfxVariant *variant, const ClfxStep *step,
                            ClfxPlanning *planning, const ClfxNode **mask, GError **error) {
  const ClfxValue *blend = clfx_step_blend(step);
  if (planning->input->format.light == CLFX_LIGHT_NONE && clfx_step_adds_alpha(step))
    return clfx_refuse(error, _("A mask or a channel cannot be made transparent. Choose a layer."));
  if (clfx_step_makes_mask(step) && blend[CLFX_ON].text)
    planning->guide = plan->result;
  if (!find_guides(plan, variant, step, planning, error))
    return FALSE;
  const char *name = blend[CLFX_MASK].text;
  return !name || (*mask = add_guide(plan, variant, name, TRUE, error)) != NULL;
}

static gboolean add_step(ClfxPlan *plan, const ClfxVariant *variant, int index, GError **error) {
  const ClfxStep *step = plan->job->recipe->steps->pdata[index];
  ClfxRect changes = clfx_node_bounds(plan->result);
  ClfxPlanning planning = {.graph = plan->graph,
                           .values = step->values,
                           .input = input_of(plan, step),
                           .changes = &changes,
                           .outline = clfx_step_outline(step),
                           .wants_outline = plan->job->wants_outline &&
                                            index + 1 == (int)plan->job->recipe->steps->len};
  const ClfxNode *mask = NULL;
  if (!clfx_step_check(step, error) ||
      (clfx_step_needs_network(step) && !clfx_model_is_there(error)))
    return FALSE;
  if (!find_inputs(plan, variant, step, &planning, &mask, error)) {
    if (plan->job->recipe->steps->len > 1)
      g_prefix_error(error, _("Step %d: "), index + 1);
    return FALSE;
  }
  const ClfxNode *result = planning.wants_outline ? plan_of(variant, step->filter)(&planning)
                           : clfx_step_makes_mask(step)
                               ? plan_mask(plan, variant, step, &planning, mask)
                               : plan_filter(plan, variant, step, &planning, mask);
  convert_inputs(plan, variant);
  guint64 inputs = clfx_hash_add(clfx_hash_add(0, signature_of(plan, planning.input)),
                                 signature_of(plan, planning.guide));
  if (planning.second_guide)
    inputs = clfx_hash_add(inputs, signature_of(plan, planning.second_guide));
  note_step_nodes(plan, index, inputs, mask);
  if (result != planning.input)
    g_array_index(plan->facts, ClfxNodeFacts, result->index).ends_step = TRUE;
  const char *name = clfx_step_result_name(step);
  if (name && !planning.wants_outline) {
    g_hash_table_insert(plan->kept, (void *)name, (void *)result);
  } else if (result != plan->result) {
    plan->result = result;
    plan->changes = clfx_rect_union(plan->changes, changes);
  }
  return TRUE;
}

/* The last pass stores the drawable's own format, so that rounding happens once. */
static void finish(ClfxPlan *plan, const ClfxVariant *variant, const ClfxNode *source) {
  ClfxNode *last = node_at(plan, plan->result->index);
  if (plan->graph->space->curve == CLFX_SPACE_OWN && last->format.light != source->format.light) {
    last = variant->convert(plan->graph, last, source->format.light, FALSE);
    note_new_nodes(plan, clfx_hash_add(signature_of(plan, plan->result), 1), NULL);
  }
  ClfxNodeFacts *facts = &g_array_index(plan->facts, ClfxNodeFacts, last->index);
  last->format.type = source->format.type;
  last->format.light = source->format.light;
  facts->signature = add_format(facts->signature, last->format);
  plan->result = variant->restore(plan->graph, last, source);
  note_new_nodes(plan, 0, NULL);
}

static void mark_needed(const ClfxPlan *plan) {
  ClfxNodeFacts *facts = &g_array_index(plan->facts, ClfxNodeFacts, 0);
  facts[plan->result->index].is_needed = TRUE;
  for (int index = plan->result->index; index > 0; index--) {
    const ClfxNode *node = node_at(plan, index);
    for (int i = 0; facts[index].is_needed && i < clfx_node_count_reads(node); i++)
      facts[node->inputs[i].node->index].is_needed = TRUE;
  }
}

static ClfxGraph *graph_for(const ClfxSource *source, gboolean for_device) {
  ClfxSpace *space = clfx_profile_space(source->profile, source->format);
  ClfxFormat format = source->format;
  format.light = clfx_space_light(space, format);
  ClfxGraph *graph = clfx_graph_new(format, space, for_device);
  clfx_graph_own(graph, space, (GDestroyNotify)clfx_space_unref);
  return graph;
}

ClfxPlan *clfx_plan_new(const ClfxJob *job, const ClfxVariant *variant, gboolean for_device,
                        GError **error) {
  if (!clfx_recipe_check_names(job->recipe, error) ||
      !clfx_memory_check_headroom(PLANNING_BYTES, error))
    return NULL;
  g_autoptr(ClfxPlan) plan = g_new(ClfxPlan, 1);
  *plan = (ClfxPlan){.job = job,
                     .graph = graph_for(&job->source, for_device),
                     .kept = g_hash_table_new(g_str_hash, g_str_equal),
                     .facts = g_array_new(FALSE, FALSE, sizeof(ClfxNodeFacts))};
  const ClfxNode *source = plan->result = add_source(plan, &job->source);
  g_assert(clfx_rect_contains(clfx_job_result_bounds(job), job->region));
  for (guint i = 0; i < job->recipe->steps->len; i++) {
    const ClfxStep *step = job->recipe->steps->pdata[i];
    if (!step->enabled)
      skip_step(plan, variant, step);
    else if (!(add_step(plan, variant, (int)i, error) &&
               clfx_memory_check_headroom(PLANNING_BYTES, error)))
      return NULL;
  }
  if (plan->result != source && !job->wants_outline)
    finish(plan, variant, source);
  mark_needed(plan);
  variant->fuse(plan->graph, plan->result);
  return g_steal_pointer(&plan);
}
