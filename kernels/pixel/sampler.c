#include "kernels/pixel/sampler.h"

#include "kernels/pixel/reader.h"

static void interleave(float *restrict to, const float *restrict r, const float *restrict g,
                       const float *restrict b, const float *restrict a, size_t count) {
  for (size_t x = 0; x < count; x++) {
    to[4 * x] = r[x];
    to[4 * x + 1] = g[x];
    to[4 * x + 2] = b[x];
    to[4 * x + 3] = a[x];
  }
}

Sampler clfx_sampler_new(ClfxTile *tile, int input) {
  ClfxReader reader = clfx_reader_new(tile, input, 1);
  const ClfxRect window = reader.window;
  const size_t width = (size_t)clfx_round_up(window.width, LANES);
  /* An odd number of cache lines keeps a column out of a single cache set. */
  const size_t stride = 4 * (size_t)clfx_round_up((int)width, 8) + 16;
  float *pixels = CLFX_TAKE(tile->scratch, float, stride *window.height);
  float *ones = CLFX_TAKE(tile->scratch, float, width);
  for (size_t x = 0; x < width; x++)
    ones[x] = 1;
  for (int row = 0; row < window.height; row++) {
    const ClfxLines lines = clfx_reader_row(&reader, row);
    const gboolean grey = lines.channels < 3;
    interleave(pixels + row * stride, lines.data, clfx_line(&lines, 0, grey ? 0 : 1),
               clfx_line(&lines, 0, grey ? 0 : 2),
               lines.channels % 2 ? ones : clfx_line(&lines, 0, lines.channels - 1), width);
  }
  const gboolean wraps = reader.input->edge == CLFX_EDGE_WRAP;
  return (Sampler){pixels, window, (int)stride, wraps ? (float)reader.input->node->width : 0,
                   wraps ? (float)reader.input->node->height : 0};
}
