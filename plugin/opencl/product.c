#include "plugin/opencl/product.h"

#include "plugin/base/folders.h"

#include <gmodule.h>

#define LIBRARY "libclblast.so.1"

/* The numbers of CBLAS, which CLBlast shares. */
enum { ROW_MAJOR = 101, AS_IT_IS = 111, TRANSPOSED = 112 };

typedef cl_int (*Multiply)(int layout, int a_form, int b_form, size_t rows, size_t columns,
                           size_t depth, float scale, cl_mem a, size_t a_at, size_t a_stride,
                           size_t a_step, cl_mem b, size_t b_at, size_t b_stride, size_t b_step,
                           float kept, cl_mem out, size_t out_at, size_t out_stride,
                           size_t out_step, size_t count, cl_command_queue *queue, cl_event *event);

/* The download has a copy among its programs, which an older system cannot load. */
static void *load(G_GNUC_UNUSED void *unused) {
  g_autofree char *own = clfx_program_path(LIBRARY);
  GModule *library = g_module_open(own, G_MODULE_BIND_LOCAL);
  if (!library)
    library = g_module_open(LIBRARY, G_MODULE_BIND_LOCAL);
  void *multiply = NULL;
  return library && g_module_symbol(library, "CLBlastSgemmStridedBatched", &multiply) ? multiply
                                                                                      : NULL;
}

static Multiply find_multiply(void) {
  static GOnce once = G_ONCE_INIT;
  return (Multiply)g_once(&once, load, NULL);
}

gboolean clfx_has_clblast(void) {
  return find_multiply() != NULL;
}

/* CLBlast refuses a step of 0, even in a batch of one. */
#define OPERAND(operand) (operand).buffer, (operand).at, (operand).stride, MAX((operand).step, 1)

void clfx_product_enqueue(ClfxQueue *queue, const ClfxProduct *product, GError **error) {
  clfx_opencl_check(
      find_multiply()(ROW_MAJOR, AS_IT_IS, product->b_is_transposed ? TRANSPOSED : AS_IT_IS,
                      (size_t)product->rows, (size_t)product->columns, (size_t)product->depth,
                      product->scale, OPERAND(product->a), OPERAND(product->b),
                      product->adds ? 1 : 0, OPERAND(product->out), (size_t)product->count,
                      &queue->id, NULL),
      "CLBlast", error);
}
