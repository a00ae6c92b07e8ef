/* Work that a pass on the host hands to a device, where what has to be done depends on the pixels.
 */
#pragma once

#include "kernels/api/launch.h"
#include "kernels/api/tile.h"

/* The memory goes to the device, as the first buffer of each call. The calls run in their order,
 * cut as in a paced pass, and then a part of the memory comes back. */
typedef struct {
  guint8 *memory;
  size_t bytes;
  size_t result_start, result_bytes;
  const ClfxKernelCall *calls;
  int n_calls;
} ClfxErrand;

/* Only the thread that was given the tile may use it. */
struct ClfxErrands {
  size_t most_bytes; /* 0 where there is no device */
  gboolean (*run)(const ClfxErrands *errands, const ClfxErrand *errand, GError **error);
};
