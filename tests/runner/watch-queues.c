#include "tests/runner/poses.h"

#include <glib.h>

/* Long enough for another thread to come between a command and its clFinish. */
#define LINGER_MICROSECONDS 3000

enum { MOST_ARGUMENTS = 32 };

/* From when it is enqueued until its queue has finished. */
typedef struct {
  cl_command_queue queue;
  cl_mem buffer;
  gboolean writes;
} Use;

static cl_icd_dispatch under;
static GMutex mutex;
static GArray *uses;
static GHashTable *buffers;   /* all that were made */
static GHashTable *arguments; /* by kernel: the cl_mem, or NULL, of each */

static void begin_use(cl_command_queue queue, cl_mem buffer, gboolean writes) {
  g_mutex_lock(&mutex);
  for (guint i = 0; i < uses->len; i++) {
    const Use other = g_array_index(uses, Use, i);
    if (other.buffer == buffer && other.queue != queue && (other.writes || writes))
      log_call("conflict");
  }
  const Use use = {queue, buffer, writes};
  g_array_append_val(uses, use);
  g_mutex_unlock(&mutex);
  g_usleep(LINGER_MICROSECONDS);
}

static cl_int end_uses(cl_command_queue queue, cl_int code) {
  g_mutex_lock(&mutex);
  for (guint i = uses->len; i-- > 0;)
    if (g_array_index(uses, Use, i).queue == queue)
      g_array_remove_index_fast(uses, i);
  g_mutex_unlock(&mutex);
  return code;
}

static cl_int finish(cl_command_queue queue) {
  return end_uses(queue, under.clFinish(queue));
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *code) {
  cl_mem buffer = under.clCreateBuffer(context, flags, size, host, code);
  g_mutex_lock(&mutex);
  g_hash_table_add(buffers, buffer);
  g_mutex_unlock(&mutex);
  return buffer;
}

#define EVENTS cl_uint n_waits, const cl_event *waits, cl_event *event

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t size, const void *from, EVENTS) {
  begin_use(queue, buffer, TRUE);
  const cl_int code =
      under.clEnqueueWriteBuffer(queue, buffer, blocks, offset, size, from, n_waits, waits, event);
  return blocks ? end_uses(queue, code) : code;
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                          size_t size, void *to, EVENTS) {
  begin_use(queue, buffer, FALSE);
  const cl_int code =
      under.clEnqueueReadBuffer(queue, buffer, blocks, offset, size, to, n_waits, waits, event);
  return blocks ? end_uses(queue, code) : code;
}

#define RECTANGLES                                                                                 \
  const size_t *origin, const size_t *other_origin, const size_t *region, size_t row,              \
      size_t slice, size_t other_row, size_t other_slice
#define SAME_RECTANGLES origin, other_origin, region, row, slice, other_row, other_slice

static cl_int write_rect(cl_command_queue queue, cl_mem buffer, cl_bool blocks, RECTANGLES,
                         const void *from, EVENTS) {
  begin_use(queue, buffer, TRUE);
  const cl_int code = under.clEnqueueWriteBufferRect(queue, buffer, blocks, SAME_RECTANGLES, from,
                                                     n_waits, waits, event);
  return blocks ? end_uses(queue, code) : code;
}

static cl_int read_rect(cl_command_queue queue, cl_mem buffer, cl_bool blocks, RECTANGLES, void *to,
                        EVENTS) {
  begin_use(queue, buffer, FALSE);
  const cl_int code = under.clEnqueueReadBufferRect(queue, buffer, blocks, SAME_RECTANGLES, to,
                                                    n_waits, waits, event);
  return blocks ? end_uses(queue, code) : code;
}

static cl_int copy_rect(cl_command_queue queue, cl_mem from, cl_mem to, RECTANGLES, EVENTS) {
  begin_use(queue, from, FALSE);
  begin_use(queue, to, TRUE);
  return under.clEnqueueCopyBufferRect(queue, from, to, SAME_RECTANGLES, n_waits, waits, event);
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
  g_mutex_lock(&mutex);
  if (!g_hash_table_contains(arguments, kernel))
    g_hash_table_insert(arguments, kernel, g_new0(cl_mem, MOST_ARGUMENTS));
  cl_mem buffer = size == sizeof(cl_mem) && value ? *(const cl_mem *)value : NULL;
  ((cl_mem *)g_hash_table_lookup(arguments, kernel))[index] = g_hash_table_lookup(buffers, buffer);
  g_mutex_unlock(&mutex);
  return under.clSetKernelArg(kernel, index, size, value);
}

/* Argument 0 of a kernel is its rectangle, and argument 1 the buffer that it writes. */
static cl_int enqueue_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes,
                             const size_t *offset, const size_t *all, const size_t *group, EVENTS) {
  g_mutex_lock(&mutex);
  const cl_mem *given = g_hash_table_lookup(arguments, kernel);
  g_mutex_unlock(&mutex);
  for (int i = 0; given && i < MOST_ARGUMENTS; i++)
    if (given[i])
      begin_use(queue, given[i], i == 1);
  return under.clEnqueueNDRangeKernel(queue, kernel, axes, offset, all, group, n_waits, waits,
                                      event);
}

void watch_queues(cl_icd_dispatch *table) {
  if (!g_getenv("OCL_FAULT_QUEUES"))
    return;
  under = *table;
  uses = g_array_new(FALSE, FALSE, sizeof(Use));
  buffers = g_hash_table_new(NULL, NULL);
  arguments = g_hash_table_new(NULL, NULL);
  table->clFinish = finish;
  table->clCreateBuffer = create_buffer;
  table->clEnqueueWriteBuffer = write_buffer;
  table->clEnqueueReadBuffer = read_buffer;
  table->clEnqueueWriteBufferRect = write_rect;
  table->clEnqueueReadBufferRect = read_rect;
  table->clEnqueueCopyBufferRect = copy_rect;
  table->clSetKernelArg = set_argument;
  table->clEnqueueNDRangeKernel = enqueue_kernel;
}
