/* What previews keep between jobs: sources and steps' results, found by their signatures. */
#pragma once

#include "plugin/base/pool.h"
#include "plugin/engine/plan.h"
#include "plugin/engine/store.h"

typedef struct ClfxCache ClfxCache;

/* `pools` has one for each side, and outlives the cache. */
ClfxCache *clfx_cache_new(ClfxPool *const *pools);
void clfx_cache_free(ClfxCache *cache);

size_t clfx_cache_bytes(const ClfxCache *cache, ClfxSide side);

/* A store with this signature that holds all of `rect`, or NULL. */
const ClfxStore *clfx_cache_find(const ClfxCache *cache, guint64 signature, ClfxSide side,
                                 ClfxRect rect);

/* Before a job that uses or makes `stores`: drops what `plan` has made obsolete, and then the
 * oldest, until each side's `room` will hold them. */
void clfx_cache_make_room(ClfxCache *cache, const ClfxPlan *plan, const GPtrArray *stores,
                          const size_t *room);

/* Takes over the store's memory, unless it is in the cache already. */
void clfx_cache_put(ClfxCache *cache, const ClfxPlan *plan, const ClfxStore *store);
