/* A small disc goes through a selection network, many pixels at a time.
 *
 * A larger one is ranked in patches. The patch's window is sorted once, and the sorted list is cut
 * into groups of 64. Each column of the patch keeps a group, and the number of the disc's pixels in
 * earlier groups. As the disc moves down a row, only its rim changes that number. The wanted rank
 * is then in the same group or one nearby, and testing a group against the disc is a few vector
 * operations. The cost grows with the radius, and not with the area or the precision. */
#include "kernels/passes/rank.h"

#include "kernels/pixel/real.h"

enum { GROUP = 64, NO_GROUP = G_MAXINT16, SHORT_LANES = 2 * LANES };
enum { NETWORK_BYTES = 8 * LANES, KEY_PADDING = NETWORK_BYTES };

/* Comparators times bytes of a key: a longer network is slower than sorting patches. */
enum { LONGEST_NETWORK = 120 * LANES, MOST_NETWORK_PIXELS = 200 };

typedef gint16 Shorts __attribute__((vector_size(4 * LANES), aligned(2)));

/* Batcher's merge exchange, less the comparators that cannot affect the wanted rank. */
static void plan_network(ClfxGraph *graph, ClfxRankDisc *disc) {
  const int count = disc->count;
  g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(ClfxComparator));
  for (int merged = 1; merged < count; merged *= 2)
    for (int gap = merged; gap > 0; gap /= 2)
      for (int first = gap % merged; first + gap < count; first += 2 * gap)
        for (int low = first; low < MIN(first + gap, count - gap); low++)
          if (low / (2 * merged) == (low + gap) / (2 * merged))
            g_array_append_vals(all, &(ClfxComparator){(guint16)low, (guint16)(low + gap)}, 1);
  gboolean matters[MOST_NETWORK_PIXELS] = {0};
  matters[disc->ranks[count]] = TRUE;
  ClfxComparator *kept = clfx_graph_allocate(graph, all->len * sizeof *kept);
  guint first = all->len;
  for (guint i = all->len; i-- > 0;) {
    const ClfxComparator pair = g_array_index(all, ClfxComparator, i);
    if (matters[pair.low] || matters[pair.high]) {
      matters[pair.low] = matters[pair.high] = TRUE;
      kept[--first] = pair;
    }
  }
  disc->n_comparators = (int)(all->len - first);
  disc->network = disc->n_comparators * disc->key_bits / 8 <= LONGEST_NETWORK ? kept + first : NULL;
}

ClfxRankDisc clfx_rank_disc_new(ClfxGraph *graph, double radius, double share, int key_bits) {
  ClfxRankDisc disc = {.reach = (int)radius, .limit = (int)(radius * radius), .key_bits = key_bits};
  disc.half_widths = clfx_graph_allocate(graph, (2 * disc.reach + 1) * sizeof(int));
  for (int dy = -disc.reach; dy <= disc.reach; dy++) {
    disc.half_widths[disc.reach + dy] = (int)sqrt(disc.limit - dy * dy);
    disc.count += 2 * disc.half_widths[disc.reach + dy] + 1;
  }
  disc.ranks = clfx_graph_allocate(graph, (disc.count + 1) * sizeof(int));
  /* A half rounds up, even where the share is no binary fraction. */
  for (int count = 1; count <= disc.count; count++)
    disc.ranks[count] = (int)(share * (count - 1) + 0.5 + 1e-9);
  if (disc.count <= MOST_NETWORK_PIXELS)
    plan_network(graph, &disc);
  return disc;
}

/* A larger patch sorts fewer pixels twice, and has more pixels outside the disc to step over. */
int clfx_rank_patch_side(const ClfxRankDisc *disc) {
  return disc->reach <= 12 ? 32 : disc->reach <= 40 ? 64 : 128;
}

ClfxKeys clfx_keys_new(ClfxScratch *scratch, int width, int height) {
  const size_t stride = (size_t)clfx_round_up(width + KEY_PADDING, 32) + 16;
  return (ClfxKeys){CLFX_TAKE(scratch, guint32, stride * height), stride, width, height};
}

