#include "plugin/opencl/compute.h"

#include "kernels/api/footprint.h"
#include "plugin/opencl/build.h"
#include "plugin/opencl/enqueue.h"
#include "plugin/opencl/fft.h"
#include "plugin/opencl/images.h"
#include "plugin/opencl/launch-size.h"
#include "plugin/opencl/product.h"

typedef struct {
  void *buffer;
  size_t bytes;
  const void *data; /* of a table */
} Loan;

struct ClfxCompute {
  ClfxLaunch launch; /* first, so that its functions find the rest */
  ClfxComputeSetup setup;
  ClfxQueue *queue;
  GArray *tables, *gathered, *scratch; /* of Loan: for the job, the rectangle and the launch */
  ClfxImages images;
  ClfxSurface in_image;
  gint64 build_start; /* not 0 from the start of a build to the end of the launch that needed it */
  double queued_work; /* operations of a pass that multiplies, not yet waited for */
  gint64 queued_since;
  ClfxComputeTally tally;
  GError *error;
};

static void *borrow(ClfxCompute *compute, GArray *loans, size_t bytes, const void *data) {
  const Loan loan = {compute->error ? NULL
                                    : clfx_pool_take(compute->setup.pool, bytes, &compute->error),
                     bytes, data};
  if (loan.buffer)
    g_array_append_val(loans, loan);
  return loan.buffer;
}

static void repay(const ClfxCompute *compute, GArray *loans) {
  for (guint i = 0; i < loans->len; i++)
    clfx_pool_give_back(compute->setup.pool, g_array_index(loans, Loan, i).buffer,
                        g_array_index(loans, Loan, i).bytes);
  g_array_set_size(loans, 0);
}

static void *launch_scratch(ClfxLaunch *launch, size_t bytes) {
  ClfxCompute *compute = (ClfxCompute *)launch;
  return borrow(compute, compute->scratch, bytes, NULL);
}

static void *launch_table(ClfxLaunch *launch, const void *data, size_t bytes) {
  ClfxCompute *compute = (ClfxCompute *)launch;
  for (guint i = 0; i < compute->tables->len; i++)
    if (g_array_index(compute->tables, Loan, i).data == data)
      return g_array_index(compute->tables, Loan, i).buffer;
  void *buffer = borrow(compute, compute->tables, bytes, data);
  if (buffer)
    CLFX_CL(&compute->error, EnqueueWriteBuffer, compute->queue->id, buffer, CL_FALSE, 0, bytes,
            data, 0, NULL, NULL);
  return buffer;
}

static void *launch_constant(ClfxLaunch *launch, const void *data, size_t bytes) {
  ClfxCompute *compute = (ClfxCompute *)launch;
  return compute->error ? NULL
                        : clfx_device_constant(compute->setup.device, data, bytes, &compute->error);
}

