/* OpenCL's functions, found at run time so that clfx starts where there is no libOpenCL. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <glib.h>

/* clang-format off */
#define CLFX_OPENCL_FUNCTIONS(X) \
  X(BuildProgram) X(CreateBuffer) X(CreateCommandQueue) X(CreateContext) X(CreateKernel) \
  X(CreateImage) \
  X(CreateProgramWithBinary) X(CreateProgramWithSource) X(EnqueueCopyBufferRect) \
  X(EnqueueMapBuffer) X(EnqueueNDRangeKernel) X(EnqueueReadBuffer) X(EnqueueReadBufferRect) \
  X(EnqueueUnmapMemObject) X(EnqueueWriteBuffer) X(EnqueueWriteBufferRect) X(Finish) \
  X(GetDeviceIDs) X(GetDeviceInfo) X(GetKernelWorkGroupInfo) X(GetPlatformIDs) X(GetPlatformInfo) \
  X(GetProgramBuildInfo) X(GetProgramInfo) X(ReleaseCommandQueue) X(ReleaseContext) \
  X(ReleaseKernel) X(ReleaseMemObject) X(ReleaseProgram) X(SetKernelArg)
/* clang-format on */

typedef struct {
#define CLFX_DECLARE_FUNCTION(name) __typeof__(cl##name) *(name);
  CLFX_OPENCL_FUNCTIONS(CLFX_DECLARE_FUNCTION)
} ClfxOpenCl;

/* NULL where libOpenCL.so.1 is missing, or older than 1.2. */
const ClfxOpenCl *clfx_opencl(void);

/* Sets an error that names the call and the status, unless the status is success. */
gboolean clfx_opencl_check(cl_int status, const char *call, GError **error);

#define CLFX_CL(error, name, ...)                                                                  \
  clfx_opencl_check(clfx_opencl()->name(__VA_ARGS__), "cl" #name, error)
