/* What a layer is told, and where tokens lie. Valid as C and as OpenCL C. */
#ifndef CLFX_LAYERS_H
#define CLFX_LAYERS_H

#include "kernels/pixel/real.h"

enum {
  PICTURE_SIDE = 1024,
  PATCH_SIDE = 7,
  PATCH_AREA = PATCH_SIDE * PATCH_SIDE,
  FINE_SIDE = 256, /* of the first grid of tokens, and of the masks */
  GRID_SIDE = 64,  /* of the picture's embedding */
  WIDTH = 256,     /* of that embedding, and of the decoder's tokens */
};

enum { ACTIVATION_NONE, ACTIVATION_GELU, ACTIVATION_RELU };

/* Of a matrix in its buffer. One that is left out has no stride. */
typedef struct {
  int at, stride;
} Place;

typedef struct {
  Place out, a, b, c;
  int columns, activation;
  int shift, skipped_bits; /* turn a row's number into that of the row of `b` that is added to it */
  int side, window;        /* of the grid of tokens, and of its windows */
  int first;               /* the number of the first row among all */
  float epsilon;
} Layer;

INLINE int z_column(int index) {
  index &= 0x5555;
  index = (index | index >> 1) & 0x3333;
  index = (index | index >> 2) & 0x0f0f;
  return (index | index >> 4) & 0xff;
}

INLINE int z_row(int index) {
  return z_column(index >> 1);
}

INLINE int z_index(int x, int y) {
  int both = x | y << 16;
  both = (both | both << 4) & 0x0f0f0f0f;
  both = (both | both << 2) & 0x33333333;
  both = (both | both << 1) & 0x55555555;
  return (both | both >> 15) & 0xffff;
}

/* Sines and then cosines of a place, which is in fractions of the picture. */
INLINE float position(GLOBAL const float *frequencies, float x, float y, int column) {
  const int index = column % (WIDTH / 2);
  const float angle = 6.28318531f * ((2 * x - 1) * frequencies[index] +
                                     (2 * y - 1) * frequencies[WIDTH / 2 + index]);
#ifdef __OPENCL_VERSION__
  return column == index ? sin(angle) : cos(angle);
#else
  return column == index ? sinf(angle) : cosf(angle);
#endif
}

INLINE float token_position(GLOBAL const float *frequencies, int token, int column) {
  return position(frequencies, ((float)z_column(token) + 0.5f) / GRID_SIDE,
                  ((float)z_row(token) + 0.5f) / GRID_SIDE, column);
}

#endif
