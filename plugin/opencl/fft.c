#include "plugin/opencl/fft.h"

#include "plugin/base/error.h"
#include "plugin/base/i18n.h"

#include <locale.h>

/* VkFFT is a header that calls OpenCL by name. */
#define clBuildProgram clfx_opencl()->BuildProgram
#define clCreateBuffer clfx_opencl()->CreateBuffer
#define clCreateCommandQueue clfx_opencl()->CreateCommandQueue
#define clCreateKernel clfx_opencl()->CreateKernel
#define clCreateProgramWithBinary clfx_opencl()->CreateProgramWithBinary
#define clCreateProgramWithSource clfx_opencl()->CreateProgramWithSource
#define clEnqueueNDRangeKernel clfx_opencl()->EnqueueNDRangeKernel
#define clEnqueueReadBuffer clfx_opencl()->EnqueueReadBuffer
#define clEnqueueWriteBuffer clfx_opencl()->EnqueueWriteBuffer
#define clFinish clfx_opencl()->Finish
#define clGetDeviceInfo clfx_opencl()->GetDeviceInfo
#define clGetProgramBuildInfo clfx_opencl()->GetProgramBuildInfo
#define clGetProgramInfo clfx_opencl()->GetProgramInfo
#define clReleaseCommandQueue clfx_opencl()->ReleaseCommandQueue
#define clReleaseKernel clfx_opencl()->ReleaseKernel
#define clReleaseMemObject clfx_opencl()->ReleaseMemObject
#define clReleaseProgram clfx_opencl()->ReleaseProgram
#define clSetKernelArg clfx_opencl()->SetKernelArg
/* VkFFT 1.2 would switch the whole process's locale, and switch back by a freed name. */
G_GNUC_UNUSED static const char *leave_locale(void) {
  return NULL;
}
#define setlocale(category, name) leave_locale()
#define VKFFT_BACKEND 3
#include <vkFFT.h>

/* VkFFT keeps pointers to all of these. */
struct ClfxFft {
  VkFFTApplication application;
  int side, planes;
  uint64_t bytes;
  cl_mem buffer;
};

void clfx_fft_free(ClfxFft *fft) {
  deleteVkFFT(&fft->application);
  g_free(fft);
}

static gboolean check(VkFFTResult result, GError **error) {
  if (result != VKFFT_SUCCESS)
    g_set_error(error, CLFX_ERROR, CLFX_ERROR_DEVICE, _("%s failed with %s (%d)."), "VkFFT",
                "VKFFT_ERROR", result);
  return result == VKFFT_SUCCESS;
}

gboolean clfx_fft_prepare(ClfxDevice *device, ClfxChannel *channel, int side, int planes,
                          GError **error) {
  if (channel->fft && channel->fft->side == side && channel->fft->planes == planes)
    return TRUE;
  g_clear_pointer(&channel->fft, clfx_fft_free);
  g_autofree ClfxFft *fft = g_new0(ClfxFft, 1);
  fft->side = side;
  fft->planes = planes;
  fft->bytes = 2 * sizeof(float) * side * side * planes;
  /* Tables, because a device's own sines may be coarse. */
  const VkFFTConfiguration configuration = {.FFTdim = 2,
                                            .size = {side, side, 1},
                                            .numberBatches = planes,
                                            .platform = &device->listed->platform,
                                            .device = &device->listed->id,
                                            .context = &device->context,
                                            .bufferSize = &fft->bytes,
                                            .useLUT = TRUE};
  /* It writes its kernels with printf, which would give them decimal commas. */
  locale_t plain = newlocale(LC_ALL_MASK, "C", NULL), before = uselocale(plain);
  const VkFFTResult result = initializeVkFFT(&fft->application, configuration);
  uselocale(before);
  freelocale(plain);
  if (check(result, error))
    channel->fft = g_steal_pointer(&fft);
  return channel->fft != NULL;
}

gboolean clfx_fft_enqueue(ClfxChannel *channel, cl_mem buffer, gboolean inverse, GError **error) {
  channel->fft->buffer = buffer;
  VkFFTLaunchParams params = {.commandQueue = &channel->queue, .buffer = &channel->fft->buffer};
  return check(VkFFTAppend(&channel->fft->application, inverse ? 1 : -1, &params), error);
}
