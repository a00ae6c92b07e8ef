/* Buffers that are used again, on the host or on a device: fresh ones cost more than most kernels.
 * Thread-safe. */
#pragma once

#include <glib.h>

typedef struct {
  void *(*allocate)(void *data, size_t bytes, GError **error);
  void (*release)(void *data, void *memory, size_t bytes);
  void *data;
} ClfxPoolSupply;

typedef struct ClfxPool ClfxPool;

ClfxPool *clfx_pool_new(ClfxPoolSupply supply);
void clfx_pool_free(ClfxPool *pool); /* once everything has been given back */

/* What a request for `bytes` really takes. */
size_t clfx_pool_size(size_t bytes);

/* Spare buffers are released to stay within `limit`, and when the last few jobs had no use for
 * them. */
void clfx_pool_begin_job(ClfxPool *pool, size_t limit);

/* The most that it has held, spares included, since the job began. */
size_t clfx_pool_peak(ClfxPool *pool);

void *clfx_pool_take(ClfxPool *pool, size_t bytes, GError **error);
void clfx_pool_give_back(ClfxPool *pool, void *memory, size_t bytes);