/* Narrow keys fill more lanes. */
#define DEFINE_NETWORK(name, Key)                                                                  \
  INLINE void name##_order(__typeof__(Key) *restrict low, __typeof__(Key) *restrict high) {        \
    for (size_t lane = 0; lane < NETWORK_BYTES / sizeof(Key); lane++) {                            \
      const Key a = low[lane], b = high[lane];                                                     \
      low[lane] = MIN(a, b);                                                                       \
      high[lane] = MAX(a, b);                                                                      \
    }                                                                                              \
  }                                                                                                \
  static void name(const ClfxRankDisc *disc, ClfxKeys window, ClfxKeys result, void *memory) {     \
    enum { WIDTH = NETWORK_BYTES / sizeof(Key) };                                                  \
    Key wires[MOST_NETWORK_PIXELS][WIDTH] __attribute__((aligned(64)));                            \
    __typeof__(Key) *restrict keys = memory;                                                       \
    for (size_t i = 0; i < window.stride * window.height; i++)                                     \
      keys[i] = (Key)window.keys[i];                                                               \
    for (int y = 0; y < result.height; y++)                                                        \
      for (int x = 0; x < result.width; x += WIDTH) {                                              \
        for (int row = 0, wire = 0; row <= 2 * disc->reach; row++)                                 \
          for (int dx = -disc->half_widths[row]; dx <= disc->half_widths[row]; dx++)               \
            memcpy(wires[wire++], keys + (y + row) * window.stride + x + disc->reach + dx,         \
                   sizeof wires[0]);                                                               \
        for (int i = 0; i < disc->n_comparators; i++)                                              \
          name##_order(wires[disc->network[i].low], wires[disc->network[i].high]);                 \
        const int wanted = disc->ranks[disc->count];                                               \
        for (int lane = 0; lane < WIDTH; lane++)                                                   \
          result.keys[y * result.stride + x + lane] = wires[wanted][lane];                         \
      }                                                                                            \
  }

DEFINE_NETWORK(select_bytes, guint8)
DEFINE_NETWORK(select_shorts, guint16)
DEFINE_NETWORK(select_words, guint32)

typedef struct {
  const ClfxRankDisc *disc;
  ClfxKeys window; /* of this patch */
  guint32 *places; /* x + (y << 16) of each pixel that counts, in order of their keys */
  gint16 *groups;  /* of each pixel of the window */
  size_t stride;   /* of `groups` */
  guint64 *sorting[2];
  gboolean any_missing;
  /* For each column, at the current row. */
  gint16 *group, *before, *present;
} Patch;

static void starts_from_counts(guint32 counts[256]) {
  guint32 total = 0;
  for (int digit = 0; digit < 256; digit++) {
    const guint32 count = counts[digit];
    counts[digit] = total;
    total += count;
  }
}

/* These two return the number of pixels that count. */
static guint32 sort_bytes(const Patch *patch) {
  const ClfxKeys window = patch->window;
  guint32 *restrict places = patch->places;
  /* Missing pixels fall in the last of 512 bins. Neighbours, which are often equal, are counted
   * apart so that one increment need not wait for the other. */
  guint32 next[512] = {0}, odd[512] = {0};
  for (int y = 0; y < window.height; y++) {
    const guint32 *keys = window.keys + y * window.stride;
    for (int x = 0; x + 1 < window.width; x += 2) {
      next[keys[x] & 511]++;
      odd[keys[x + 1] & 511]++;
    }
    next[keys[window.width - 1] & 511] += window.width % 2;
  }
  const guint32 count = (guint32)(window.width * window.height) - next[511] - odd[511];
  for (int digit = 0; digit < 256; digit++)
    next[digit] += odd[digit];
  starts_from_counts(next);
  next[511] = count;
  for (int y = 0; y < window.height; y++) {
    const guint32 *keys = window.keys + y * window.stride;
    gint16 *restrict groups = patch->groups + y * patch->stride;
    for (int x = 0; x < window.width; x++) {
      const guint32 rank = next[keys[x] & 511]++;
      places[rank] = (guint32)(x + (y << 16));
      groups[x] = (gint16)(rank / GROUP);
    }
  }
  return count;
}

