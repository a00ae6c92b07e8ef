#include "kernels/passes/sam/network.h"

#include "plugin/base/bands.h"
#include "plugin/base/system/memory.h"

#include <string.h>

/* No layer has many more bands than this. */
#define MOST_THREADS 16
/* OpenBLAS maps so much for each thread, and ends the process if it cannot. */
#define BLAS_BYTES ((size_t)128 << 20)
/* A device's band fills it, and its largest product still takes a slow one only about 0.1 s. */
#define DEVICE_BANDS 16
/* The most scores of attention that a device holds at once. */
#define DEVICE_SCORES (16 << 20)

void clfx_network_run_on_cpu(ClfxTile *tile, Needs needs, NetworkWork work, const void *data) {
  Network network = {.model = clfx_model_load(&tile->error),
                     .stop = tile->stop,
                     .size = needs.shared,
                     .threads = MIN(tile->threads, MOST_THREADS),
                     .band_size = needs.for_band};
  const size_t bytes = sizeof(float) * (needs.shared + (size_t)network.threads * needs.for_band);
  if (!network.model ||
      !clfx_memory_check_headroom(bytes + network.threads * BLAS_BYTES, &tile->error))
    return;
  network.memory = clfx_memory_allocate(bytes);
  if (network.memory)
    work(network, data);
  else
    clfx_memory_refuse(&tile->error);
  clfx_memory_free(network.memory);
}

void clfx_network_run_on_device(ClfxLaunch *launch, Needs needs, NetworkWork work,
                                const void *data) {
  GError *error = NULL;
  const Network network = {.model = clfx_model_load(&error),
                           .launch = launch,
                           .memory = launch->scratch(launch, sizeof(float) * needs.on_device),
                           .size = needs.on_device,
                           .threads = 1};
  if (network.model)
    work(network, data);
  else
    launch->refuse(launch, error);
}

Matrix clfx_network_take(Network *network, int rows, int columns) {
  const Matrix taken = packed(network->memory, network->used, rows, columns);
  network->used += clfx_round_up(rows * columns, COLUMN_STEP);
  g_assert(network->used <= network->size);
  return taken;
}

Network clfx_network_enter(Network network, const char *format, ...) {
  const size_t length = strlen(network.prefix);
  va_list arguments;
  va_start(arguments, format);
  g_vsnprintf(network.prefix + length, sizeof network.prefix - length, format, arguments);
  va_end(arguments);
  return network;
}

Matrix clfx_network_table(Network network, const float *values, int rows, int columns) {
  ClfxLaunch *launch = network.launch;
  return packed(launch ? launch->table(launch, values, sizeof(float) * rows * columns)
                       : (float *)values,
                0, rows, columns);
}

Matrix clfx_network_weights(Network network, const char *name, const char *ending) {
  g_autofree char *whole = g_strconcat(network.prefix, name, ending, NULL);
  const ClfxTensor *tensor = clfx_model_tensor(network.model, whole);
  const size_t bytes = sizeof(float) * tensor->rows * tensor->columns;
  ClfxLaunch *launch = network.launch;
  return packed(launch ? launch->constant(launch, tensor->values, bytes) : (float *)tensor->values,
                0, tensor->rows, tensor->columns);
}

typedef struct {
  Network network;
  int count, each;
  BandWork work;
  const void *data;
  int *next; /* atomic */
} Sharing;

static void take_bands(ClfxRect thread, const void *data) {
  const Sharing *sharing = data;
  Network own = sharing->network;
  own.used = own.size + thread.y * own.band_size;
  own.size = own.used + own.band_size;
  for (int first; (first = g_atomic_int_add(sharing->next, sharing->each)) < sharing->count &&
                  !g_atomic_int_get(own.stop);)
    sharing->work(own, first, MIN(sharing->each, sharing->count - first), sharing->data);
}

