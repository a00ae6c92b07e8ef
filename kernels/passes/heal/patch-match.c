/* Lists the rounds of the search, from the coarsest level to the finest, and runs them on the CPU
 * or on a device. */
#include "kernels/passes/heal/heal.h"

#include "kernels/api/errand.h"
#include "kernels/passes/heal/patch-match.cl"
#include "plugin/base/bands.h"

typedef enum { INHERIT, SEARCH, VOTE } Kind;

typedef struct {
  Round round; /* first, as a kernel's params */
  Kind kind;
  guint8 *memory;
} Turn;

static const struct {
  const char *kernel;
  double cost; /* for each item */
} KINDS[] = {[INHERIT] = {"heal_inherit", 50},
             [SEARCH] = {"heal_search", 20000},
             [VOTE] = {"heal_vote", 1000}};

static ClfxRect items_of(const Turn *turn) {
  const Level *level = &turn->round.level;
  return (ClfxRect){0, 0, turn->kind == SEARCH ? clfx_divide_up(level->columns, 2) : level->columns,
                    level->rows};
}

static void run_band(ClfxRect band, const void *data) {
  const Turn turn = *(const Turn *)data;
  const int top = turn.round.level.top + band.y;
  for (int row = top; row < top + band.height; row++)
    for (int item = 0; item < band.width; item++) {
      if (turn.kind == SEARCH)
        search_block(turn.memory, turn.round, item, row);
      else if (turn.kind == VOTE)
        vote_block(turn.memory, turn.round, item, row);
      else
        inherit_block(turn.memory, turn.round, item, row);
    }
}

static void add_turn(GArray *turns, Turn turn, Kind kind) {
  turn.kind = kind;
  turn.round.seed = (int)(((guint)turn.round.seed * 1024 + turns->len) & G_MAXINT);
  g_array_append_val(turns, turn);
}

/* The layout is settled at the levels at which the hole is small. The finer ones only add detail.
 */
static int count_rounds(int radius) {
  return radius <= 32 ? 10 : radius <= 64 ? 5 : radius <= 128 ? 3 : 2;
}

static void list_level(GArray *turns, const Pyramid *pyramid, int index, int seed) {
  const Level *level = &pyramid->levels[index];
  const gboolean has_coarser = index + 1 < pyramid->n_levels;
  const int radius = pyramid->radii[index], rounds = count_rounds(radius);
  Turn turn = {{.level = *level,
                .coarser = level[has_coarser],
                .has_coarser = has_coarser,
                .seed = seed,
                .falloff = radius <= 32 ? 1 : 2,
                .texture = index == 0   ? 1
                           : index == 1 ? 4
                                        : 8,
                .coherence = index == 0 ? 48 : 24,
                .per_distance = 480 / (radius + 4),
                .reach = radius <= 64 ? MAX(level->width, level->height) / 2 : 16},
               .memory = pyramid->memory};
  add_turn(turns, turn, INHERIT);
  for (int round = 0; round < rounds; round++) {
    if (round > 0 || has_coarser)
      add_turn(turns, turn, VOTE);
    /* The first sources are random, and must not vote before they have been searched well. */
    for (int half = 0; half < (round > 0 || has_coarser ? 2 : 8); half++) {
      turn.round.color = half % 2;
      add_turn(turns, turn, SEARCH);
    }
  }
}

static gboolean run_on_device(const Pyramid *pyramid, const GArray *turns,
                              const ClfxErrands *errands, GError **error) {
  g_autofree ClfxKernelCall *calls = g_new(ClfxKernelCall, turns->len);
  for (guint i = 0; i < turns->len; i++) {
    const Turn *turn = &g_array_index(turns, Turn, i);
    calls[i] = (ClfxKernelCall){.program = "patch-match",
                                .kernel = KINDS[turn->kind].kernel,
                                .rect = items_of(turn),
                                .cost = KINDS[turn->kind].cost,
                                CLFX_PARAMS(&turn->round)};
  }
  const Level *finest = pyramid->levels;
  const ClfxErrand errand = {pyramid->memory,
                             pyramid->bytes,
                             (size_t)finest->matches * 16,
                             sizeof(Match) * finest->columns * finest->rows,
                             calls,
                             (int)turns->len};
  return errands->run(errands, &errand, error);
}

gboolean clfx_patches_match(const Pyramid *pyramid, int seed, int threads,
                            const ClfxErrands *errands, const int *stop, GError **error) {
  g_autoptr(GArray) turns = g_array_new(FALSE, FALSE, sizeof(Turn));
  for (int index = pyramid->n_levels - 1; index >= 0; index--)
    list_level(turns, pyramid, index, seed);
  if (errands && pyramid->bytes <= errands->most_bytes)
    return run_on_device(pyramid, turns, errands, error);
  for (guint i = 0; i < turns->len && !g_atomic_int_get(stop); i++) {
    const Turn *turn = &g_array_index(turns, Turn, i);
    const ClfxRect items = items_of(turn);
    clfx_share_rows(items, (size_t)(KINDS[turn->kind].cost / 20) * clfx_rect_area(items), threads,
                    run_band, turn);
  }
  return !g_atomic_int_get(stop);
}