static guint32 sort_wide_keys(const Patch *patch) {
  const ClfxKeys window = patch->window;
  guint64 *from = patch->sorting[0], *to = patch->sorting[1];
  guint32 count = 0;
  for (int y = 0; y < window.height; y++)
    for (int x = 0; x < window.width; x++) {
      const guint32 key = window.keys[y * window.stride + x];
      from[count] = (guint64)key << 32 | (guint32)(x + (y << 16));
      count += key != CLFX_NO_KEY;
    }
  for (int shift = 32; shift < 32 + patch->disc->key_bits; shift += 8) {
    guint32 next[256] = {0};
    for (guint32 i = 0; i < count; i++)
      next[from[i] >> shift & 255]++;
    starts_from_counts(next);
    for (guint32 i = 0; i < count; i++)
      to[next[from[i] >> shift & 255]++] = from[i];
    guint64 *sorted = to;
    to = from;
    from = sorted;
  }
  for (guint32 rank = 0; rank < count; rank++) {
    const guint32 place = patch->places[rank] = (guint32)from[rank];
    patch->groups[(place >> 16) * patch->stride + (place & 0xffff)] = (gint16)(rank / GROUP);
  }
  return count;
}

static void sort_patch(const Patch *patch) {
  const ClfxKeys window = patch->window;
  const guint32 count = patch->disc->key_bits == 8 ? sort_bytes(patch) : sort_wide_keys(patch);
  for (guint32 i = count; i < count + GROUP; i++)
    patch->places[i] = 0x3fff3fff; /* in no disc */
  for (int y = 0; patch->any_missing && y < window.height; y++)
    for (int x = 0; x < window.width; x++)
      if (window.keys[y * window.stride + x] == CLFX_NO_KEY)
        patch->groups[y * patch->stride + x] = NO_GROUP;
}

/* A bit for each of a group's places that lies in the disc round `centre`. */
INLINE guint64 in_disc(const guint32 *places, guint32 centre, int limit) {
  guint64 bits = 0;
#ifdef X86
  typedef long long Raw __attribute__((vector_size(4 * LANES)));
  for (int first = 0; first < GROUP; first += LANES) {
    const Raw offsets = (Raw)(*(const Shorts *)(places + first) - (Shorts)((Words){0} + centre));
    const Ints squares = (Ints)X86(madd_epi16)(offsets, offsets);
#if LANES == 16
    bits |= (guint64)_mm512_cmple_epi32_mask((Raw)squares, _mm512_set1_epi32(limit)) << first;
#else
    bits |= (guint64)X86(movemask_ps)((Real)(squares < limit + 1)) << first;
#endif
  }
#else
  for (int i = 0; i < GROUP; i++) {
    const int dx = (int)(places[i] & 0xffff) - (int)(centre & 0xffff);
    const int dy = (int)(places[i] >> 16) - (int)(centre >> 16);
    bits |= (guint64)(dx * dx + dy * dy <= limit) << i;
  }
#endif
  return bits;
}

/* The position of the set bit that has `skipped` set bits below it. */
INLINE int find_bit(guint64 bits, int skipped) {
  int position = 0;
  for (int width = GROUP / 2; width > 0; width /= 2) {
    const int below = __builtin_popcountll(bits >> position & ((1ULL << width) - 1));
    const int beyond = -(skipped >= below);
    skipped -= below & beyond;
    position += width & beyond;
  }
  return position;
}

/* Moves the column's group to the one with the wanted rank, and returns that rank's key. */
INLINE guint32 seek(const Patch *patch, int x, int y) {
  const ClfxRankDisc *disc = patch->disc;
  if (patch->present[x] == 0)
    return CLFX_NO_KEY;
  const guint32 centre = (guint32)(x + disc->reach + ((y + disc->reach) << 16));
  const int rank = disc->ranks[patch->present[x]], backwards = patch->before[x] > rank;
  int group = patch->group[x] - backwards, before = patch->before[x];
  guint64 bits;
  /* One loop for both directions spares a branch that cannot be predicted. */
  for (;; group += 1 - 2 * backwards) {
    bits = in_disc(patch->places + group * GROUP, centre, disc->limit);
    const int inside = __builtin_popcountll(bits);
    before -= inside & -backwards;
    if ((unsigned)(rank - before) < (unsigned)inside)
      break;
    before += inside & (backwards - 1);
  }
  patch->group[x] = (gint16)group;
  patch->before[x] = (gint16)before;
  const guint32 place = patch->places[group * GROUP + find_bit(bits, rank - before)];
  return patch->window.keys[(place >> 16) * patch->window.stride + (place & 0xffff)];
}

