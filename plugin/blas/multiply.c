/* The module that holds OpenBLAS. A program loads it when it first runs the network. */
#include "kernels/api/product.h"

#include <cblas.h>
#include <glib.h>
#include <string.h>

/* OpenBLAS chooses its kernels by the processor's model, and runs at half speed or less on one
 * that is newer than itself. These go by the instruction set. */
static char *best_kernels(void) {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq"))
    return "SkylakeX";
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    return "Haswell";
#endif
  return NULL;
}

/* The linker sends OpenBLAS's getenv() here, since setenv() is unsafe beside other threads. */
char *clfx_blas_setting(const char *name) __asm__("__wrap_getenv");

char *clfx_blas_setting(const char *name) {
  if (strcmp(name, "OPENBLAS_NUM_THREADS") == 0)
    return "1";
  return strcmp(name, "OPENBLAS_CORETYPE") == 0 ? best_kernels() : NULL;
}

/* Debian 13's OpenBLAS reads those settings with a function that came with glibc 2.38. The download
 * runs on older systems too. */
long clfx_blas_number(const char *text, char **end, int base) __asm__("__wrap___isoc23_strtol");

long clfx_blas_number(const char *text, char **end, int base) {
  return (long)g_ascii_strtoll(text, end, (guint)base);
}

/* The engine has threads of its own. A shared OpenBLAS does not read the settings above. */
static void *use_one_thread(G_GNUC_UNUSED void *unused) {
  openblas_set_num_threads(1);
  return NULL;
}

static float *start_of(ClfxOperand operand, int index) {
  return (float *)operand.buffer + operand.at + (size_t)index * operand.step;
}

void clfx_multiply(const ClfxProduct *product) {
  static GOnce once = G_ONCE_INIT;
  g_once(&once, use_one_thread, NULL);
  /* A build without threads shares its buffers between callers, and gives wrong sums. */
  static GMutex mutex;
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker =
      openblas_get_parallel() == OPENBLAS_SEQUENTIAL ? g_mutex_locker_new(&mutex) : NULL;
  for (int i = 0; i < product->count; i++)
    cblas_sgemm(CblasRowMajor, CblasNoTrans, product->b_is_transposed ? CblasTrans : CblasNoTrans,
                product->rows, product->columns, product->depth, product->scale,
                start_of(product->a, i), (int)product->a.stride, start_of(product->b, i),
                (int)product->b.stride, product->adds ? 1 : 0, start_of(product->out, i),
                (int)product->out.stride);
}
