/* Searching and voting in turns (Wexler, Shechtman and Irani 2007), with PatchMatch's search
 * (Barnes et al. 2009). Blocks are searched as the two colours of a chessboard. Each reads only the
 * other colour's matches, so the order of the work changes nothing. */
#include "kernels/passes/heal/patches.h"

typedef struct {
  Level level, coarser;
  int has_coarser;
  int color; /* of the chessboard */
  int seed;
  int falloff;      /* a pixel's weight halves over so many steps into the hole */
  int texture;      /* the weight of the texture's strength, in eighths */
  int coherence;    /* what each neighbour with another source adds to a cost, in 256ths */
  int per_distance; /* what each pixel of the way to the source adds, in 4,096ths */
  int reach;        /* of the random search */
} Round;

#define FULL_WEIGHT 64
/* In sixteenths of a squared level. Smaller differences are noise, and decide nothing. */
#define LEAST_COST 24

INLINE int least_of(int a, int b) {
  return a < b ? a : b;
}

INLINE int within(int value, int low, int high) {
  return value < low ? low : least_of(value, high);
}

/* The constants are MurmurHash3's. */
INLINE unsigned next_random(unsigned *state) {
  unsigned bits = *state += 0x9e3779b9u;
  bits = (bits ^ bits >> 16) * 0x85ebca6bu;
  bits = (bits ^ bits >> 13) * 0xc2b2ae35u;
  return bits ^ bits >> 16;
}

/* Below `count`, from 16 random bits. */
INLINE int random_below(unsigned bits, int count) {
  return (int)((bits & 0xffff) * (unsigned)least_of(count, 0xffff) >> 16);
}

INLINE unsigned random_state(Round round, int column, int row) {
  return (unsigned)column * 0x7feb352du + (unsigned)row * 0x846ca68bu +
         (unsigned)round.seed * 0x2c1b3c6du;
}

/* Where a block's patch starts. At the level's border the patch moves inwards. */
INLINE int patch_start(int block, int size) {
  return within(2 * block - 3, 0, size - PATCH);
}

INLINE int can_take(GLOBAL unsigned char *memory, Level level, int x, int y) {
  return x >= 0 && y >= 0 && x < level.width && y < level.height &&
         LEVEL_PART(unsigned char, memory, level.usable)[(size_t)y * level.width + x];
}

/* What lies deeper in the hole is less sure, so the picture grows in from the rim. */
INLINE int weight_at(int depth, int shallowest, int falloff) {
  return FULL_WEIGHT >> least_of((depth - shallowest + falloff - 1) / falloff, 6);
}

typedef struct {
  int x, y;
  int total; /* of the weights */
  short values[4 * PATCH * PATCH], weights[4 * PATCH * PATCH];
} Patch;

INLINE void gather_patch(Patch *patch, GLOBAL unsigned char *memory, Round round) {
  const Level level = round.level;
  const size_t first = (size_t)patch->y * level.width + patch->x;
  GLOBAL const unsigned char *depths = LEVEL_PART(unsigned char, memory, level.depths) + first,
                             *features =
                                 LEVEL_PART(unsigned char, memory, level.features) + 4 * first;
  unsigned char own[PATCH * PATCH];
  for (size_t y = 0; y < PATCH; y++) {
    for (size_t x = 0; x < PATCH; x++)
      own[y * PATCH + x] = depths[y * level.width + x];
    for (size_t i = 0; i < 4 * PATCH; i++)
      patch->values[y * 4 * PATCH + i] = features[4 * y * level.width + i];
  }
  int shallowest = IGNORED, total = 1;
  for (int i = 0; i < PATCH * PATCH; i++)
    shallowest = least_of(shallowest, own[i]);
  const int per_falloff = 1024 / round.falloff + 1;
  for (size_t i = 0; i < PATCH * PATCH; i++) {
    const int halvings = least_of((own[i] - shallowest + round.falloff - 1) * per_falloff >> 10, 6);
    const int weight = own[i] == IGNORED ? 0 : FULL_WEIGHT >> halvings;
    total += weight;
    patch->weights[4 * i] = patch->weights[4 * i + 1] = patch->weights[4 * i + 2] = (short)weight;
    patch->weights[4 * i + 3] = (short)(weight * round.texture >> 3);
  }
  patch->total = total;
}

