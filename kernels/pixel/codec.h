/* Stored pixels to and from planes of floats. No curve is applied. Stored memory is touched for
 * exactly `count` pixels; planes are touched up to the next whole vector. */
#pragma once

#include "kernels/core/format.h"

void clfx_unpack(ClfxFormat format, const guint8 *from, float *planes, size_t plane_stride,
                 int count);

/* Integers are clamped and rounded. Floats come out finite. */
void clfx_pack(ClfxFormat format, const float *const *planes, guint8 *to, int count);
