/* On the CPU a pass works on lines: one channel of one row, as floats. */
#pragma once

#include "kernels/api/tile.h"
#include "kernels/pixel/real.h"

/* Loops may run in steps of up to this many floats, and so past a line's end. What they find there
 * is finite. */
#define LINE_STEP (4 * LANES)

/* Rows one after another, each as its channels one after another. */
typedef struct {
  float *data;
  size_t stride; /* from one line to the next */
  int channels;
} ClfxLines;

static inline ClfxLines clfx_lines_new(ClfxScratch *scratch, int width, int rows, int channels) {
  /* An odd number of cache lines keeps a column out of a single cache set. */
  const size_t stride = (size_t)clfx_round_up(width + LINE_STEP, 32) + 16;
  return (ClfxLines){CLFX_TAKE(scratch, float, stride *rows *channels), stride, channels};
}

INLINE float *clfx_line(const ClfxLines *lines, int row, int channel) {
  return lines->data + ((size_t)row * lines->channels + channel) * lines->stride;
}

/* Grey is repeated, and a missing alpha is 1. */
INLINE Rgba clfx_lines_pixel(const ClfxLines *lines, int row, int x) {
  const gboolean grey = lines->channels < 3;
  return (Rgba){vload(clfx_line(lines, row, 0) + x), vload(clfx_line(lines, row, grey ? 0 : 1) + x),
                vload(clfx_line(lines, row, grey ? 0 : 2) + x),
                lines->channels % 2 ? splat(1)
                                    : vload(clfx_line(lines, row, lines->channels - 1) + x)};
}

INLINE void clfx_lines_set_pixel(const ClfxLines *lines, int row, int x, Rgba pixel) {
  vstore(clfx_line(lines, row, 0) + x, pixel.r);
  if (lines->channels >= 3) {
    vstore(clfx_line(lines, row, 1) + x, pixel.g);
    vstore(clfx_line(lines, row, 2) + x, pixel.b);
  }
  if (lines->channels % 2 == 0)
    vstore(clfx_line(lines, row, lines->channels - 1) + x, pixel.a);
}

/* to[x] = Σ weights[i] · from[i][shift + x] */
INLINE void clfx_weighted_sum(float *to, const float *const *from, size_t shift,
                              const float *weights, int count, int width) {
  for (size_t x = 0; x < (size_t)width; x += LINE_STEP) {
    Real sums[4] = {0};
    for (int i = 0; i < count; i++)
      for (size_t part = 0; part < 4; part++)
        sums[part] += weights[i] * vload(from[i] + shift + x + part * LANES);
    for (size_t part = 0; part < 4; part++)
      vstore(to + x + part * LANES, sums[part]);
  }
}

void clfx_curve_line(float *line, ClfxCurve curve, int width);
