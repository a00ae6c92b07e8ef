/* Shares work on a picture among threads. */
#pragma once

#include "plugin/base/rect.h"

/* Cuts the rows of `rect` into bands, and calls `work` for each on as many threads as `cost`, a
 * number of pixels, is worth. */
void clfx_for_each_band(ClfxRect rect, size_t cost, void (*work)(ClfxRect band, const void *data),
                        const void *data);
