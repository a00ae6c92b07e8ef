/* Matrix products, which OpenBLAS computes on the CPU and CLBlast on a device. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Row by row. All counts are of floats. */
typedef struct {
  void *buffer; /* host memory, or a device's buffer */
  size_t at, stride;
  size_t step; /* from one product of a batch to the next */
} ClfxOperand;

/* `count` times: out = scale · a · b, plus what `out` held if it `adds`. */
typedef struct {
  ClfxOperand out, a, b;
  int rows, columns, depth, count;
  float scale;
  bool b_is_transposed, adds;
} ClfxProduct;

/* On the calling thread. Only the module of plugin/blas/ has it. */
void clfx_multiply(const ClfxProduct *product);