/* In the first row, a column starts from its left neighbour's group. */
static void start_column(const Patch *patch, int x) {
  const ClfxRankDisc *disc = patch->disc;
  const int group = x ? patch->group[x - 1] : 0;
  int before = x ? patch->before[x - 1] : 0, present = x ? patch->present[x - 1] : 0;
  for (int row = 0; row <= 2 * disc->reach; row++) {
    const gint16 *middle = patch->groups + row * patch->stride + x + disc->reach;
    const int half = disc->half_widths[row];
    for (int dx = -half; x == 0 && dx <= half; dx++)
      present += middle[dx] != NO_GROUP;
    if (x > 0) {
      before += (middle[half] < group) - (middle[-half - 1] < group);
      present += (middle[half] != NO_GROUP) - (middle[-half - 1] != NO_GROUP);
    }
  }
  patch->group[x] = (gint16)group;
  patch->before[x] = (gint16)before;
  patch->present[x] = (gint16)present;
}

/* How many more pixels are in groups before `group` at row y than at the row above. */
INLINE Shorts rim_change(const Patch *patch, int x, int y, Shorts group) {
  const int reach = patch->disc->reach;
  const ptrdiff_t stride = (ptrdiff_t)patch->stride;
  const gint16 *left = patch->groups + (y + reach) * stride + x;
  Shorts gained = {0}, lost = {0};
  for (int column = 0; column <= 2 * reach; column++) {
    const ptrdiff_t half = patch->disc->half_widths[column] * stride;
    gained -= (*(const Shorts *)(left + column + half) - group) >> 15;
    lost -= (*(const Shorts *)(left + column - half - stride) - group) >> 15;
  }
  return gained - lost;
}

static void rank_patch(const Patch *shared, guint32 *results, size_t stride) {
  const Patch patch = *shared;
  const int width = patch.window.width - 2 * patch.disc->reach;
  sort_patch(&patch);
  for (int x = 0; x < width; x++) {
    start_column(&patch, x);
    results[x] = seek(&patch, x, 0);
  }
  for (int y = 1; y < patch.window.height - 2 * patch.disc->reach; y++) {
    for (int x = 0; x < width; x += SHORT_LANES) {
      *(Shorts *)(patch.before + x) += rim_change(&patch, x, y, *(Shorts *)(patch.group + x));
      if (patch.any_missing)
        *(Shorts *)(patch.present + x) += rim_change(&patch, x, y, (Shorts){0} + NO_GROUP);
    }
    for (int x = 0; x < width; x++)
      results[y * stride + x] = seek(&patch, x, y);
  }
}

static gint16 *zeroed_shorts(ClfxScratch *scratch, size_t count) {
  return memset(CLFX_TAKE(scratch, gint16, count), 0, count * sizeof(gint16));
}

static void rank_in_patches(const ClfxRankDisc *disc, ClfxKeys window, gboolean any_missing,
                            ClfxKeys result, ClfxScratch *scratch) {
  const int side = clfx_rank_patch_side(disc), margin = 2 * disc->reach;
  const size_t stride = (size_t)side + margin, area = stride * window.height;
  Patch patch = {.disc = disc,
                 .window = window,
                 .places = CLFX_TAKE(scratch, guint32, area + GROUP),
                 .groups = zeroed_shorts(scratch, area),
                 .stride = stride,
                 .any_missing = any_missing,
                 .group = zeroed_shorts(scratch, side),
                 .before = zeroed_shorts(scratch, side),
                 .present = zeroed_shorts(scratch, side)};
  for (int i = 0; i < 2 && disc->key_bits > 8; i++)
    patch.sorting[i] = CLFX_TAKE(scratch, guint64, area);
  for (int x = 0; x < result.width; x += side) {
    patch.window.keys = window.keys + x;
    patch.window.width = MIN(side, result.width - x) + margin;
    rank_patch(&patch, result.keys + x, result.stride);
  }
}

void clfx_rank(const ClfxRankDisc *disc, ClfxKeys window, gboolean any_missing, ClfxKeys result,
               ClfxScratch *scratch) {
  if (!disc->network || any_missing) {
    rank_in_patches(disc, window, any_missing, result, scratch);
    return;
  }
  void *memory = clfx_scratch_take(scratch, window.stride * window.height * disc->key_bits / 8);
  if (disc->key_bits == 8)
    select_bytes(disc, window, result, memory);
  else if (disc->key_bits == 16)
    select_shorts(disc, window, result, memory);
  else
    select_words(disc, window, result, memory);
}
