/* Shares work on the rows of a rectangle among threads. */
#pragma once

#include "plugin/base/rect.h"

typedef void (*ClfxBandWork)(ClfxRect band, const void *data);

/* Calls `work` for each band of so many rows, on up to so many threads, in no set order. They all
 * have the caller's floating-point mode. */
void clfx_share_bands(ClfxRect rect, int rows, int threads, ClfxBandWork work, const void *data);

/* The same, with as many threads and bands as are worthwhile. `cost` is about the number of pixels
 * that the work reads. */
void clfx_share_rows(ClfxRect rect, size_t cost, int threads, ClfxBandWork work, const void *data);
