/* A rectangle of one node's pixels, and the memory that holds it. */
#pragma once

#include "kernels/api/tile.h"

typedef enum { CLFX_ON_HOST, CLFX_ON_DEVICE, CLFX_SIDES } ClfxSide;

typedef struct {
  ClfxSide side;
  ClfxRect rect;
  void *memory;      /* pixels with their rows packed, or a device's buffer; NULL until needed */
  size_t bytes;      /* that it takes from its side's pool; 0 where the memory is the caller's */
  guint64 signature; /* not 0 where it outlasts the job */
  int users;         /* tasks that have yet to finish with it */
} ClfxStore;

static inline ClfxBlock clfx_store_block(const ClfxStore *store, ClfxFormat format) {
  return (ClfxBlock){store->rect, store->memory,
                     (size_t)store->rect.width * clfx_pixel_bytes(format)};
}

/* Whether it goes back to the pool after its last user. */
static inline gboolean clfx_store_is_temporary(const ClfxStore *store) {
  return store->bytes > 0 && store->signature == 0;
}
