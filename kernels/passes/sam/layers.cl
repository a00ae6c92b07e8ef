/* The network's layers between its matrix products. A matrix has a row for each token. Tokens on a
 * grid are in Z order, so a window whose side is a power of two is a run of rows, and so are the
 * four tokens that pooling joins or a transposed convolution makes. */
#include "kernels/passes/sam/layers.h"
#include "kernels/pixel/curves.h"

/* With erf by Abramowitz and Stegun's 7.1.26, which errs by 1.5e-7. */
INLINE Real gelu(Real x) {
  const Real t = 1.0f / (1.0f + 0.3275911f * 0.70710678f * vabs(x));
  const Real tail =
      t * (0.254829592f +
           t * (-0.284496736f + t * (1.421413741f + t * (-1.453152027f + t * 1.061405429f))));
  return vmax(x, splat(0)) -
         0.5f * vabs(x) * tail * exp2_precise(vmax(-0.5f * LOG2_E * x * x, splat(-80)));
}

INLINE Real activate(Real x, int activation) {
  if (activation == ACTIVATION_GELU)
    return gelu(x);
  if (activation == ACTIVATION_RELU)
    return vmax(x, splat(0));
  return x;
}

INLINE Real softmax_weight(Real below_most) {
  return exp2_precise(vmax(below_most * LOG2_E, splat(-60)));
}

/* The token in a row of the windows, or −1 where they overhang the grid. */
INLINE int token_in_windows(int row, Layer by) {
  const int across = (by.side + by.window - 1) / by.window, area = by.window * by.window;
  const int x = row / area % across * by.window + row % by.window,
            y = row / area / across * by.window + row % area / by.window;
  return x < by.side && y < by.side ? z_index(x, y) : -1;
}

/* On white, and scaled as the network's training pictures were. The padding is 0. */
INLINE float picture_sample(GLOBAL const float *picture, int channels, int x, int y, int color) {
  if (x < 0 || y < 0)
    return 0;
  GLOBAL const float *pixel = picture + (size_t)(y * PICTURE_SIDE + x) * channels;
  const float value =
      pixel[channels > 2 ? color : 0] + (channels % 2 ? 0 : 1 - pixel[channels - 1]);
  const float mean = color == 0 ? 0.485f : color == 1 ? 0.456f : 0.406f;
  const float scale = color == 0 ? 1 / 0.229f : color == 1 ? 1 / 0.224f : 1 / 0.225f;
  return ((value > 0 ? value < 1 ? value : 1 : 0) - mean) * scale;
}

/* A token's patch has a plane for each colour. A fourth has the weights by which the coarse
 * position embedding is interpolated at the token. */
INLINE float patch_value(GLOBAL const float *picture, GLOBAL const float *cubic, int channels,
                         int x, int y, int plane, int i, int j) {
  return plane < 3 ? picture_sample(picture, channels, 4 * x - 3 + i, 4 * y - 3 + j, plane)
                   : cubic[x * PATCH_SIDE + i] * cubic[y * PATCH_SIDE + j];
}

#ifdef __OPENCL_VERSION__

#define LAYER                                                                                      \
  const int4 rect, __global float *out, __global const float *a, __global const float *b,          \
      __global const float *c, const Layer by
#define CELL(matrix, row, column) matrix[by.matrix.at + (row)*by.matrix.stride + (column)]
#define FIND_CELL                                                                                  \
  if (get_global_id(0) >= rect.z || get_global_id(1) >= rect.w)                                    \
    return;                                                                                        \
  const int column = rect.x + get_global_id(0), row = rect.y + get_global_id(1)

__kernel void sam_add(LAYER) {
  FIND_CELL;
  float sum = CELL(a, row, column);
  if (by.b.stride)
    sum += CELL(b, (row >> by.shift) & ~by.skipped_bits, column);
  if (by.c.stride)
    sum += CELL(c, 0, column);
  CELL(out, row, column) = activate(sum, by.activation);
}

__kernel void sam_pool(LAYER) {
  FIND_CELL;
  CELL(out, row, column) = fmax(fmax(CELL(a, 4 * row, column), CELL(a, 4 * row + 1, column)),
                                fmax(CELL(a, 4 * row + 2, column), CELL(a, 4 * row + 3, column)));
}

__kernel void sam_gather(LAYER) {
  FIND_CELL;
  const int token = token_in_windows(by.first + row, by);
  CELL(out, row, column) = token < 0 ? CELL(b, 0, column) : CELL(a, token, column);
}

__kernel void sam_scatter(LAYER) {
  FIND_CELL;
  const int token = token_in_windows(by.first + row, by);
  if (token >= 0)
    CELL(out, token, column) = CELL(a, row, column);
}

__kernel void sam_patches(LAYER) {
  FIND_CELL;
  CELL(out, row, column) =
      patch_value(a, b, by.a.stride, z_column(by.first + row), z_row(by.first + row),
                  column / PATCH_AREA, column % PATCH_SIDE, column % PATCH_AREA / PATCH_SIDE);
}

__kernel void sam_positions(LAYER) {
  FIND_CELL;
  CELL(out, row, column) = token_position(a, by.first + row, column);
}

/* A row of a work-group shares a row of the matrix. Groups beside the first have no columns. */
#define FIND_ROW                                                                                   \
  const int row = rect.y + get_global_id(1),                                                       \
            columns = get_global_id(1) < rect.w && get_group_id(0) == 0 ? by.columns : 0
#define FOR_COLUMNS                                                                                \
  for (int column = get_local_id(0); column < columns; column += get_local_size(0))

INLINE float across_row(float own, bool most, __local float *shared) {
  __local float *parts = shared + get_local_id(1) * get_local_size(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  parts[get_local_id(0)] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  float all = parts[0];
  for (int i = 1; i < get_local_size(0); i++)
    all = most ? fmax(all, parts[i]) : all + parts[i];
  return all;
}

__kernel void sam_norm(LAYER, __local float *shared) {
  FIND_ROW;
  float sum = 0, squares = 0;
  FOR_COLUMNS {
    sum += CELL(a, row, column);
  }
  const float mean = across_row(sum, false, shared) / by.columns;
  FOR_COLUMNS {
    squares += (CELL(a, row, column) - mean) * (CELL(a, row, column) - mean);
  }
  const float scale = rsqrt(across_row(squares, false, shared) / by.columns + by.epsilon);
  FOR_COLUMNS {
    CELL(out, row, column) =
        activate((CELL(a, row, column) - mean) * scale * CELL(b, 0, column) + CELL(c, 0, column),
                 by.activation);
  }
}

__kernel void sam_softmax(LAYER, __local float *shared) {
  FIND_ROW;
  float most = -FLT_MAX, sum = 0;
  FOR_COLUMNS {
    most = fmax(most, CELL(out, row, column));
  }
  most = across_row(most, true, shared);
  FOR_COLUMNS {
    sum += softmax_weight(CELL(out, row, column) - most);
  }
  const float scale = 1 / across_row(sum, false, shared);
  FOR_COLUMNS {
    CELL(out, row, column) = softmax_weight(CELL(out, row, column) - most) * scale;
  }
}

#endif
