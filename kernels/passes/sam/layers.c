/* The layers' loops on the CPU, and their launches on a device. */
#include "kernels/passes/sam/layers.cl"
#include "kernels/passes/sam/network.h"
#include "kernels/pixel/lanes.h"

#include <string.h>

/* The work-items that share a row in a kernel that sums along it. */
enum { ROW_ITEMS = 32 };

static float *row_of(Matrix matrix, int row) {
  return matrix.buffer ? (float *)matrix.buffer + matrix.at + (size_t)row * matrix.stride : NULL;
}

/* Folds the halves onto each other, so that every lane has the result. */
INLINE Real across_lanes(Real value, gboolean most) {
  for (int width = LANES; width > 1; width /= 2) {
    const Real even = even_lanes(value, value), odd = odd_lanes(value, value);
    value = most ? (Real)vmax(even, odd) : even + odd;
  }
  return value;
}

static void add_row(const LayerCall *call, int row) {
  const Layer by = call->by;
  float *out = row_of(call->out, row);
  const float *a = row_of(call->a, row), *c = row_of(call->c, 0),
              *b = row_of(call->b, (row >> by.shift) & ~by.skipped_bits);
  for (int x = 0; x < by.columns; x += LANES) {
    const Real sum = vload(a + x) + (b ? vload(b + x) : splat(0)) + (c ? vload(c + x) : splat(0));
    vstore(out + x, activate(sum, by.activation));
  }
}

static void pool_row(const LayerCall *call, int row) {
  const float *a = row_of(call->a, 4 * row), *lower = row_of(call->a, 4 * row + 2);
  const int next = call->a.stride, columns = call->by.columns;
  float *out = row_of(call->out, row);
  for (int x = 0; x < columns; x += LANES)
    vstore(out + x, vmax(vmax(vload(a + x), vload(a + next + x)),
                         vmax(vload(lower + x), vload(lower + next + x))));
}

static void gather_row(const LayerCall *call, int row) {
  const int token = token_in_windows(call->by.first + row, call->by);
  memcpy(row_of(call->out, row), token < 0 ? row_of(call->b, 0) : row_of(call->a, token),
         sizeof(float) * call->by.columns);
}

static void scatter_row(const LayerCall *call, int row) {
  const int token = token_in_windows(call->by.first + row, call->by);
  if (token >= 0)
    memcpy(row_of(call->out, token), row_of(call->a, row), sizeof(float) * call->by.columns);
}

INLINE void fill_patch(const LayerCall *call, int row, int channels) {
  const int x = z_column(call->by.first + row), y = z_row(call->by.first + row);
  const float *picture = call->a.buffer, *cubic = call->b.buffer;
  float *out = row_of(call->out, row);
  for (int plane = 0; plane < 4; plane++)
    for (int j = 0; j < PATCH_SIDE; j++)
      for (int i = 0; i < PATCH_SIDE; i++)
        *out++ = patch_value(picture, cubic, channels, x, y, plane, i, j);
}

static void patches_row(const LayerCall *call, int row) {
  WITH_CONSTANT_CHANNELS(call->a.stride, fill_patch, call, row)
}

static void positions_row(const LayerCall *call, int row) {
  float *out = row_of(call->out, row);
  for (int x = 0; x < WIDTH; x++)
    out[x] = token_position(call->a.buffer, call->by.first + row, x);
}

static void norm_row(const LayerCall *call, int row) {
  const Layer by = call->by;
  const float *a = row_of(call->a, row), *gains = row_of(call->b, 0), *biases = row_of(call->c, 0);
  const float share = 1 / (float)by.columns;
  float *out = row_of(call->out, row);
  Real sum = splat(0), squares = splat(0);
  for (int x = 0; x < by.columns; x += LANES)
    sum += vload(a + x);
  const Real mean = across_lanes(sum, FALSE) * share;
  for (int x = 0; x < by.columns; x += LANES)
    squares += (vload(a + x) - mean) * (vload(a + x) - mean);
  const Real scale = splat(1 / sqrtf(across_lanes(squares, FALSE)[0] * share + by.epsilon));
  for (int x = 0; x < by.columns; x += LANES)
    vstore(out + x, activate((vload(a + x) - mean) * scale * vload(gains + x) + vload(biases + x),
                             by.activation));
}

static void softmax_row(const LayerCall *call, int row) {
  const int columns = call->by.columns, last = (columns - 1) / LANES * LANES;
  float *out = row_of(call->out, row);
  const Real end = pick(LANE_NUMBERS + last < columns, vload(out + last), splat(-1e30f));
  vstore(out + last, end);
  Real most = end, sum = splat(0);
  for (int x = 0; x < last; x += LANES)
    most = vmax(vload(out + x), most);
  most = across_lanes(most, TRUE);
  for (int x = 0; x < columns; x += LANES) {
    const Real weight = softmax_weight(vload(out + x) - most);
    vstore(out + x, weight);
    sum += weight;
  }
  const Real scale = 1.0f / across_lanes(sum, FALSE);
  for (int x = 0; x < columns; x += LANES)
    vstore(out + x, vload(out + x) * scale);
}

static const struct {
  void (*row)(const LayerCall *call, int row);
  const char *kernel;
  gboolean sums;
} KINDS[] = {[LAYER_ADD] = {add_row, "sam_add", FALSE},
             [LAYER_POOL] = {pool_row, "sam_pool", FALSE},
             [LAYER_GATHER] = {gather_row, "sam_gather", FALSE},
             [LAYER_SCATTER] = {scatter_row, "sam_scatter", FALSE},
             [LAYER_PATCHES] = {patches_row, "sam_patches", FALSE},
             [LAYER_POSITIONS] = {positions_row, "sam_positions", FALSE},
             [LAYER_NORM] = {norm_row, "sam_norm", TRUE},
             [LAYER_SOFTMAX] = {softmax_row, "sam_softmax", TRUE}};

static void launch_layer(ClfxLaunch *launch, LayerCall call, int rows) {
  const gboolean sums = KINDS[call.kind].sums;
  const Matrix *matrices[] = {&call.out, &call.a, &call.b, &call.c};
  Place *places[] = {&call.by.out, &call.by.a, &call.by.b, &call.by.c};
  ClfxKernelCall kernel = {.program = "layers",
                           .kernel = KINDS[call.kind].kernel,
                           .rect = {0, 0, sums ? ROW_ITEMS : call.by.columns, rows},
                           CLFX_PARAMS(&call.by),
                           .cost = sums ? 2 * call.by.columns : 30,
                           .local_pixel_bytes = sums ? sizeof(float) : 0};
  for (size_t i = 0; i < G_N_ELEMENTS(matrices); i++) {
    kernel.buffers[i] = matrices[i]->buffer ? matrices[i]->buffer : call.out.buffer;
    *places[i] = (Place){matrices[i]->at, matrices[i]->stride};
  }
  launch->run(launch, &kernel);
}

void clfx_network_layer(Network network, LayerCall call) {
  const int rows = call.kind == LAYER_SCATTER ? call.a.rows : call.out.rows;
  call.by.columns = call.out.columns;
  if (network.launch)
    launch_layer(network.launch, call, rows);
  for (int row = 0; !network.launch && row < rows; row++)
    KINDS[call.kind].row(&call, row);
}
