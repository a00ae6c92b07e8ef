#include "plugin/engine/stages.h"

/* Cached pixels get a margin, so that they still serve after a small pan, or when a later step's
 * radius grows. */
enum { STEP_MARGIN = 64, SOURCE_MARGIN = 256 };

/* Operations to read and store a pixel. */
#define HANDLING_COST 150.0

typedef struct {
  ClfxStages *result;
  ClfxPlacing placing;
  ClfxStage **wanted; /* by node, then side */
} Builder;

void clfx_stages_free(ClfxStages *stages) {
  g_ptr_array_unref(stages->stages);
  g_ptr_array_unref(stages->stores);
  g_free(stages);
}

double clfx_stage_cost(const ClfxStage *stage) {
  return HANDLING_COST + (clfx_stage_computes(stage) ? stage->node->cost : 0);
}

ClfxFootprint clfx_stage_footprint(const ClfxStage *stage, int input, ClfxRect rect) {
  return clfx_stage_computes(stage) ? clfx_footprint(stage->node, input, rect)
                                    : clfx_footprint_of_rect(rect);
}

static ClfxSide home_of(const Builder *builder, const ClfxNode *node) {
  const size_t room = builder->placing.device_bytes;
  if (!room || !clfx_node_suits_device(node) ||
      (node->pass->multiplies && !builder->placing.multiplies()))
    return CLFX_ON_HOST;
  /* Its output, its input in blocks and in one piece, and its scratch. */
  const size_t whole_bytes = clfx_rect_area(clfx_node_bounds(node)) *
                             (3 * clfx_pixel_bytes(node->format) + node->scratch_per_pixel);
  return node->pass->whole && whole_bytes + node->scratch_fixed > room ? CLFX_ON_HOST
                                                                       : CLFX_ON_DEVICE;
}

static ClfxStage **slot_of(const Builder *builder, const ClfxNode *node, ClfxSide side) {
  return &builder->wanted[node->index * CLFX_SIDES + side];
}

static ClfxStage *want(Builder *builder, const ClfxNode *node, ClfxSide side, ClfxRect rect) {
  ClfxStage **slot = slot_of(builder, node, side);
  if (!*slot)
    *slot = g_memdup2(&(ClfxStage){.node = node, .side = side}, sizeof **slot);
  (*slot)->extent = clfx_rect_union((*slot)->extent, rect);
  return *slot;
}

static void append(Builder *builder, ClfxStage *stage) {
  stage->index = (int)builder->result->stages->len;
  g_ptr_array_add(builder->result->stages, stage);
}

static void give_store(Builder *builder, ClfxStage *stage, ClfxStore store) {
  stage->store = g_memdup2(&store, sizeof store);
  g_ptr_array_add(builder->result->stores, stage->store);
}

/* Whether a pass reads the stage, and not just a transfer. */
static gboolean feeds_a_pass(const Builder *builder, const ClfxStage *stage) {
  for (guint i = 0; i < builder->result->stages->len; i++) {
    const ClfxStage *user = builder->result->stages->pdata[i];
    for (int input = 0; input < user->n_inputs; input++)
      if (user->inputs[input] == stage && clfx_stage_computes(user))
        return TRUE;
  }
  return FALSE;
}

static gboolean is_worth_keeping(const Builder *builder, const ClfxStage *stage) {
  const ClfxNode *node = stage->node;
  if (!node->pass)
    return builder->placing.keeping >= CLFX_KEEP_SOURCES && feeds_a_pass(builder, stage);
  return builder->placing.keeping == CLFX_KEEP_ALL && clfx_stage_computes(stage) &&
         (node->pass->whole || node->lasting_key ||
          clfx_plan_facts(builder->result->plan, node->index)->ends_step);
}

static void keep(Builder *builder, ClfxStage *stage) {
  const ClfxNode *node = stage->node;
  const guint64 signature = clfx_plan_facts(builder->result->plan, node->index)->signature;
  const ClfxStore *kept =
      clfx_cache_find(builder->placing.cache, signature, stage->side, stage->extent);
  if (kept) {
    stage->work = CLFX_WORK_NONE;
    give_store(builder, stage, *kept);
    return;
  }
  /* A later step that is kept has grown this step's extent by its own margin, so none is added. */
  gboolean has_margin = node->pass && !feeds_a_pass(builder, stage);
  for (guint i = 0; node->pass && i < builder->result->stages->len; i++) {
    const ClfxStage *later = builder->result->stages->pdata[i];
    has_margin |= later->store && later->store->signature && feeds_a_pass(builder, later);
  }
  const int margin = !node->pass ? SOURCE_MARGIN : has_margin ? 0 : STEP_MARGIN;
  stage->extent = node->lasting_key
                      ? clfx_node_bounds(node)
                      : clfx_rect_intersect(clfx_rect_grow(stage->extent, margin, margin),
                                            clfx_node_bounds(node));
  const size_t bytes =
      clfx_pool_size(clfx_rect_area(stage->extent) * clfx_pixel_bytes(node->format));
  give_store(
      builder, stage,
      (ClfxStore){
          .side = stage->side, .rect = stage->extent, .bytes = bytes, .signature = signature});
}

