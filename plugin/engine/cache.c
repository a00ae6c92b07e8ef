#include "plugin/engine/cache.h"

/* Enough for a long chain at two sizes, as a preview alternates between drafts and full frames. */
enum { MOST_ENTRIES = 2 * CLFX_MAX_STEPS + 8 };

typedef struct {
  ClfxStore store;
  guint64 origin; /* the signature of its job's source */
  int misses;     /* jobs in a row on that source that had no such node */
} Entry;

struct ClfxCache {
  ClfxPool *const *pools;
  GArray *entries; /* oldest first */
};

ClfxCache *clfx_cache_new(ClfxPool *const *pools) {
  ClfxCache *cache = g_new(ClfxCache, 1);
  *cache = (ClfxCache){pools, g_array_new(FALSE, FALSE, sizeof(Entry))};
  return cache;
}

static Entry *entry_at(const ClfxCache *cache, guint index) {
  return &g_array_index(cache->entries, Entry, index);
}

static void drop(ClfxCache *cache, guint index) {
  const ClfxStore *store = &entry_at(cache, index)->store;
  clfx_pool_give_back(cache->pools[store->side], store->memory, store->bytes);
  g_array_remove_index(cache->entries, index);
}

void clfx_cache_free(ClfxCache *cache) {
  while (cache->entries->len > 0)
    drop(cache, cache->entries->len - 1);
  g_array_unref(cache->entries);
  g_free(cache);
}

size_t clfx_cache_bytes(const ClfxCache *cache, ClfxSide side) {
  size_t bytes = 0;
  for (guint i = 0; i < cache->entries->len; i++)
    bytes += entry_at(cache, i)->store.side == side ? entry_at(cache, i)->store.bytes : 0;
  return bytes;
}

const ClfxStore *clfx_cache_find(const ClfxCache *cache, guint64 signature, ClfxSide side,
                                 ClfxRect rect) {
  for (guint i = 0; i < cache->entries->len; i++) {
    const ClfxStore *store = &entry_at(cache, i)->store;
    if (store->signature == signature && store->side == side &&
        clfx_rect_contains(store->rect, rect))
      return store;
  }
  return NULL;
}

static gboolean is_planned(const ClfxPlan *plan, const Entry *entry) {
  for (guint i = 0; i < plan->facts->len; i++)
    if (clfx_plan_facts(plan, (int)i)->signature == entry->store.signature)
      return TRUE;
  return FALSE;
}

typedef enum { UNRELATED, REPLACED, IN_USE } Role;

static Role role_of(const Entry *entry, const GPtrArray *stores) {
  Role role = UNRELATED;
  for (guint i = 0; i < stores->len && role != IN_USE; i++) {
    const ClfxStore *store = stores->pdata[i];
    if (store->signature == entry->store.signature && store->side == entry->store.side)
      role = store->memory == entry->store.memory ? IN_USE : REPLACED;
  }
  return role;
}

/* An entry survives one job that does not need it, since a step may be switched off and on. */
static void drop_obsolete(ClfxCache *cache, const ClfxPlan *plan, const GPtrArray *stores) {
  for (guint i = cache->entries->len; i-- > 0;) {
    Entry entry = *entry_at(cache, i);
    const gboolean replaced = role_of(&entry, stores) == REPLACED;
    if (!replaced && is_planned(plan, &entry)) {
      entry.misses = 0;
      g_array_append_val(g_array_remove_index(cache->entries, i), entry);
    } else if (replaced || (entry.origin == clfx_plan_facts(plan, 0)->signature &&
                            ++entry_at(cache, i)->misses > 1)) {
      drop(cache, i);
    }
  }
}

void clfx_cache_make_room(ClfxCache *cache, const ClfxPlan *plan, const GPtrArray *stores,
                          const size_t *room) {
  drop_obsolete(cache, plan, stores);
  size_t coming[CLFX_SIDES] = {0};
  for (guint i = 0; i < stores->len; i++) {
    const ClfxStore *store = stores->pdata[i];
    coming[store->side] += store->signature && !store->memory ? store->bytes : 0;
  }
  for (guint i = 0; i < cache->entries->len;) {
    const ClfxSide side = entry_at(cache, i)->store.side;
    const gboolean crowded = cache->entries->len > MOST_ENTRIES ||
                             clfx_cache_bytes(cache, side) + coming[side] > room[side];
    if (crowded && role_of(entry_at(cache, i), stores) != IN_USE)
      drop(cache, i);
    else
      i++;
  }
}

void clfx_cache_put(ClfxCache *cache, const ClfxPlan *plan, const ClfxStore *store) {
  for (guint i = 0; i < cache->entries->len; i++)
    if (entry_at(cache, i)->store.memory == store->memory)
      return;
  const Entry entry = {*store, clfx_plan_facts(plan, 0)->signature, 0};
  g_array_append_val(cache->entries, entry);
}
