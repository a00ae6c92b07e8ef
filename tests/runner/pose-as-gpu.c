#include "tests/runner/poses.h"

#include <glib.h>
#include <string.h>

enum { MOST_ITEMS = 256, LOCAL_BYTES = 32 << 10, MEMORY = 512 << 20, LARGEST_BUFFER = 128 << 20 };

#define SLOW_MICROSECONDS 300000

static cl_icd_dispatch under;
static gboolean is_small;
static gint64 slow_index = -1;
static int has_new_pixels; /* the slow device stalls once after each upload */

static gboolean is_slow(cl_device_id device) {
  cl_platform_id platform = NULL;
  cl_device_id all[4] = {0};
  if (slow_index < 0)
    return FALSE;
  under.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
  under.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, G_N_ELEMENTS(all), all, NULL);
  return all[slow_index] == device;
}

static void make_small(cl_device_info name, void *value) {
  if (name == CL_DEVICE_MAX_WORK_GROUP_SIZE)
    *(size_t *)value = MOST_ITEMS;
  else if (name == CL_DEVICE_MAX_WORK_ITEM_SIZES)
    memcpy(value, (size_t[]){MOST_ITEMS, MOST_ITEMS, MOST_ITEMS}, 3 * sizeof(size_t));
  else if (name == CL_DEVICE_LOCAL_MEM_SIZE)
    *(cl_ulong *)value = LOCAL_BYTES;
  else if (name == CL_DEVICE_GLOBAL_MEM_SIZE)
    *(cl_ulong *)value = MEMORY;
  else if (name == CL_DEVICE_MAX_MEM_ALLOC_SIZE)
    *(cl_ulong *)value = LARGEST_BUFFER;
  else if (name == CL_DEVICE_IMAGE_SUPPORT)
    *(cl_bool *)value = CL_FALSE;
}

static cl_int get_device_info(cl_device_id device, cl_device_info name, size_t size, void *value,
                              size_t *size_out) {
  const cl_int code = under.clGetDeviceInfo(device, name, size, value, size_out);
  if (code != CL_SUCCESS || !value)
    return code;
  if (name == CL_DEVICE_TYPE)
    *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
  if (name == CL_DEVICE_MAX_COMPUTE_UNITS && is_slow(device))
    *(cl_uint *)value *= 100;
  if (is_small)
    make_small(name, value);
  return code;
}

static cl_int get_group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name,
                             size_t size, void *value, size_t *size_out) {
  const cl_int code = under.clGetKernelWorkGroupInfo(kernel, device, name, size, value, size_out);
  if (is_small && code == CL_SUCCESS && value && name == CL_KERNEL_WORK_GROUP_SIZE)
    *(size_t *)value = MOST_ITEMS;
  return code;
}

static cl_int enqueue_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes,
                             const size_t *offset, const size_t *all, const size_t *group,
                             cl_uint n_waits, const cl_event *waits, cl_event *event) {
  cl_device_id device = NULL;
  cl_ulong local_bytes = 0;
  size_t items = 1;
  under.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
  for (cl_uint axis = 0; group && axis < axes; axis++)
    items *= group[axis];
  if (is_small)
    under.clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes,
                                   &local_bytes, NULL);
  if (is_small && (items > MOST_ITEMS || local_bytes > LOCAL_BYTES))
    return CL_OUT_OF_RESOURCES;
  if (is_slow(device) && g_atomic_int_compare_and_exchange(&has_new_pixels, TRUE, FALSE))
    g_usleep(SLOW_MICROSECONDS);
  return under.clEnqueueNDRangeKernel(queue, kernel, axes, offset, all, group, n_waits, waits,
                                      event);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t size, const void *bytes, cl_uint n_waits, const cl_event *waits,
                           cl_event *event) {
  g_atomic_int_set(&has_new_pixels, TRUE);
  return under.clEnqueueWriteBuffer(queue, buffer, blocks, offset, size, bytes, n_waits, waits,
                                    event);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *code) {
  return under.clCreateBuffer(context, flags, is_small && size > LARGEST_BUFFER ? 0 : size, host,
                              code);
}

static cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *shape, void *host, cl_int *code) {
  return under.clCreateImage(context, flags, is_small ? NULL : format, shape, host, code);
}

void pose_as_gpu(cl_icd_dispatch *table) {
  const char *pose = g_getenv("OCL_FAULT_GPU");
  if (!pose)
    return;
  is_small = g_str_equal(pose, "small");
  if (g_str_has_prefix(pose, "slow:"))
    slow_index = g_ascii_strtoll(pose + strlen("slow:"), NULL, 10);
  under = *table;
  table->clGetDeviceInfo = get_device_info;
  table->clGetKernelWorkGroupInfo = get_group_info;
  table->clEnqueueNDRangeKernel = enqueue_kernel;
  table->clEnqueueWriteBuffer = write_buffer;
  table->clCreateBuffer = create_buffer;
  table->clCreateImage = create_image;
}
