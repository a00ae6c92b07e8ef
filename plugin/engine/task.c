#include "plugin/engine/task.h"

#include "plugin/base/subnormals.h"
#include "plugin/base/system/memory.h"

/* Wide enough for the prefetcher, and narrow enough that a few rows stay in the first-level cache.
 */
enum { TILE_WIDTH = 1024, TILE_HEIGHT = 128, TILE_ALIGNMENT = 64 };

/* Equal parts of at most `most`. */
static int even_side(int size, int most, int multiple) {
  return MIN(most, clfx_round_up(clfx_divide_up(size, clfx_divide_up(size, most)), multiple));
}

/* The task's first part. */
static ClfxRect part_shape(const ClfxTask *task) {
  const ClfxNode *node = task->stage->node;
  const ClfxWork work = task->stage->work;
  ClfxRect part = task->rect;
  if (work == CLFX_WORK_CPU && !node->pass->whole) {
    part.width =
        even_side(part.width, node->tile_width ? node->tile_width : TILE_WIDTH, TILE_ALIGNMENT);
    part.height = even_side(part.height, node->tile_height ? node->tile_height : TILE_HEIGHT, 4);
  } else if (work == CLFX_WORK_UPLOAD || work == CLFX_WORK_DOWNLOAD) {
    const int pixels = (int)(CLFX_TRANSFER_BYTES / clfx_pixel_bytes(node->format));
    part.width = even_side(part.width, pixels, 1);
    part.height = even_side(part.height, pixels / part.width, 1);
  }
  return part;
}

int clfx_task_count_parts(const ClfxTask *task) {
  const ClfxRect shape = part_shape(task);
  return clfx_divide_up(task->rect.width, shape.width) *
         clfx_divide_up(task->rect.height, shape.height);
}

static ClfxRect part_rect(const ClfxTask *task, int part) {
  ClfxRect rect = part_shape(task);
  const int columns = clfx_divide_up(task->rect.width, rect.width);
  rect.x += part % columns * rect.width;
  rect.y += part / columns * rect.height;
  return clfx_rect_intersect(rect, task->rect);
}

static ClfxBlocks host_blocks(const ClfxTask *task, int input, ClfxScratch *scratch) {
  const GPtrArray *stores = task->inputs[input];
  ClfxBlock *blocks = CLFX_TAKE(scratch, ClfxBlock, stores->len);
  for (guint i = 0; i < stores->len; i++)
    blocks[i] = clfx_store_block(stores->pdata[i], task->stage->inputs[input]->node->format);
  return (ClfxBlocks){blocks, (int)stores->len};
}

static ClfxDeviceBlock device_block(const ClfxStore *store) {
  return (ClfxDeviceBlock){store->rect, store->memory};
}

static ClfxDeviceBlocks device_blocks(const ClfxTask *task, int input, ClfxScratch *scratch) {
  const GPtrArray *stores = task->inputs[input];
  ClfxDeviceBlock *blocks = CLFX_TAKE(scratch, ClfxDeviceBlock, stores->len);
  for (guint i = 0; i < stores->len; i++)
    blocks[i] = device_block(stores->pdata[i]);
  return (ClfxDeviceBlocks){blocks, (int)stores->len};
}

typedef struct {
  ClfxErrands errands; /* first, so that its function finds the rest */
  const ClfxThreadContext *place;
} Errands;

/* A hang is not looked for during work on the host, so an errand does not count as that. */
static gboolean run_errand(const ClfxErrands *errands, const ClfxErrand *errand, GError **error) {
  const ClfxThreadContext *place = ((const Errands *)errands)->place;
  clfx_watch_tell(place->options->watch, CLFX_SIGN_HOST_WORK_ENDS);
  const gboolean done = place->options->device->run_errand(place->compute, errand, error);
  clfx_watch_tell(place->options->watch, CLFX_SIGN_HOST_WORK_BEGINS);
  return done;
}

