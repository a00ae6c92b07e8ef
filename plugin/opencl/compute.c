#include "plugin/opencl/compute.h"

#include "kernels/api/footprint.h"
#include "plugin/opencl/build.h"
#include "plugin/opencl/enqueue.h"
#include "plugin/opencl/fft.h"
#include "plugin/opencl/launch-size.h"

typedef struct {
  void *buffer;
  size_t bytes;
  const void *data; /* of a table */
} Loan;

struct ClfxCompute {
  ClfxLaunch launch; /* first, so that its functions find the rest */
  ClfxComputeSetup setup;
  ClfxChannel *channel;
  GArray *tables, *gathered, *scratch; /* of Loan: for the job, the rectangle and the launch */
  gint64 launch_start;                 /* moved on by the time that builds take */
  double longest_launch;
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
    CLFX_CL(&compute->error, EnqueueWriteBuffer, compute->channel->queue, buffer, CL_FALSE, 0,
            bytes, data, 0, NULL, NULL);
  return buffer;
}

static void launch_run(ClfxLaunch *launch, const ClfxKernelCall *call) {
  ClfxCompute *compute = (ClfxCompute *)launch;
  if (compute->error)
    return;
  const gint64 before = g_get_monotonic_time();
  cl_kernel kernel = clfx_channel_kernel(compute->setup.device, compute->channel, call->program,
                                         call->kernel, &compute->error);
  compute->launch_start += g_get_monotonic_time() - before;
  if (kernel)
    clfx_enqueue(compute->setup.device, compute->channel, kernel, call, &compute->error);
}

static void launch_fft(ClfxLaunch *launch, void *buffer, int side, int planes, gboolean inverse) {
  ClfxCompute *compute = (ClfxCompute *)launch;
  if (compute->error)
    return;
  const gint64 before = g_get_monotonic_time();
  const gboolean ready =
      clfx_fft_prepare(compute->setup.device, compute->channel, side, planes, &compute->error);
  compute->launch_start += g_get_monotonic_time() - before;
  if (ready)
    clfx_fft_enqueue(compute->channel, buffer, inverse, &compute->error);
}

ClfxCompute *clfx_compute_new(ClfxComputeSetup setup) {
  ClfxCompute *compute = g_new(ClfxCompute, 1);
  *compute = (ClfxCompute){.launch = {.run = launch_run,
                                      .scratch = launch_scratch,
                                      .table = launch_table,
                                      .fft = launch_fft},
                           .setup = setup,
                           .tables = g_array_new(FALSE, FALSE, sizeof(Loan)),
                           .gathered = g_array_new(FALSE, FALSE, sizeof(Loan)),
                           .scratch = g_array_new(FALSE, FALSE, sizeof(Loan))};
  return compute;
}

void clfx_compute_free(ClfxCompute *compute) {
  repay(compute, compute->tables);
  if (compute->channel)
    clfx_channel_give_back(compute->setup.device, CLFX_FOR_KERNELS, compute->channel);
  g_array_unref(compute->tables);
  g_array_unref(compute->gathered);
  g_array_unref(compute->scratch);
  g_free(compute);
}

double clfx_compute_longest_launch(const ClfxCompute *compute) {
  return compute->longest_launch;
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
      CLFX_CL(&compute->error, EnqueueCopyBufferRect, compute->channel->queue, block->buffer,
              whole.buffer, CLFX_ORIGIN(part, block->rect, pixel_bytes),
              CLFX_ORIGIN(placed, whole.rect, pixel_bytes), CLFX_REGION(part, pixel_bytes),
              block->rect.width * pixel_bytes, 0, whole.rect.width * pixel_bytes, 0, 0, NULL, NULL);
  }
  return whole;
}

static ClfxSurface surface_of(const ClfxNode *node, ClfxDeviceBlock block, ClfxCurve curve) {
  return (ClfxSurface){block.buffer,
                       {.x = block.rect.x,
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

/* The queue is emptied even after a failure: it may still be reading the graph's tables. */
static void launch_part(ClfxCompute *compute, ClfxRect rect) {
  ClfxLaunch *launch = &compute->launch;
  launch->rect = rect;
  compute->launch_start = g_get_monotonic_time();
  launch->node->pass->device(launch);
  CLFX_CL(compute->error ? NULL : &compute->error, Finish, compute->channel->queue);
  const double seconds = (double)(g_get_monotonic_time() - compute->launch_start) / G_USEC_PER_SEC;
  compute->longest_launch = MAX(compute->longest_launch, seconds);
  clfx_launch_size_learn(compute->setup.device, launch->node, rect, seconds);
  repay(compute, compute->scratch);
  if (compute->setup.heartbeat)
    compute->setup.heartbeat(compute->setup.heartbeat_data);
}

static gboolean goes_on(const ClfxCompute *compute) {
  return !compute->error && !g_atomic_int_get(compute->setup.stop);
}

static ClfxRect next_part(const ClfxCompute *compute, ClfxRect rest) {
  const ClfxNode *node = compute->launch.node;
  const double pixels =
      compute->setup.least_launches ? 0 : clfx_launch_size_pixels(compute->setup.device, node);
  return clfx_launch_size_cut(node, pixels, rest);
}

static void launch_in_parts(ClfxCompute *compute, ClfxRect rest) {
  do {
    ClfxRect part = next_part(compute, rest);
    launch_part(compute, part);
    const ClfxRect band = {rest.x, rest.y, rest.width, part.height};
    while (part.x + part.width < band.x + band.width && goes_on(compute)) {
      /* Bands that are cut across are never taller than the least launch. */
      part = next_part(compute,
                       clfx_rect_intersect(
                           (ClfxRect){part.x + part.width, band.y, band.width, band.height}, band));
      launch_part(compute, part);
    }
    rest.y += band.height;
    rest.height -= band.height;
  } while (rest.height > 0 && goes_on(compute));
}

gboolean clfx_compute_run(ClfxCompute *compute, const ClfxNode *node, ClfxRect rect,
                          ClfxDeviceBlock output, const ClfxDeviceBlocks *inputs, GError **error) {
  if (!compute->channel)
    compute->channel = clfx_channel_take(compute->setup.device, CLFX_FOR_KERNELS, error);
  if (!compute->channel)
    return FALSE;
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
  launch->original = &launch->inputs[node->n_inputs - 1];
  launch_in_parts(compute, rect);
  repay(compute, compute->gathered);
  if (!compute->error)
    return TRUE;
  g_propagate_error(error, g_steal_pointer(&compute->error));
  return FALSE;
}
