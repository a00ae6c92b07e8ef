#pragma once

#include "plugin/base/error.h"
#include "plugin/opencl/device.h"

/* In this process, with no helper to guard it. */
static inline ClfxDevice *open_best_device(GError **error) {
  g_autofree char *why_none = NULL;
  g_autoptr(GPtrArray) devices = clfx_device_list(&why_none, error);
  const ClfxDeviceInfo *best = devices ? clfx_device_best(devices) : NULL;
  if (devices && !best)
    g_set_error_literal(error, CLFX_ERROR, CLFX_ERROR_DEVICE,
                        why_none ? why_none : "no OpenCL device is usable");
  return best ? clfx_device_open(best->index, error) : NULL;
}