static gboolean compute_on_cpu(const ClfxTask *task, ClfxRect rect, const ClfxThreadContext *place,
                               GError **error) {
  const ClfxNode *node = task->stage->node;
  const ClfxBackEnd *device = node->pass->has_errands ? place->options->device : NULL;
  const Errands errands = {
      {device ? MIN(device->largest_buffer, place->options->device_memory / 4) : 0, run_errand},
      place};
  ClfxTile tile = {.node = node,
                   .rect = rect,
                   .output = clfx_store_block(task->output, node->format),
                   .scratch = place->scratch,
                   .stop = place->stop,
                   .threads = place->options->threads,
                   .errands = device ? &errands.errands : NULL};
  for (int i = 0; i < clfx_node_count_reads(node); i++)
    tile.inputs[i] = host_blocks(task, i, place->scratch);
  clfx_subnormals_flush();
  node->pass->cpu(&tile);
  if (tile.error)
    g_propagate_error(error, tile.error);
  return !tile.error;
}

static gboolean compute_on_device(const ClfxTask *task, const ClfxThreadContext *place,
                                  GError **error) {
  ClfxDeviceBlocks inputs[CLFX_MAX_INPUTS];
  for (int i = 0; i < task->stage->n_inputs; i++)
    inputs[i] = device_blocks(task, i, place->scratch);
  return place->options->device->run(place->compute, task->stage->node, task->rect,
                                     device_block(task->output), inputs, error);
}

static gboolean transport(ClfxTransfer transfer, void *data, const ClfxBlock *block, ClfxRect rect,
                          ClfxFormat format, GError **error) {
  return transfer(data, rect, clfx_block_at(block, rect.x, rect.y, clfx_pixel_bytes(format)),
                  block->stride, error);
}

static gboolean write_result(const ClfxTask *task, const ClfxThreadContext *place, GError **error) {
  const ClfxSink *sink = &place->plan->job->sink;
  const ClfxFormat format = task->stage->node->format;
  const ClfxBlock memory = clfx_store_block(task->output, format);
  const ClfxBlocks from = host_blocks(task, 0, place->scratch);
  for (const ClfxBlock *block = from.blocks; block < from.blocks + from.count; block++) {
    if (sink->pixels)
      clfx_block_copy(&memory, block, task->rect, clfx_pixel_bytes(format));
    else if (!transport(sink->write, sink->data, block,
                        clfx_rect_intersect(task->rect, block->rect), format, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean run_part(const ClfxTask *task, int part, const ClfxThreadContext *place,
                         GError **error) {
  const ClfxNode *node = task->stage->node;
  const ClfxSource *source = clfx_plan_facts(place->plan, node->index)->source;
  const ClfxRect rect = part_rect(task, part);
  const ClfxBlock output = clfx_store_block(task->output, node->format);
  const size_t pixel_bytes = clfx_pixel_bytes(node->format);
  clfx_scratch_empty(place->scratch);
  switch (task->stage->work) {
  case CLFX_WORK_READ:
    return transport(source->read, source->data, &output, rect, node->format, error);
  case CLFX_WORK_WRITE:
    return write_result(task, place, error);
  case CLFX_WORK_CPU:
    return compute_on_cpu(task, rect, place, error);
  case CLFX_WORK_KERNEL:
    return compute_on_device(task, place, error);
  case CLFX_WORK_UPLOAD:
    return place->options->device->upload(
        place->options->device->device, device_block(task->output),
        host_blocks(task, 0, place->scratch), rect, pixel_bytes, error);
  default:
    return place->options->device->download(place->options->device->device, &output,
                                            device_blocks(task, 0, place->scratch), rect,
                                            pixel_bytes, error);
  }
}

gboolean clfx_task_run_part(const ClfxTask *task, int part, const ClfxThreadContext *place,
                            GError **error) {
  const ClfxFloatMode mode = clfx_float_mode();
  jmp_buf no_room;
  place->scratch->no_room = &no_room;
  gboolean done;
  if (setjmp(no_room) == 0)
    done = run_part(task, part, place, error);
  else
    done = clfx_memory_refuse(error);
  place->scratch->no_room = NULL;
  clfx_float_mode_set(mode);
  return done;
}
