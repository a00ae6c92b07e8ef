#include "plugin/opencl/fft.h"

#include "plugin/base/error.h"
#include "plugin/base/i18n.h"
#include "plugin/base/system/language.h"
#include "plugin/opencl/build.h"

#include <locale.h>

/* Grey and colour, at each side that a dialog's matrix may pass through. */
#define MOST_PLANS 16

static _Thread_local const ClfxDevice *planning_for;

/* VkFFT's programs go through the cache of binaries too, and so come back built. */
static cl_program create_built(const char **source, cl_int *status) {
  cl_program program = clfx_build_source(planning_for, *source, "", NULL);
  *status = program ? CL_SUCCESS : CL_BUILD_PROGRAM_FAILURE;
  return program;
}

/* VkFFT is a header that calls OpenCL by name. */
#define clBuildProgram(...) CL_SUCCESS
#define clCreateBuffer clfx_opencl()->CreateBuffer
#define clCreateCommandQueue clfx_opencl()->CreateCommandQueue
#define clCreateKernel clfx_opencl()->CreateKernel
#define clCreateProgramWithBinary clfx_opencl()->CreateProgramWithBinary
#define clCreateProgramWithSource(context, count, source, length, status)                          \
  create_built(source, status)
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

ClfxFft *clfx_fft_find(ClfxQueue *queue, int side, int planes) {
  for (const GList *link = queue->ffts.head; link; link = link->next) {
    ClfxFft *fft = link->data;
    if (fft->side == side && fft->planes == planes) {
      g_queue_remove(&queue->ffts, fft);
      g_queue_push_head(&queue->ffts, fft);
      return fft;
    }
  }
  return NULL;
}

ClfxFft *clfx_fft_plan(ClfxDevice *device, ClfxQueue *queue, int side, int planes, GError **error) {
  if (queue->ffts.length == MOST_PLANS)
    clfx_fft_free(g_queue_pop_tail(&queue->ffts));
  planning_for = device;
  g_autofree ClfxFft *fft = g_new0(ClfxFft, 1);
  fft->side = side;
  fft->planes = planes;
  fft->bytes = 2 * sizeof(float) * side * side * planes;
  /* Twiddle factors come from tables (useLUT), because a device's own sines may be coarse. */
  const VkFFTConfiguration configuration = {.FFTdim = 2,
                                            .size = {side, side, 1},
                                            .numberBatches = planes,
                                            .platform = &device->listed->platform,
                                            .device = &device->listed->id,
                                            .context = &device->context,
                                            .bufferSize = &fft->bytes,
                                            .useLUT = TRUE};
  /* VkFFT writes its kernels with printf, which in some locales gives decimal commas. */
  void *before = clfx_plain_numbers_begin();
  const VkFFTResult result = initializeVkFFT(&fft->application, configuration);
  clfx_plain_numbers_end(before);
  if (!check(result, error))
    return NULL;
  g_queue_push_head(&queue->ffts, fft);
  return g_steal_pointer(&fft);
}

gboolean clfx_fft_enqueue(ClfxFft *fft, ClfxQueue *queue, cl_mem buffer, gboolean inverse,
                          GError **error) {
  fft->buffer = buffer;
  VkFFTLaunchParams params = {.commandQueue = &queue->id, .buffer = &fft->buffer};
  return check(VkFFTAppend(&fft->application, inverse ? 1 : -1, &params), error);
}