static double seconds_since(gint64 start) {
  return (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
}

static gboolean goes_on(const ClfxCompute *compute) {
  return !compute->error && !g_atomic_int_get(compute->setup.stop);
}

/* Some drivers compile a kernel only when it is first launched, so that launch counts as a build.
 */
static void begin_build(ClfxCompute *compute) {
  if (compute->build_start)
    return;
  compute->build_start = g_get_monotonic_time();
  clfx_watch_tell(compute->setup.watch, CLFX_SIGN_BUILD_BEGINS);
}

typedef struct {
  ClfxLaunchKind kind;
  const ClfxKernelCall *call; /* NULL: all of the pass */
} Work;

static void enqueue_call(ClfxCompute *compute, const ClfxKernelCall *call) {
  gboolean with_images = call->volume != NULL;
  for (size_t i = 0; i < G_N_ELEMENTS(call->surfaces) && call->surfaces[i]; i++)
    with_images |= call->surfaces[i]->layout.in_image;
  compute->tally.image_reads += with_images;
  g_autofree char *program = g_strconcat(with_images ? CLFX_WITH_IMAGES : "", call->program, NULL);
  if (!clfx_queue_has_kernel(compute->queue, program, call->kernel))
    begin_build(compute);
  cl_kernel kernel = clfx_queue_kernel(compute->setup.device, compute->queue, program, call->kernel,
                                       &compute->error);
  if (kernel)
    clfx_enqueue(compute->setup.device, compute->queue, kernel, call,
                 with_images ? compute->images.plane : NULL, &compute->error);
}

/* The queue is emptied even after a failure: it may still be reading the graph's tables. */
static void finish_queue(ClfxCompute *compute) {
  CLFX_CL(compute->error ? NULL : &compute->error, Finish, compute->queue->id);
}

/* Returns whether the time was the launch's own, with no build in it. */
static gboolean end_launch(ClfxCompute *compute, double seconds) {
  if (compute->build_start) {
    compute->tally.build_seconds += seconds_since(compute->build_start);
    compute->build_start = 0;
    clfx_watch_tell(compute->setup.watch, CLFX_SIGN_BUILD_ENDS);
    return FALSE;
  }
  compute->tally.longest_launch = MAX(compute->tally.longest_launch, seconds);
  clfx_watch_tell(compute->setup.watch, CLFX_SIGN_PIECE_DONE);
  return TRUE;
}

static void launch_part(ClfxCompute *compute, const Work *work, ClfxRect rect) {
  const gint64 start = g_get_monotonic_time();
  if (work->call) {
    ClfxKernelCall part = *work->call;
    part.rect = rect;
    enqueue_call(compute, &part);
  } else {
    compute->launch.rect = rect;
    compute->launch.node->pass->device(&compute->launch);
  }
  finish_queue(compute);
  if (!work->call)
    repay(compute, compute->scratch);
  const double seconds = seconds_since(start);
  if (end_launch(compute, seconds))
    clfx_launch_size_learn(compute->setup.device, &work->kind, rect, seconds);
}

static ClfxRect next_part(const ClfxCompute *compute, const Work *work, ClfxRect rest) {
  const double pixels = compute->setup.least_launches
                            ? 0
                            : clfx_launch_size_pixels(compute->setup.device, &work->kind);
  return clfx_launch_size_cut(&work->kind, pixels, rest);
}

static void launch_in_parts(ClfxCompute *compute, const Work *work, ClfxRect rest) {
  while (rest.height > 0 && goes_on(compute)) {
    ClfxRect band = rest;
    band.height = next_part(compute, work, rest).height;
    /* The device may slow down within a band, and then its parts are cut in turn. */
    for (ClfxRect part = band; band.width > 0 && goes_on(compute);
         band.x += part.width, band.width -= part.width) {
      part = next_part(compute, work, band);
      if (part.height == band.height)
        launch_part(compute, work, part);
      else
        launch_in_parts(compute, work, (ClfxRect){part.x, part.y, part.width, band.height});
    }
    rest.y += band.height;
    rest.height -= band.height;
  }
}

/* A network has hundreds of short launches, and a wait after each would take a quarter of its time.
 * So they are waited for in runs, each as long as one launch of another pass. */
static void note_queued(ClfxCompute *compute, double work) {
  static const ClfxLaunchKind kind = {.name = "network", .cost = 1e6};
  if (compute->queued_work == 0)
    compute->queued_since = g_get_monotonic_time();
  compute->queued_work += work;
  const double units = compute->queued_work / kind.cost;
  if (!compute->build_start && units < clfx_launch_size_pixels(compute->setup.device, &kind))
    return;
  finish_queue(compute);
  compute->queued_work = 0;
  const double seconds = seconds_since(compute->queued_since);
  if (end_launch(compute, seconds))
    clfx_launch_size_learn(compute->setup.device, &kind, (ClfxRect){0, 0, (int)units, 1}, seconds);
}

static void launch_run(ClfxLaunch *launch, const ClfxKernelCall *call) {
  ClfxCompute *compute = (ClfxCompute *)launch;
  const Work work = {{call->kernel, call->cost, .cell_width = call->cell_width}, call};
  const ClfxPass *pass = launch->node->pass;
  if (pass->paced && !pass->multiplies)
    launch_in_parts(compute, &work, call->rect);
  else if (pass->multiplies ? goes_on(compute) : !compute->error)
    enqueue_call(compute, call);
  if (pass->multiplies)
    note_queued(compute, call->cost * (double)clfx_rect_area(call->rect));
}

static void launch_fft(ClfxLaunch *launch, void *buffer, int side, int planes, gboolean inverse) {
  ClfxCompute *compute = (ClfxCompute *)launch;
  if (compute->error)
    return;
  ClfxFft *fft = clfx_fft_find(compute->queue, side, planes);
  if (!fft) {
    begin_build(compute);
    fft = clfx_fft_plan(compute->setup.device, compute->queue, side, planes, &compute->error);
  }
  if (fft)
    clfx_fft_enqueue(fft, compute->queue, buffer, inverse, &compute->error);
}

static void launch_multiply(ClfxLaunch *launch, const ClfxProduct *product) {
  ClfxCompute *compute = (ClfxCompute *)launch;
  if (!goes_on(compute))
    return;
  if (!compute->queue->has_multiplied)
    begin_build(compute);
  compute->queue->has_multiplied = TRUE;
  clfx_product_enqueue(compute->queue, product, &compute->error);
  note_queued(compute, 2.0 * product->rows * product->columns * product->depth * product->count);
}

static void launch_refuse(ClfxLaunch *launch, GError *error) {
  ClfxCompute *compute = (ClfxCompute *)launch;
  g_clear_error(&compute->error);
  compute->error = error;
}

static const ClfxSurface *launch_image(ClfxLaunch *launch, int input) {
  ClfxCompute *compute = (ClfxCompute *)launch;
  const ClfxSurface *stored = &launch->inputs[input];
  const ClfxRect rect = clfx_footprint(launch->node, input, launch->rect).rect;
  cl_mem image =
      compute->error || clfx_rect_is_empty(rect)
          ? NULL
          : clfx_images_plane(&compute->images, rect.width, rect.height, &compute->error);
  if (!image)
    return stored;
  launch_run(launch, &(ClfxKernelCall){.program = "image",
                                       .kernel = "image_fill",
                                       .rect = rect,
                                       .surfaces = {stored},
                                       .buffers = {image}});
  compute->in_image = *stored;
  ClfxLayout *layout = &compute->in_image.layout;
  layout->x = rect.x;
  layout->y = rect.y;
  layout->width = rect.width;
  layout->height = rect.height;
  layout->type = CLFX_FLOAT;
  layout->in_image = TRUE;
  return &compute->in_image;
}

static void *launch_volume(ClfxLaunch *launch, const void *data, int side) {
  ClfxCompute *compute = (ClfxCompute *)launch;
  return compute->error ? NULL : clfx_images_volume(&compute->images, data, side, &compute->error);
}

ClfxCompute *clfx_compute_new(ClfxComputeSetup setup) {
  ClfxCompute *compute = g_new(ClfxCompute, 1);
  *compute = (ClfxCompute){.launch = {.run = launch_run,
                                      .scratch = launch_scratch,
                                      .table = launch_table,
                                      .constant = launch_constant,
                                      .image = launch_image,
                                      .volume = launch_volume,
                                      .fft = launch_fft,
                                      .multiply = launch_multiply,
                                      .refuse = launch_refuse},
                           .images = {.device = setup.device, .room = setup.image_bytes},
                           .setup = setup,
                           .tables = g_array_new(FALSE, FALSE, sizeof(Loan)),
                           .gathered = g_array_new(FALSE, FALSE, sizeof(Loan)),
                           .scratch = g_array_new(FALSE, FALSE, sizeof(Loan))};
  return compute;
}

ClfxComputeTally clfx_compute_end(ClfxCompute *compute) {
  const ClfxComputeTally tally = compute->tally;
  repay(compute, compute->tables);
  clfx_images_clear(&compute->images);
  if (compute->queue)
    clfx_queue_give_back(compute->setup.device, CLFX_FOR_KERNELS, compute->queue);
  g_array_unref(compute->tables);
  g_array_unref(compute->gathered);
  g_array_unref(compute->scratch);
  g_free(compute);
  return tally;
}

/* Kernels read one buffer for each input. */
static ClfxDeviceBlock gather(ClfxCompute *compute, const ClfxNode *node, int input, ClfxRect rect,
                              ClfxDeviceBlocks held) {
  if (held.count <= 1)
    return held.count ? held.blocks[0] : (ClfxDeviceBlock){0};
  const ClfxNode *from = node->inputs[input].node;
  const size_t pixel_bytes = clfx_pixel_bytes(from->format);
  const ClfxFootprint footprint = clfx_footprint(node, input, rect);
  const ClfxDeviceBlock whole = {
      footprint.rect,
      borrow(compute, compute->gathered, clfx_rect_area(footprint.rect) * pixel_bytes, NULL)};
  for (int i = 0; i < footprint.n_parts * held.count && !compute->error; i++) {
    const ClfxDeviceBlock *block = &held.blocks[i % held.count];
    const ClfxRect part = clfx_rect_intersect(footprint.parts[i / held.count], block->rect);
    ClfxRect placed = part;
    placed.x += part.x < whole.rect.x ? from->width : 0;
    placed.y += part.y < whole.rect.y ? from->height : 0;
    if (!clfx_rect_is_empty(part))
      CLFX_CL(&compute->error, EnqueueCopyBufferRect, compute->queue->id, block->buffer,
              whole.buffer, CLFX_ORIGIN(part, block->rect, pixel_bytes),
              CLFX_ORIGIN(placed, whole.rect, pixel_bytes), CLFX_REGION(part, pixel_bytes),
              block->rect.width * pixel_bytes, 0, whole.rect.width * pixel_bytes, 0, 0, NULL, NULL);
  }
  return whole;
}

static ClfxSurface surface_of(const ClfxNode *node, ClfxDeviceBlock block, ClfxCurve curve) {
  return (ClfxSurface){.buffer = block.buffer,
                       .layout = {.x = block.rect.x,
                                  .y = block.rect.y,
                                  .width = block.rect.width,
                                  .height = block.rect.height,
                                  .image_width = node->width,
                                  .image_height = node->height,
                                  .type = node->format.type,
                                  .colors = node->format.colors,
                                  .alpha = node->format.alpha,
                                  .curve = curve}};
}

static void launch_node(ClfxCompute *compute, ClfxRect rect) {
  const ClfxNode *node = compute->launch.node;
  const Work work = {.kind = {node->pass->name, node->cost, clfx_node_worst_cost(node),
                              node->launch_width, node->launch_height}};
  compute->launch.rect = rect;
  if (node->pass->paced)
    node->pass->device(&compute->launch);
  else
    launch_in_parts(compute, &work, rect);
  if (node->pass->paced || !goes_on(compute))
    finish_queue(compute);
  compute->queued_work = 0;
  repay(compute, compute->scratch);
}

static gboolean take_queue(ClfxCompute *compute, GError **error) {
  if (!compute->queue)
    compute->queue = clfx_queue_take(compute->setup.device, CLFX_FOR_KERNELS, error);
  return compute->queue != NULL;
}

static gboolean conclude(ClfxCompute *compute, GError **error) {
  if (!compute->error)
    return TRUE;
  g_propagate_error(error, g_steal_pointer(&compute->error));
  return FALSE;
}

gboolean clfx_compute_run_errand(ClfxCompute *compute, const ClfxErrand *errand, GError **error) {
  if (!take_queue(compute, error))
    return FALSE;
  void *buffer = borrow(compute, compute->scratch, errand->bytes, NULL);
  if (buffer)
    CLFX_CL(&compute->error, EnqueueWriteBuffer, compute->queue->id, buffer, CL_TRUE, 0,
            errand->bytes, errand->memory, 0, NULL, NULL);
  for (int i = 0; i < errand->n_calls; i++) {
    ClfxKernelCall call = errand->calls[i];
    call.buffers[0] = buffer;
    launch_in_parts(compute, &(Work){{.name = call.kernel, .cost = call.cost}, &call}, call.rect);
  }
  if (goes_on(compute))
    CLFX_CL(&compute->error, EnqueueReadBuffer, compute->queue->id, buffer, CL_TRUE,
            errand->result_start, errand->result_bytes, errand->memory + errand->result_start, 0,
            NULL, NULL);
  repay(compute, compute->scratch);
  return conclude(compute, error);
}

gboolean clfx_compute_run(ClfxCompute *compute, const ClfxNode *node, ClfxRect rect,
                          ClfxDeviceBlock output, const ClfxDeviceBlocks *inputs, GError **error) {
  if (!take_queue(compute, error))
    return FALSE;
  g_autoptr(GPtrArray) read = g_ptr_array_new();
  for (int i = 0; i < clfx_node_count_reads(node); i++)
    for (int j = 0; j < inputs[i].count; j++)
      g_ptr_array_add(read, inputs[i].blocks[j].buffer);
  const ClfxBufferUse use = {output.buffer, read->pdata, read->len};
  clfx_buffers_claim(compute->setup.device, &use);
  ClfxLaunch *launch = &compute->launch;
  launch->node = node;
  launch->output = surface_of(node, output, clfx_curve_between(node->light, node->format.light));
  launch->output.layout.finish = node->finish;
  for (int i = 0; i < clfx_node_count_reads(node); i++) {
    const ClfxInput *input = &node->inputs[i];
    launch->inputs[i] =
        surface_of(input->node, gather(compute, node, i, rect, inputs[i]), clfx_input_curve(input));
    launch->inputs[i].layout.view = input->view;
    launch->inputs[i].layout.edge = input->edge;
  }
  launch->original = &launch->inputs[MAX(node->n_inputs - 1, 0)];
  launch_node(compute, rect);
  clfx_buffers_release(compute->setup.device, &use);
  repay(compute, compute->gathered);
  return conclude(compute, error);
}
