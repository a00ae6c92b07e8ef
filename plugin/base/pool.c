#include "plugin/base/pool.h"

enum { LEAST_BYTES = 4096, SPARE_JOBS = 4 };

typedef struct {
  void *memory;
  size_t bytes;
  guint job;
} Spare;

struct ClfxPool {
  ClfxPoolSupply supply;
  GMutex mutex;
  GArray *spares; /* oldest first */
  size_t held, limit, peak;
  guint job;
};

ClfxPool *clfx_pool_new(ClfxPoolSupply supply) {
  ClfxPool *pool = g_new0(ClfxPool, 1);
  pool->supply = supply;
  g_mutex_init(&pool->mutex);
  pool->spares = g_array_new(FALSE, FALSE, sizeof(Spare));
  return pool;
}

static void trim(ClfxPool *pool, size_t room) {
  while (pool->spares->len > 0) {
    const Spare oldest = g_array_index(pool->spares, Spare, 0);
    if (pool->held + room <= pool->limit && pool->job - oldest.job <= SPARE_JOBS)
      return;
    pool->supply.release(pool->supply.data, oldest.memory, oldest.bytes);
    pool->held -= oldest.bytes;
    g_array_remove_index(pool->spares, 0);
  }
}

void clfx_pool_free(ClfxPool *pool) {
  clfx_pool_begin_job(pool, 0);
  g_array_unref(pool->spares);
  g_mutex_clear(&pool->mutex);
  g_free(pool);
}

/* Eight sizes to each doubling. */
size_t clfx_pool_size(size_t bytes) {
  const size_t step = MAX(LEAST_BYTES, ((size_t)1 << g_bit_storage(bytes)) / 16);
  return (bytes + step - 1) / step * step;
}

void clfx_pool_begin_job(ClfxPool *pool, size_t limit) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&pool->mutex);
  pool->job++;
  pool->limit = limit;
  trim(pool, 0);
  pool->peak = pool->held;
}

size_t clfx_pool_peak(ClfxPool *pool) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&pool->mutex);
  return pool->peak;
}

void *clfx_pool_take(ClfxPool *pool, size_t bytes, GError **error) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&pool->mutex);
  bytes = clfx_pool_size(bytes);
  for (guint i = pool->spares->len; i-- > 0;) {
    const Spare spare = g_array_index(pool->spares, Spare, i);
    if (spare.bytes == bytes) {
      g_array_remove_index(pool->spares, i);
      return spare.memory;
    }
  }
  trim(pool, bytes);
  void *memory = pool->supply.allocate(pool->supply.data, bytes, error);
  pool->held += memory ? bytes : 0;
  pool->peak = MAX(pool->peak, pool->held);
  return memory;
}

void clfx_pool_give_back(ClfxPool *pool, void *memory, size_t bytes) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&pool->mutex);
  const Spare spare = {memory, clfx_pool_size(bytes), pool->job};
  g_array_append_val(pool->spares, spare);
}