void clfx_network_share(Network network, int count, int each, BandWork work, const void *data) {
  int next = 0;
  if (!network.launch) {
    clfx_share_bands((ClfxRect){0, 0, 1, network.threads}, 1, network.threads, take_bands,
                     &(Sharing){network, count, each, work, data, &next});
    return;
  }
  for (each *= DEVICE_BANDS; next < count; next += each)
    work(network, next, MIN(each, count - next), data);
}

static ClfxOperand operand_of(Matrix matrix, int step) {
  return (ClfxOperand){matrix.buffer, (size_t)matrix.at, (size_t)matrix.stride, (size_t)step};
}

static void run_product(Network network, ClfxProduct product) {
  if (network.launch)
    network.launch->multiply(network.launch, &product);
  else
    network.model->multiply(&product);
}

void clfx_network_multiply(Network network, Matrix out, Matrix a, Matrix b,
                           gboolean b_is_transposed, gboolean adds) {
  run_product(network,
              (ClfxProduct){operand_of(out, 0), operand_of(a, 0), operand_of(b, 0), out.rows,
                            out.columns, a.columns, 1, 1, b_is_transposed, adds});
}

static void run_linear(Network network, Matrix out, Matrix in, const char *name, int activation,
                       gboolean adds) {
  clfx_network_multiply(network, out, in, clfx_network_weights(network, name, ".weight"), TRUE,
                        adds);
  clfx_network_layer(network, (LayerCall){LAYER_ADD, out, out,
                                          .c = clfx_network_weights(network, name, ".bias"),
                                          .by.activation = activation});
}

void clfx_network_linear(Network network, Matrix out, Matrix in, const char *name, int activation) {
  run_linear(network, out, in, name, activation, FALSE);
}

void clfx_network_add_linear(Network network, Matrix out, Matrix in, const char *name) {
  run_linear(network, out, in, name, ACTIVATION_NONE, TRUE);
}

Matrix clfx_network_project(Network *network, Matrix in, const char *name, int activation) {
  const Matrix out =
      clfx_network_take(network, in.rows, clfx_network_weights(*network, name, ".bias").columns);
  clfx_network_linear(*network, out, in, name, activation);
  return out;
}

void clfx_network_norm(Network network, Matrix out, Matrix in, const char *name, Layer by) {
  clfx_network_layer(network, (LayerCall){LAYER_NORM, out, in,
                                          clfx_network_weights(network, name, ".weight"),
                                          clfx_network_weights(network, name, ".bias"), by});
}

/* One batch of products: `count` heads of one window, or one head of all the windows. */
static void attend_batch(Network network, Matrix out, Attention of, int head, int count) {
  const int asking = of.queries.rows / of.windows, asked = of.keys.rows / of.windows;
  const int depth = out.columns / of.heads;
  const Matrix scores = columns_of(
      clfx_network_take(&network, count * asking, clfx_round_up(asked, COLUMN_STEP)), 0, asked);
  ClfxOperand parts[4];
  const Matrix matrices[] = {out, of.queries, of.keys, of.values};
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
    parts[i] =
        operand_of(columns_of(matrices[i], head * depth, depth),
                   of.windows > 1 ? matrices[i].rows / of.windows * matrices[i].stride : depth);
  const ClfxOperand weights = operand_of(scores, asking * scores.stride);
  run_product(network, (ClfxProduct){weights, parts[1], parts[2], asking, asked, depth, count,
                                     1 / sqrtf((float)depth), TRUE, FALSE});
  clfx_network_layer(network, (LayerCall){.kind = LAYER_SOFTMAX, .out = scores});
  run_product(network, (ClfxProduct){parts[0], weights, parts[3], asking, depth, asked, count, 1,
                                     FALSE, FALSE});
}

void clfx_network_attend(Network network, Matrix out, Attention of) {
  const int heads = network.launch && of.windows == 1
                        ? MIN(DEVICE_SCORES / (of.queries.rows * of.keys.rows), of.heads)
                        : 1;
  for (int head = 0; head < of.heads; head += heads)
    attend_batch(network, out, of, head, of.windows * MIN(heads, of.heads - head));
}