static void want_inputs(Builder *builder, ClfxStage *stage) {
  const ClfxNode *node = stage->node;
  if (stage->work == CLFX_WORK_UPLOAD || stage->work == CLFX_WORK_DOWNLOAD)
    stage->inputs[stage->n_inputs++] = want(builder, node, home_of(builder, node), stage->extent);
  for (int i = 0; clfx_stage_computes(stage) && i < clfx_node_count_reads(node); i++) {
    const ClfxFootprint footprint = clfx_footprint(node, i, stage->extent);
    stage->inputs[stage->n_inputs++] =
        want(builder, node->inputs[i].node, stage->side, clfx_footprint_bounds(&footprint));
  }
}

/* Decides a stage's work and store. Its extent is final, since all its users come before it. */
static void settle(Builder *builder, ClfxStage *stage) {
  const ClfxNode *node = stage->node;
  const ClfxSource *source = clfx_plan_facts(builder->result->plan, node->index)->source;
  const gboolean on_host = stage->side == CLFX_ON_HOST;
  if (stage->side != home_of(builder, node)) {
    stage->work = on_host ? CLFX_WORK_DOWNLOAD : CLFX_WORK_UPLOAD;
  } else if (!source) {
    stage->work = on_host ? CLFX_WORK_CPU : CLFX_WORK_KERNEL;
    stage->extent = node->pass->whole ? clfx_node_bounds(node) : stage->extent;
  } else if (source->pixels) {
    give_store(builder, stage,
               (ClfxStore){.rect = clfx_node_bounds(node), .memory = (void *)source->pixels});
  } else {
    stage->work = CLFX_WORK_READ;
  }
  if (!stage->store && is_worth_keeping(builder, stage))
    keep(builder, stage);
  want_inputs(builder, stage);
  append(builder, stage);
}

/* A result that goes to the caller's memory is made there, and not copied. */
static void skip_last_copy(Builder *builder) {
  const ClfxJob *job = builder->result->plan->job;
  ClfxStage *write = builder->result->stages->pdata[0], *last = write->inputs[0];
  if (!clfx_stage_computes(last) && last->work != CLFX_WORK_DOWNLOAD)
    return;
  if (last->store || !clfx_rect_contains(job->region, last->extent))
    return;
  last->store = write->store;
  g_ptr_array_remove_index(builder->result->stages, 0);
  for (guint i = 0; i < builder->result->stages->len; i++)
    ((ClfxStage *)builder->result->stages->pdata[i])->index--;
}

static void want_result(Builder *builder) {
  const ClfxPlan *plan = builder->result->plan;
  const ClfxJob *job = plan->job;
  if (!job->sink.write && !job->sink.pixels) {
    want(builder, plan->result, home_of(builder, plan->result), job->region);
    return;
  }
  const ClfxStage write = {.node = plan->result,
                           .work = CLFX_WORK_WRITE,
                           .extent = job->region,
                           .inputs = {want(builder, plan->result, CLFX_ON_HOST, job->region)},
                           .n_inputs = 1};
  ClfxStage *stage = g_memdup2(&write, sizeof write);
  give_store(builder, stage, (ClfxStore){.rect = job->region, .memory = job->sink.pixels});
  append(builder, stage);
}

ClfxStages *clfx_stages_new(const ClfxPlan *plan, ClfxPlacing placing) {
  const GPtrArray *nodes = plan->graph->nodes;
  g_autofree ClfxStage **wanted = g_new0(ClfxStage *, (size_t)nodes->len * CLFX_SIDES);
  Builder builder = {g_new(ClfxStages, 1), placing, wanted};
  *builder.result = (ClfxStages){plan, g_ptr_array_new_with_free_func(g_free),
                                 g_ptr_array_new_with_free_func(g_free)};
  want_result(&builder);
  for (guint i = nodes->len; i-- > 0;) {
    const ClfxNode *node = nodes->pdata[i];
    const ClfxSide home = home_of(&builder, node),
                   away = home == CLFX_ON_HOST ? CLFX_ON_DEVICE : CLFX_ON_HOST;
    if (*slot_of(&builder, node, away))
      settle(&builder, *slot_of(&builder, node, away));
    if (*slot_of(&builder, node, home))
      settle(&builder, *slot_of(&builder, node, home));
  }
  if (plan->job->sink.pixels)
    skip_last_copy(&builder);
  return builder.result;
}
