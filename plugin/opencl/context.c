#include "plugin/opencl/context.h"

#include "plugin/base/error.h"
#include "plugin/base/i18n.h"
#include "plugin/opencl/fft.h"

static void release_kernel(void *kernel) {
  clfx_opencl()->ReleaseKernel(kernel);
}

static void release_program(void *program) {
  clfx_opencl()->ReleaseProgram(program);
}

static void release_buffer(void *buffer) {
  clfx_opencl()->ReleaseMemObject(buffer);
}

cl_mem clfx_device_constant(ClfxDevice *device, const void *data, size_t bytes, GError **error) {
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&device->mutex);
  cl_mem buffer = g_hash_table_lookup(device->constants, data);
  if (buffer)
    return buffer;
  cl_int status;
  buffer = clfx_opencl()->CreateBuffer(device->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                       bytes, (void *)data, &status);
  if (!clfx_opencl_check(status, "clCreateBuffer", error))
    return NULL;
  g_hash_table_insert(device->constants, (void *)data, buffer);
  return buffer;
}

ClfxQueue *clfx_queue_take(ClfxDevice *device, ClfxQueueUse use, GError **error) {
  g_mutex_lock(&device->mutex);
  ClfxQueue *queue = g_queue_pop_head(&device->idle[use]);
  g_mutex_unlock(&device->mutex);
  if (queue)
    return queue;
  cl_int status;
  cl_command_queue id =
      clfx_opencl()->CreateCommandQueue(device->context, device->listed->id, 0, &status);
  if (!clfx_opencl_check(status, "clCreateCommandQueue", error))
    return NULL;
  queue = g_new(ClfxQueue, 1);
  *queue = (ClfxQueue){
      .id = id, .kernels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, release_kernel)};
  return queue;
}

void clfx_queue_give_back(ClfxDevice *device, ClfxQueueUse use, ClfxQueue *queue) {
  g_mutex_lock(&device->mutex);
  g_queue_push_head(&device->idle[use], queue);
  g_mutex_unlock(&device->mutex);
}

static gboolean disturbs(const ClfxBufferUse *writer, const ClfxBufferUse *other) {
  gboolean found = other->written == writer->written;
  for (guint i = 0; i < other->n_read; i++)
    found |= other->read[i] == writer->written;
  return writer->written && found;
}

static gboolean are_in_conflict(const void *a, const void *b) {
  return disturbs(a, b) || disturbs(b, a);
}

void clfx_buffers_claim(ClfxDevice *device, const ClfxBufferUse *use) {
  g_mutex_lock(&device->mutex);
  while (g_ptr_array_find_with_equal_func(device->uses, use, are_in_conflict, NULL))
    g_cond_wait(&device->use_ended, &device->mutex);
  g_ptr_array_add(device->uses, (void *)use);
  g_mutex_unlock(&device->mutex);
}

void clfx_buffers_release(ClfxDevice *device, const ClfxBufferUse *use) {
  g_mutex_lock(&device->mutex);
  g_ptr_array_remove_fast(device->uses, (void *)use);
  g_cond_broadcast(&device->use_ended);
  g_mutex_unlock(&device->mutex);
}

static void queue_free(void *data) {
  ClfxQueue *queue = data;
  const ClfxOpenCl *cl = clfx_opencl();
  if (queue->staging && cl->EnqueueUnmapMemObject(queue->id, queue->pinned, queue->staging, 0, NULL,
                                                  NULL) == CL_SUCCESS)
    cl->Finish(queue->id);
  if (queue->pinned)
    cl->ReleaseMemObject(queue->pinned);
  g_queue_clear_full(&queue->ffts, (GDestroyNotify)clfx_fft_free);
  g_hash_table_unref(queue->kernels);
  cl->ReleaseCommandQueue(queue->id);
  g_free(queue);
}

ClfxDevice *clfx_device_open(int index, GError **error) {
  g_autofree char *why_none = NULL;
  g_autoptr(GPtrArray) devices = clfx_device_list(&why_none, error);
  if (!devices)
    return NULL;
  if ((guint)index >= devices->len) {
    g_set_error(error, CLFX_ERROR, CLFX_ERROR_DEVICE, _("There is no opencl:%d."), index);
    return NULL;
  }
  const ClfxListedDevice *listed = devices->pdata[index];
  const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                              (cl_context_properties)listed->platform, 0};
  cl_int status;
  cl_context context =
      clfx_opencl()->CreateContext(properties, 1, &listed->id, NULL, NULL, &status);
  if (!clfx_opencl_check(status, "clCreateContext", error))
    return NULL;
  ClfxDevice *device = g_new(ClfxDevice, 1);
  *device = (ClfxDevice){
      .listed = g_ptr_array_steal_index(devices, (guint)index),
      .context = context,
      .constants = g_hash_table_new_full(NULL, NULL, NULL, release_buffer),
      .uses = g_ptr_array_new(),
      .programs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, release_program),
      .paces = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
  g_mutex_init(&device->building);
  g_mutex_init(&device->mutex);
  g_cond_init(&device->use_ended);
  return device;
}

void clfx_device_close(ClfxDevice *device) {
  for (int use = 0; use < CLFX_QUEUE_USES; use++)
    g_queue_clear_full(&device->idle[use], queue_free);
  g_hash_table_unref(device->programs);
  g_hash_table_unref(device->paces);
  g_hash_table_unref(device->constants);
  clfx_opencl()->ReleaseContext(device->context);
  clfx_device_info_free(&device->listed->info);
  g_mutex_clear(&device->building);
  g_mutex_clear(&device->mutex);
  g_cond_clear(&device->use_ended);
  g_ptr_array_unref(device->uses);
  g_free(device);
}

const ClfxDeviceInfo *clfx_device_info(const ClfxDevice *device) {
  return &device->listed->info;
}
