#include "plugin/engine/shelf.h"

/* Enough for a long chain at two sizes, as a preview alternates between drafts and full frames. */
enum { MOST_ENTRIES = 2 * CLFX_MAX_STEPS + 8 };

typedef struct {
  ClfxStore store;
  guint64 origin; /* the signature of its job's source */
  int misses;     /* jobs in a row on that source that had no such node */
} Entry;

struct ClfxShelf {
  ClfxPool *const *pools;
  GArray *entries; /* oldest first */
};

ClfxShelf *clfx_shelf_new(ClfxPool *const *pools) {
  ClfxShelf *shelf = g_new(ClfxShelf, 1);
  *shelf = (ClfxShelf){pools, g_array_new(FALSE, FALSE, sizeof(Entry))};
  return shelf;
}

static Entry *entry_at(const ClfxShelf *shelf, guint index) {
  return &g_array_index(shelf->entries, Entry, index);
}

static void drop(ClfxShelf *shelf, guint index) {
  const ClfxStore *store = &entry_at(shelf, index)->store;
  clfx_pool_give_back(shelf->pools[store->side], store->memory, store->bytes);
  g_array_remove_index(shelf->entries, index);
}

void clfx_shelf_free(ClfxShelf *shelf) {
  while (shelf->entries->len > 0)
    drop(shelf, shelf->entries->len - 1);
  g_array_unref(shelf->entries);
  g_free(shelf);
}

size_t clfx_shelf_bytes(const ClfxShelf *shelf, ClfxSide side) {
  size_t bytes = 0;
  for (guint i = 0; i < shelf->entries->len; i++)
    bytes += entry_at(shelf, i)->store.side == side ? entry_at(shelf, i)->store.bytes : 0;
  return bytes;
}

const ClfxStore *clfx_shelf_find(const ClfxShelf *shelf, guint64 signature, ClfxSide side,
                                 ClfxRect rect) {
  for (guint i = 0; i < shelf->entries->len; i++) {
    const ClfxStore *store = &entry_at(shelf, i)->store;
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

/* One miss is forgiven, for a step that is switched off and on again. */
static void drop_obsolete(ClfxShelf *shelf, const ClfxPlan *plan, const GPtrArray *stores) {
  for (guint i = shelf->entries->len; i-- > 0;) {
    Entry entry = *entry_at(shelf, i);
    const gboolean replaced = role_of(&entry, stores) == REPLACED;
    if (!replaced && is_planned(plan, &entry)) {
      entry.misses = 0;
      g_array_append_val(g_array_remove_index(shelf->entries, i), entry);
    } else if (replaced || (entry.origin == clfx_plan_facts(plan, 0)->signature &&
                            ++entry_at(shelf, i)->misses > 1)) {
      drop(shelf, i);
    }
  }
}

void clfx_shelf_make_room(ClfxShelf *shelf, const ClfxPlan *plan, const GPtrArray *stores,
                          const size_t *room) {
  drop_obsolete(shelf, plan, stores);
  size_t coming[CLFX_SIDES] = {0};
  for (guint i = 0; i < stores->len; i++) {
    const ClfxStore *store = stores->pdata[i];
    coming[store->side] += store->signature && !store->memory ? store->bytes : 0;
  }
  for (guint i = 0; i < shelf->entries->len;) {
    const ClfxSide side = entry_at(shelf, i)->store.side;
    const gboolean crowded = shelf->entries->len > MOST_ENTRIES ||
                             clfx_shelf_bytes(shelf, side) + coming[side] > room[side];
    if (crowded && role_of(entry_at(shelf, i), stores) != IN_USE)
      drop(shelf, i);
    else
      i++;
  }
}

void clfx_shelf_put(ClfxShelf *shelf, const ClfxPlan *plan, const ClfxStore *store) {
  for (guint i = 0; i < shelf->entries->len; i++)
    if (entry_at(shelf, i)->store.memory == store->memory)
      return;
  const Entry entry = {*store, clfx_plan_facts(plan, 0)->signature, 0};
  g_array_append_val(shelf->entries, entry);
}
