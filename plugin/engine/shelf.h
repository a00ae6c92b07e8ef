/* What previews keep between jobs: sources and steps' results, found by their signatures. */
#pragma once

#include "kernels/core/pool.h"
#include "plugin/engine/plan.h"
#include "plugin/engine/store.h"

typedef struct ClfxShelf ClfxShelf;

/* `pools` has one for each side, and outlives the shelf. */
ClfxShelf *clfx_shelf_new(ClfxPool *const *pools);
void clfx_shelf_free(ClfxShelf *shelf);

size_t clfx_shelf_bytes(const ClfxShelf *shelf, ClfxSide side);

/* One that holds all of `rect`, or NULL. */
const ClfxStore *clfx_shelf_find(const ClfxShelf *shelf, guint64 signature, ClfxSide side,
                                 ClfxRect rect);

/* Before a job that uses or makes `stores`: drops what `plan` has made obsolete, and then the
 * oldest, until each side's `room` will hold them. */
void clfx_shelf_make_room(ClfxShelf *shelf, const ClfxPlan *plan, const GPtrArray *stores,
                          const size_t *room);

/* Takes over the store's memory, unless it is on the shelf already. */
void clfx_shelf_put(ClfxShelf *shelf, const ClfxPlan *plan, const ClfxStore *store);