INLINE int cost_of(const Patch *patch, GLOBAL unsigned char *memory, Level level, int dx, int dy) {
  GLOBAL const unsigned char *source =
      LEVEL_PART(unsigned char, memory, level.features) +
      4 * ((size_t)(patch->y + dy) * level.width + (patch->x + dx));
#if LANES >= 8
  __m256i sums = _mm256_setzero_si256();
  for (size_t part = 0; part < 2 * PATCH; part++) {
    const __m128i *bytes = (const __m128i *)(source + part / 2 * 4 * level.width) + part % 2;
    const __m256i difference =
        _mm256_sub_epi16(_mm256_cvtepu8_epi16(_mm_loadu_si128(bytes)),
                         _mm256_loadu_si256((const __m256i *)patch->values + part));
    const __m256i weighted =
        _mm256_mullo_epi16(difference, _mm256_loadu_si256((const __m256i *)patch->weights + part));
    sums = _mm256_add_epi32(sums, _mm256_madd_epi16(weighted, difference));
  }
  __m128i half = _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1));
  half = _mm_hadd_epi32(half, half);
  const int sum = _mm_cvtsi128_si32(_mm_hadd_epi32(half, half));
#else
  int sum = 0;
  for (size_t y = 0; y < PATCH; y++)
    for (size_t i = 0; i < 4 * PATCH; i++) {
      const short difference =
          (short)(source[4 * y * level.width + i] - patch->values[y * 4 * PATCH + i]);
      sum += (short)(difference * patch->weights[y * 4 * PATCH + i]) * difference;
    }
#endif
  return sum / (patch->total / 16 + 1);
}

typedef struct {
  int dx, dy, cost, score;
  int beside_x[4], beside_y[4]; /* the neighbours' ways */
} Search;

/* A source that goes on from its neighbours' keeps its texture whole, so it is favoured.
 * So is a near one, whose light and perspective are likely the same. */
INLINE void consider(Search *search, const Patch *patch, GLOBAL unsigned char *memory, Round round,
                     int dx, int dy) {
  if ((dx == search->dx && dy == search->dy) ||
      !can_take(memory, round.level, patch->x + dx, patch->y + dy))
    return;
  int breaks = 0;
  for (int i = 0; i < 4; i++)
    breaks += dx != search->beside_x[i] || dy != search->beside_y[i];
  const int way = (dx < 0 ? -dx : dx) + (dy < 0 ? -dy : dy);
  const int cost = cost_of(patch, memory, round.level, dx, dy);
  const int score = (cost + LEAST_COST) / 4 *
                    (256 + breaks * round.coherence + least_of(way * round.per_distance / 16, 512));
  if (score < search->score) {
    search->dx = dx;
    search->dy = dy;
    search->cost = cost;
    search->score = score;
  }
}

#define STEP_X(way) ((way) == 0 ? 1 : (way) == 1 ? -1 : 0)
#define STEP_Y(way) ((way) == 2 ? 1 : (way) == 3 ? -1 : 0)

/* The candidates are the block's own source, its neighbours' at three distances, one from anywhere,
 * and some round the best so far. One loop tries them all, which keeps a device's kernel small. */
INLINE void search_block(GLOBAL unsigned char *memory, Round round, int pair, int row) {
  const Level level = round.level;
  const int column = level.left + 2 * pair + ((row ^ round.color) & 1);
  GLOBAL Match *match = match_at(memory, level, column, row);
  if (!match)
    return;
  Patch patch;
  patch.x = patch_start(column, level.width);
  patch.y = patch_start(row, level.height);
  gather_patch(&patch, memory, round);
  Search search;
  search.dx = search.dy = search.cost = 0;
  search.score = 0x7fffffff;
  for (int way = 0; way < 4; way++) {
    GLOBAL const Match *beside = match_at(memory, level, column + STEP_X(way), row + STEP_Y(way));
    search.beside_x[way] = beside ? beside->dx : 0;
    search.beside_y[way] = beside ? beside->dy : 0;
  }
  unsigned state = random_state(round, column, row);
  for (int turn = 0, reach = round.reach, last_x = 0, last_y = 0; reach > 0; turn++) {
    int dx = match->dx, dy = match->dy;
    if (turn > 13) {
      const unsigned bits = next_random(&state);
      dx = search.dx + random_below(bits, 2 * reach + 1) - reach;
      dy = search.dy + random_below(bits >> 16, 2 * reach + 1) - reach;
      reach /= 2;
    } else if (turn == 13) {
      GLOBAL const int *source = LEVEL_PART(int, memory, level.sources) +
                                 (size_t)2 * random_below(next_random(&state), level.n_sources);
      dx = source[0] - patch.x;
      dy = source[1] - patch.y;
    } else if (turn > 0) {
      const int way = turn & 3, far = turn > 8 ? 11 : turn > 4 ? 3 : 1;
      GLOBAL const Match *other =
          match_at(memory, level, column + far * STEP_X(way), row + far * STEP_Y(way));
      dx = other ? other->dx : last_x;
      dy = other ? other->dy : last_y;
    }
    if (dx != last_x || dy != last_y)
      consider(&search, &patch, memory, round, dx, dy);
    last_x = dx;
    last_y = dy;
  }
  match->dx = search.dx;
  match->dy = search.dy;
  match->cost = search.cost;
}

