/* Stored pixels to and from planes of floats. No curve is applied. Stored memory is touched for
 * exactly `count` pixels; planes are touched up to the next whole vector. */
#pragma once

#include "kernels/api/format.h"

void clfx_unpack(ClfxFormat format, const guint8 *from, float *planes, size_t plane_stride,
                 int count);

/* Integers are clamped and rounded. Floats come out finite. */
void clfx_pack(ClfxFormat format, const float *const *planes, guint8 *to, int count);

/* See ClfxVariant. These touch exactly `count` floats. */
void clfx_read_samples(ClfxSampleType type, const guint8 *from, float *to, size_t count);
void clfx_write_samples(ClfxSampleType type, const float *from, guint8 *to, size_t count);

/* Fetches the start of a tile's next row, a jump that the hardware prefetcher misses. */
static inline void clfx_prefetch(const guint8 *row, size_t bytes) {
  const size_t cache_line = 64, most = 1024;
  for (size_t at = 0; at < MIN(bytes, most); at += cache_line)
    __builtin_prefetch(row + at);
}
