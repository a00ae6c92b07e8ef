#include "plugin/engine/engine.h"

#include "kernels/api/variants.h"
#include "plugin/base/system/machine.h"
#include "plugin/base/system/memory.h"
#include "plugin/engine/execute.h"

/* Spare host buffers beyond a job's own, for the next job of another size. */
#define SPARE_HOST_BYTES ((size_t)32 << 20)

struct ClfxEngine {
  ClfxEngineOptions options;
  const ClfxVariant *variant;
  char *name;
  ClfxPool *pools[CLFX_SIDES];
  ClfxCache *cache;
  ClfxScratch *scratches;
};

static void *allocate_on_host(void *data, size_t bytes, GError **error) {
  const ClfxAllocator *allocator = data;
  void *memory = allocator->allocate ? allocator->allocate(allocator->data, bytes)
                                     : clfx_memory_allocate(bytes);
  if (!memory)
    clfx_memory_refuse(error);
  return memory;
}

static void release_on_host(void *data, void *memory, size_t bytes) {
  const ClfxAllocator *allocator = data;
  if (allocator->release)
    allocator->release(allocator->data, memory, bytes);
  else
    clfx_memory_free(memory);
}

ClfxEngine *clfx_engine_new(const ClfxEngineOptions *given) {
  ClfxEngine *engine = g_new0(ClfxEngine, 1);
  ClfxEngineOptions *options = &engine->options;
  *options = *given;
  if (options->threads <= 0)
    options->threads = clfx_usable_processors();
  options->transfers_at_once = MAX(options->transfers_at_once, 1);
  engine->variant = clfx_variant_find(options->variant);
  g_assert(engine->variant);
  engine->pools[CLFX_ON_HOST] =
      clfx_pool_new((ClfxPoolSupply){allocate_on_host, release_on_host, &options->allocator});
  engine->cache = clfx_cache_new(engine->pools);
  engine->scratches = g_new0(ClfxScratch, clfx_most_workers(options));
  if (options->device) {
    const ClfxDeviceInfo *info = options->device->info;
    options->device_memory = options->device_memory
                                 ? MIN(options->device_memory, info->memory)
                                 : MIN(info->memory / 2, clfx_memory_total() / 4);
    engine->pools[CLFX_ON_DEVICE] = clfx_pool_new(options->device->supply);
    engine->name = g_strdup_printf("opencl (%s)", info->name);
  } else {
    options->device_memory = 0;
    engine->name = g_strdup_printf("cpu (%s, %d %s)", engine->variant->name, options->threads,
                                   options->threads == 1 ? "thread" : "threads");
  }
  return engine;
}

void clfx_engine_free(ClfxEngine *engine) {
  clfx_cache_free(engine->cache);
  for (int side = 0; side < CLFX_SIDES; side++)
    g_clear_pointer(&engine->pools[side], clfx_pool_free);
  for (int i = 0; i < clfx_most_workers(&engine->options); i++)
    clfx_scratch_clear(&engine->scratches[i]);
  g_free(engine->scratches);
  g_free(engine->name);
  g_free(engine);
}

const char *clfx_engine_name(const ClfxEngine *engine) {
  return engine->name;
}

static void prepare_memory(ClfxEngine *engine, const ClfxFit *fit) {
  const ClfxPlan *plan = fit->stages->plan;
  if (plan->job->keep)
    clfx_cache_make_room(engine->cache, plan, fit->stages->stores, fit->cache_room);
  const size_t cached =
      MAX(fit->cache_room[CLFX_ON_HOST], clfx_cache_bytes(engine->cache, CLFX_ON_HOST));
  clfx_pool_begin_job(engine->pools[CLFX_ON_HOST],
                      cached + fit->allowance[CLFX_ON_HOST] + SPARE_HOST_BYTES);
  if (engine->options.device)
    clfx_pool_begin_job(engine->pools[CLFX_ON_DEVICE], engine->options.device_memory);
}

static void count(const ClfxEngine *engine, const ClfxFit *fit, ClfxStatistics *statistics) {
  statistics->work = fit->schedule->work;
  for (guint i = 0; i < fit->stages->stages->len; i++) {
    const ClfxStage *stage = fit->stages->stages->pdata[i];
    statistics->passes_run += clfx_stage_computes(stage);
    if (clfx_stage_computes(stage) && stage->node->figures) {
      const ClfxNodeFacts *cells =
          clfx_plan_facts(fit->stages->plan, stage->node->inputs[0].node->index);
      statistics->figures[cells->step] = *stage->node->figures;
      statistics->figures[cells->step].signature = cells->signature;
    }
  }
  for (guint i = 0; i < fit->schedule->tasks->len; i++) {
    const ClfxTask *task = fit->schedule->tasks->pdata[i];
    const ClfxWork work = task->stage->work;
    const size_t bytes = clfx_rect_area(task->rect) * clfx_pixel_bytes(task->stage->node->format);
    statistics->blocks += clfx_stage_computes(task->stage);
    statistics->bytes_read += work == CLFX_WORK_READ ? bytes : 0;
    statistics->bytes_uploaded += work == CLFX_WORK_UPLOAD ? bytes : 0;
    statistics->bytes_downloaded += work == CLFX_WORK_DOWNLOAD ? bytes : 0;
  }
  statistics->host_peak = clfx_pool_peak(engine->pools[CLFX_ON_HOST]);
  if (engine->options.device)
    statistics->device_peak = clfx_pool_peak(engine->pools[CLFX_ON_DEVICE]);
}

gboolean clfx_engine_run(ClfxEngine *engine, const ClfxJob *job, GCancellable *cancellable,
                         ClfxStatistics *statistics, GError **error) {
  const ClfxEngineOptions *options = &engine->options;
  ClfxStatistics unwanted;
  statistics = statistics ? statistics : &unwanted;
  *statistics = (ClfxStatistics){0};
  g_autoptr(ClfxPlan) plan = clfx_plan_new(job, engine->variant, options->device != NULL, error);
  if (!plan || clfx_rect_is_empty(job->region))
    return plan != NULL;
  const ClfxLimits limits = {options->device_memory - clfx_image_bytes(options),
                             options->device ? options->device->largest_buffer : 0,
                             options->threads,
                             options->block_size,
                             engine->cache,
                             options->device ? options->device->multiplies : NULL};
  g_auto(ClfxFit) fit = {0};
  if (!clfx_fit(&fit, plan, &limits, error))
    return FALSE;
  prepare_memory(engine, &fit);
  if (!clfx_execute(&fit, &(ClfxResources){options, engine->pools, engine->scratches}, cancellable,
                    statistics, error))
    return FALSE;
  for (guint i = 0; i < fit.stages->stores->len; i++)
    if (((const ClfxStore *)fit.stages->stores->pdata[i])->signature)
      clfx_cache_put(engine->cache, plan, fit.stages->stores->pdata[i]);
  count(engine, &fit, statistics);
  if (job->progress)
    job->progress(job->progress_data, 1);
  return TRUE;
}