/* A block starts with the coarser level's source, or with any. */
INLINE void inherit_block(GLOBAL unsigned char *memory, Round round, int index, int row) {
  const Level level = round.level;
  const int column = level.left + index;
  GLOBAL Match *match = match_at(memory, level, column, row);
  if (!match)
    return;
  const int x = patch_start(column, level.width), y = patch_start(row, level.height);
  GLOBAL const Match *coarse =
      round.has_coarser ? match_at(memory, round.coarser, column / 2, row / 2) : 0;
  if (coarse && can_take(memory, level, x + 2 * coarse->dx, y + 2 * coarse->dy)) {
    match->dx = 2 * coarse->dx;
    match->dy = 2 * coarse->dy;
    match->cost = coarse->cost;
    return;
  }
  unsigned state = random_state(round, column, row);
  GLOBAL const int *source = LEVEL_PART(int, memory, level.sources) +
                             (size_t)2 * random_below(next_random(&state), level.n_sources);
  match->dx = source[0] - x;
  match->dy = source[1] - y;
  match->cost = 1 << 22;
}

/* A block's pixels become a mean of the nine patches that cover all of it. The better a patch fits
 * and the nearer it is to the rim, the more it counts. */
INLINE void vote_block(GLOBAL unsigned char *memory, Round round, int index, int row) {
  const Level level = round.level;
  const int column = level.left + index;
  GLOBAL const Match *own = match_at(memory, level, column, row);
  if (!own || own->depth == 0)
    return;
  int cheapest = own->cost, shallowest = own->depth;
  for (int i = 0; i < 9; i++) {
    GLOBAL const Match *voter = match_at(memory, level, column + i % 3 - 1, row + i / 3 - 1);
    cheapest = voter ? least_of(cheapest, voter->cost) : cheapest;
    shallowest = voter ? least_of(shallowest, voter->depth) : shallowest;
  }
  const int wide = 2 * column + 1 < level.width, high = 2 * row + 1 < level.height;
  const size_t first = (size_t)2 * row * level.width + (size_t)2 * column;
  GLOBAL unsigned char *features = LEVEL_PART(unsigned char, memory, level.features) + 4 * first;
  int sums[16] = {0}, total = 0;
  for (int i = 0; i < 9; i++) {
    GLOBAL const Match *voter = match_at(memory, level, column + i % 3 - 1, row + i / 3 - 1);
    if (!voter)
      continue;
    const int fit = 32 * (cheapest + LEAST_COST) / (voter->cost + LEAST_COST);
    const int weight = 1 + fit * fit * weight_at(voter->depth, shallowest, round.falloff);
    GLOBAL const unsigned char *from =
        features + 4 * ((ptrdiff_t)voter->dy * level.width + voter->dx);
    unsigned char values[16];
    for (size_t pixel = 0; pixel < 4; pixel++)
      for (size_t c = 0; c < 4; c++)
        values[4 * pixel + c] = from[4 * (pixel / 2 * high * level.width + pixel % 2 * wide) + c];
    for (int k = 0; k < 16; k++)
      sums[k] += weight * values[k];
    total += weight;
  }
  for (size_t pixel = 0; pixel < 4; pixel++) {
    const size_t at = pixel / 2 * high * level.width + pixel % 2 * wide;
    const int depth = LEVEL_PART(unsigned char, memory, level.depths)[first + at];
    for (size_t c = 0; depth > 0 && depth != IGNORED && c < 4; c++)
      features[4 * at + c] =
          (unsigned char)((unsigned)(sums[4 * pixel + c] + total / 2) / (unsigned)total);
  }
}

#ifdef __OPENCL_VERSION__
#include "kernels/pixel/surface.cl"

#define BLOCK_KERNEL(name, function)                                                               \
  __kernel void name(RECT, __global uchar *memory, const Round round) {                            \
    const int2 at = item_corner(rect, 1);                                                          \
    if (inside(rect, at))                                                                          \
      function(memory, round, at.x, round.level.top + at.y);                                       \
  }

BLOCK_KERNEL(heal_inherit, inherit_block)
BLOCK_KERNEL(heal_search, search_block)
BLOCK_KERNEL(heal_vote, vote_block)
#endif
