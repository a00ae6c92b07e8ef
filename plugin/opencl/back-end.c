#include "plugin/opencl/compute.h"
#include "plugin/opencl/context.h"
#include "plugin/opencl/product.h"

const ClfxBackEnd *clfx_device_back_end(ClfxDevice *device) {
  if (g_once_init_enter(&device->has_back_end)) {
    device->back_end = (ClfxBackEnd){.device = device,
                                     .info = clfx_device_info(device),
                                     .largest_buffer = clfx_device_largest_buffer(device),
                                     .supply = clfx_device_supply(device),
                                     .upload = clfx_upload,
                                     .download = clfx_download,
                                     .begin = clfx_compute_new,
                                     .run = clfx_compute_run,
                                     .run_errand = clfx_compute_run_errand,
                                     .multiplies = clfx_has_clblast,
                                     .end = clfx_compute_end};
    g_once_init_leave(&device->has_back_end, 1);
  }
  return &device->back_end;
}
