/* An OpenCL driver that is PoCL, with faults on demand. The ICD loader loads it like any other.
 *
 * $OCL_FAULT_FOLDER/fault, read on every call, holds "CALL SKIP ACTION NUMBER": let SKIP calls of
 * that name pass, then crash, exit, hang, spin (for NUMBER seconds), skip (do nothing, with
 * success), error (NUMBER, once) or lose (NUMBER, from every call from then on).
 * Each call is logged in $OCL_FAULT_FOLDER/calls. poses.h has more.
 */
#include "tests/runner/poses.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <glib-object.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Each call, and which argument takes its error code; -1 where that is the result. */
/* clang-format off */
#define CALLS(X) \
  X(clGetDeviceIDs, -1) X(clGetDeviceInfo, -1) X(clCreateContext, 5) X(clCreateCommandQueue, 3) \
  X(clCreateBuffer, 4) X(clCreateProgramWithSource, 4) X(clCreateProgramWithBinary, 6) \
  X(clBuildProgram, -1) X(clGetProgramBuildInfo, -1) X(clGetProgramInfo, -1) \
  X(clCreateKernel, 2) X(clSetKernelArg, -1) X(clGetKernelWorkGroupInfo, -1) \
  X(clEnqueueNDRangeKernel, -1) X(clEnqueueReadBuffer, -1) X(clEnqueueWriteBuffer, -1) \
  X(clEnqueueReadBufferRect, -1) X(clEnqueueWriteBufferRect, -1) X(clEnqueueCopyBufferRect, -1) \
  X(clEnqueueMapBuffer, 9) X(clEnqueueUnmapMemObject, -1) X(clFinish, -1) \
  X(clReleaseMemObject, -1) X(clReleaseKernel, -1) X(clReleaseProgram, -1) \
  X(clReleaseCommandQueue, -1) X(clCreateImage, 5)
/* clang-format on */

/* No OpenCL call has more than 14 arguments, or any but integers and pointers, so on the platforms
 * that PoCL runs on one signature forwards them all. */
#define PARAMETERS                                                                                 \
  void *a, void *b, void *c, void *d, void *e, void *f, void *g, void *h, void *i, void *j,        \
      void *k, void *l, void *m, void *n
#define ARGUMENTS a, b, c, d, e, f, g, h, i, j, k, l, m, n
typedef intptr_t (*AnyCall)(PARAMETERS);

#define ACCESS_VIOLATION 0xC0000005

static cl_icd_dispatch pocl;
static atomic_int calls_seen, lost_with;

static int open_in_folder(const char *name, int flags) {
  g_autofree char *path = g_build_filename(g_getenv("OCL_FAULT_FOLDER"), name, NULL);
  return open(path, flags | O_CLOEXEC, 0600);
}

void log_call(const char *call) {
  const int fd = open_in_folder("calls", O_WRONLY | O_APPEND);
  if (fd >= 0) {
    dprintf(fd, "%s\n", call);
    close(fd);
  }
}

static char **read_fault(void) {
  char text[128] = "";
  const int fd = open_in_folder("fault", O_RDONLY);
  if (fd < 0)
    return NULL;
  const ssize_t length = read(fd, text, sizeof text - 1);
  close(fd);
  return length > 0 ? g_strsplit(text, " ", 4) : NULL;
}

static void spin(int seconds) {
  const gint64 end = g_get_monotonic_time() + (gint64)seconds * G_USEC_PER_SEC;
  while (g_get_monotonic_time() < end)
    continue;
}

/* Wine sees no cause when Linux ends a process, so there it ends as Windows would end it. */
static void end_if_under_wine(guint32 status) {
  void *wine = dlopen("ntdll.so", RTLD_NOW | RTLD_NOLOAD);
  guint32 (*terminate)(intptr_t, guint32) = wine ? dlsym(wine, "NtTerminateProcess") : NULL;
  if (terminate)
    terminate(-1, status);
}

/* Whether the call is to return `*code` and not reach PoCL. */
static gboolean intercept(const char *call, cl_int *code) {
  log_call(call);
  if ((*code = lost_with))
    return TRUE;
  g_auto(GStrv) fault = read_fault();
  if (!fault || !g_str_equal(fault[0], call))
    return FALSE;
  const int turn = calls_seen++ - (int)g_ascii_strtoll(fault[1], NULL, 10);
  const char *action = fault[2];
  *code = (cl_int)g_ascii_strtoll(fault[3], NULL, 10);
  if (g_str_equal(action, "skip"))
    return turn >= 0;
  if (turn != 0)
    return FALSE;
  log_call("fault");
  if (g_str_equal(action, "crash")) {
    end_if_under_wine(ACCESS_VIOLATION);
    signal(SIGSEGV, SIG_DFL);
    raise(SIGSEGV);
  }
  if (g_str_equal(action, "exit")) {
    end_if_under_wine((guint32)*code);
    _exit(*code);
  }
  while (g_str_equal(action, "hang"))
    pause();
  if (g_str_equal(action, "spin")) {
    spin(*code);
    return FALSE;
  }
  if (g_str_equal(action, "lose"))
    lost_with = *code;
  return TRUE;
}

static intptr_t forward(const char *call, AnyCall real, int code_at, PARAMETERS) {
  cl_int code = CL_SUCCESS;
  if (!intercept(call, &code))
    return real(ARGUMENTS);
  /* A skipped launch still owes its caller an event. */
  if (code == CL_SUCCESS && g_str_equal(call, "clEnqueueNDRangeKernel"))
    return pocl.clEnqueueMarkerWithWaitList(a, (cl_uint)(uintptr_t)g, h, i);
  if (code_at < 0)
    return code;
  cl_int *place = (void *[]){ARGUMENTS}[code_at];
  if (place)
    *place = code;
  return 0;
}

#define DEFINE_WRAPPER(call, code_at)                                                              \
  static intptr_t wrap_##call(PARAMETERS) {                                                        \
    return forward(#call, (AnyCall)(GCallback)pocl.call, code_at, ARGUMENTS);                      \
  }
CALLS(DEFINE_WRAPPER)

/* Every PoCL object points to one table, so changing that catches calls on all of them. */
static void install_wrappers(cl_icd_dispatch *table) {
  const size_t into_page = (uintptr_t)table % (size_t)sysconf(_SC_PAGESIZE);
  mprotect((char *)table - into_page, into_page + sizeof *table, PROT_READ | PROT_WRITE);
  pocl = *table;
#define INSTALL(call, code_at) table->call = (__typeof__(table->call))(GCallback)wrap_##call;
  CALLS(INSTALL)
  pose_as_gpu(table);
  watch_queues(table);
}

static void *find_in_pocl(const char *name) {
  void *library = dlopen("libpocl.so.2", RTLD_NOW);
  void *(*find)(const char *) = library ? dlsym(library, "clGetExtensionFunctionAddress") : NULL;
  return find ? find(name) : NULL;
}

static cl_int list_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
  cl_int code = CL_SUCCESS;
  if (intercept("clGetPlatformIDs", &code))
    return code;
  __typeof__(clGetPlatformIDs) *const real = find_in_pocl("clIcdGetPlatformIDsKHR");
  code = real ? real(room, platforms, count) : CL_PLATFORM_NOT_FOUND_KHR;
  if (code == CL_SUCCESS && platforms && !pocl.clFinish)
    install_wrappers(*(cl_icd_dispatch **)platforms[0]);
  return code;
}

void *clGetExtensionFunctionAddress(const char *name) {
  return g_str_equal(name, "clIcdGetPlatformIDsKHR") ? (void *)list_platforms : find_in_pocl(name);
}
