/* What the engine asks of a device. plugin/opencl/ provides it, in the helper alone. Errors are
 * CLFX_ERROR_DEVICE. */
#pragma once

#include "kernels/api/errand.h"
#include "kernels/api/tile.h"
#include "plugin/base/pool.h"
#include "plugin/engine/device-info.h"

/* What tells a job that is slow from a device that hangs. */
typedef enum {
  CLFX_SIGN_PIECE_DONE,
  CLFX_SIGN_BUILD_BEGINS,
  CLFX_SIGN_BUILD_ENDS,
  CLFX_SIGN_HOST_WORK_BEGINS,
  CLFX_SIGN_HOST_WORK_ENDS,
} ClfxSign;

typedef struct {
  void (*tell)(void *data, ClfxSign sign); /* optional; called on any thread */
  void *data;
} ClfxWatch;

static inline void clfx_watch_tell(ClfxWatch watch, ClfxSign sign) {
  if (watch.tell)
    watch.tell(watch.data, sign);
}

/* The most that one transfer moves. */
#define CLFX_TRANSFER_BYTES ((size_t)4 << 20)

/* Stored pixels on a device, rows packed. */
typedef struct {
  ClfxRect rect;
  void *buffer;
} ClfxDeviceBlock;

typedef struct {
  const ClfxDeviceBlock *blocks;
  int count;
} ClfxDeviceBlocks;

typedef struct ClfxDevice ClfxDevice;

/* Runs one job's passes, one at a time. */
typedef struct ClfxCompute ClfxCompute;

typedef struct {
  ClfxDevice *device;
  ClfxPool *pool;
  const int *stop; /* atomic; once it is set, no further launch starts */
  ClfxWatch watch;
  gboolean least_launches; /* see ClfxEngineOptions */
  size_t image_bytes;      /* for image objects; 0: buffers only */
} ClfxComputeSetup;

typedef struct {
  double longest_launch, build_seconds;
  int image_reads; /* kernel calls that read an image object */
} ClfxComputeTally;

typedef struct {
  ClfxDevice *device;
  const ClfxDeviceInfo *info;
  size_t largest_buffer;
  ClfxPoolSupply supply;
  /* Both move `rect`, and return when it has arrived. Thread-safe. */
  gboolean (*upload)(ClfxDevice *device, ClfxDeviceBlock to, ClfxBlocks from, ClfxRect rect,
                     size_t pixel_bytes, GError **error);
  gboolean (*download)(ClfxDevice *device, const ClfxBlock *to, ClfxDeviceBlocks from,
                       ClfxRect rect, size_t pixel_bytes, GError **error);
  ClfxCompute *(*begin)(ClfxComputeSetup setup);
  /* Returns when `rect` of `output` has been computed. `inputs` has an entry for each of the
   * node's. */
  gboolean (*run)(ClfxCompute *compute, const ClfxNode *node, ClfxRect rect, ClfxDeviceBlock output,
                  const ClfxDeviceBlocks *inputs, GError **error);
  gboolean (*run_errand)(ClfxCompute *compute, const ClfxErrand *errand, GError **error);
  gboolean (*multiplies)(void); /* whether it can run the passes that do */
  ClfxComputeTally (*end)(ClfxCompute *compute);
} ClfxBackEnd;
