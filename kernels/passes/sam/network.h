/* What the encoder and the decoder are written in, once for the CPU and for a device. */
#pragma once

#include "kernels/api/launch.h"
#include "kernels/api/tile.h"
#include "kernels/model/model.h"
#include "kernels/passes/sam/layers.h"

/* A view of floats in host memory or in a device's buffer. */
typedef struct {
  void *buffer;
  int at, stride, rows, columns;
} Matrix;

static inline Matrix rows_of(Matrix matrix, int first, int count) {
  return (Matrix){matrix.buffer, matrix.at + first * matrix.stride, matrix.stride, count,
                  matrix.columns};
}

static inline Matrix columns_of(Matrix matrix, int first, int count) {
  return (Matrix){matrix.buffer, matrix.at + first, matrix.stride, matrix.rows, count};
}

static inline Matrix packed(void *buffer, int at, int rows, int columns) {
  return (Matrix){buffer, at, columns, rows, columns};
}

/* It is passed by value, so the memory that a function takes is free again when it returns. */
typedef struct {
  const ClfxModel *model;
  ClfxLaunch *launch; /* NULL on the CPU */
  const int *stop;
  float *memory; /* or a device's buffer */
  int used, size;
  int threads;     /* on the CPU */
  int band_size;   /* of the memory that each thread has after `size` */
  char prefix[96]; /* of the weights' names */
} Network;

/* In floats. A device's bands take their memory from `shared`, and its own figure counts that. */
typedef struct {
  int shared, for_band, on_device;
} Needs;

typedef void (*NetworkWork)(Network network, const void *data);

/* Each sets the pass's error, if the model or the memory cannot be had. */
void clfx_network_run_on_cpu(ClfxTile *tile, Needs needs, NetworkWork work, const void *data);
void clfx_network_run_on_device(ClfxLaunch *launch, Needs needs, NetworkWork work,
                                const void *data);

Matrix clfx_network_take(Network *network, int rows, int columns);

/* The same network, with a longer prefix. */
Network clfx_network_enter(Network network, const char *format, ...) G_GNUC_PRINTF(2, 3);
Matrix clfx_network_weights(Network network, const char *name, const char *ending);
/* `values` belong to the graph. */
Matrix clfx_network_table(Network network, const float *values, int rows, int columns);

/* Calls `work` for all of `count` items: on the CPU `each` at a time, so that a band stays in one
 * core's cache from layer to layer, and on a device many times as many. */
typedef void (*BandWork)(Network network, int first, int count, const void *data);
void clfx_network_share(Network network, int count, int each, BandWork work, const void *data);

/* Those that compute take widths that are multiples of COLUMN_STEP. */
typedef enum {
  LAYER_ADD,       /* a, a row of b, and c's only row */
  LAYER_POOL,      /* the greatest of each four rows of a */
  LAYER_GATHER,    /* windows from the grid a, with b's only row where they overhang it */
  LAYER_SCATTER,   /* the grid from windows a */
  LAYER_PATCHES,   /* of the picture a, with b's weights of interpolation */
  LAYER_POSITIONS, /* with the frequencies a */
  LAYER_NORM,      /* of a, with the gains b and the biases c */
  LAYER_SOFTMAX,   /* in place, of any width whose rows are padded */
} LayerKind;

enum { COLUMN_STEP = 16 };

typedef struct {
  LayerKind kind;
  Matrix out, a, b, c;
  Layer by; /* its places and columns come from the matrices */
} LayerCall;

void clfx_network_layer(Network network, LayerCall call);

void clfx_network_multiply(Network network, Matrix out, Matrix a, Matrix b,
                           gboolean b_is_transposed, gboolean adds);

/* out = activation(in · NAME.weightᵀ + NAME.bias), or that added to `out`. */
void clfx_network_linear(Network network, Matrix out, Matrix in, const char *name, int activation);
void clfx_network_add_linear(Network network, Matrix out, Matrix in, const char *name);
/* The same as clfx_network_linear(), into new memory. */
Matrix clfx_network_project(Network *network, Matrix in, const char *name, int activation);

void clfx_network_norm(Network network, Matrix out, Matrix in, const char *name, Layer by);

/* The rows are those of so many windows in turn, and the columns those of so many heads. */
typedef struct {
  Matrix queries, keys, values;
  int windows, heads;
} Attention;

void clfx_network_attend(Network network, Matrix out, Attention of);
