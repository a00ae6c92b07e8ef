/* Makes the pyramid of a hole's surroundings. No pixel of any hole goes into it. */
#include "kernels/passes/heal/heal.h"

#include "plugin/base/bands.h"
#include "plugin/base/system/memory.h"

/* The coarsest level is the first at which a patch spans the hole, if it still has this many
 * sources. */
enum { COARSEST_RADIUS = 3, LEAST_SOURCES = 40, MOST_SOURCES = 4096 };
/* A flat picture is stretched by up to this much, so that bytes still tell its tones apart. */
#define MOST_STRETCH 4
/* Halving averages a texture away, and its strength stands in for it (Newson et al. 2017). */
#define TEXTURE_GAIN 3

typedef struct {
  Pyramid *pyramid;
  const Holes *holes;
  guint8 *blocked; /* for each pixel of the level */
  float *ranges;   /* for each row of the window, the least and the greatest tone */
  float low, gain;
  int level;
} Building;

static guint8 *row_of(const Pyramid *pyramid, const Level *level, int place, int y,
                      int pixel_bytes) {
  return LEVEL_PART(guint8, pyramid->memory, place) + (size_t)y * level->width * pixel_bytes;
}

static float tone_of(float value) {
  return value > 1 ? 3 - 4 / (value + 1) : value < -1 ? -1 : value;
}

static void read_band(ClfxRect band, const void *data) {
  const Building *building = data;
  const Pyramid *pyramid = building->pyramid;
  const Holes *holes = building->holes;
  const Healing *by = holes->by;
  const ClfxRect window = pyramid->window;
  for (int y = band.y; y < band.y + band.height; y++) {
    const size_t first = (size_t)y * window.width;
    Quad *pixels = pyramid->pixels + first;
    guint8 *depths = row_of(pyramid, pyramid->levels, pyramid->levels->depths, y, 1),
           *blocked = building->blocked + first;
    memset(depths, 0, (size_t)window.width);
    memset(blocked, 1, (size_t)window.width);
    const ClfxRect part =
        clfx_rect_intersect((ClfxRect){window.x, window.y + y, window.width, 1}, by->changes);
    if (!clfx_rect_is_empty(part))
      memcpy(depths + (part.x - window.x),
             holes->is_hole + (size_t)(part.y - by->changes.y) * by->changes.width +
                 (part.x - by->changes.x),
             (size_t)part.width);
    for (int x = 0; x < window.width; x += ROW_PIECE) {
      const int count = MIN(ROW_PIECE, window.width - x);
      clfx_heal_read_pixels(holes->tile, window.x + x, window.y + y, count, pixels + x);
      if (by->source.input >= 0)
        clfx_heal_read_mask(holes->tile, by->source, window.x + x, window.y + y, count,
                            blocked + x);
    }
    Quad low = {FLT_MAX, FLT_MAX, FLT_MAX, FLT_MAX}, high = -low;
    for (int x = 0; x < window.width; x++) {
      blocked[x] = depths[x] | !blocked[x];
      if (depths[x]) {
        pixels[x] = (Quad){0};
        depths[x] = IGNORED;
        continue;
      }
      for (int channel = 0; channel < 4; channel++) {
        low[channel] = MIN(low[channel], pixels[x][channel]);
        high[channel] = MAX(high[channel], pixels[x][channel]);
      }
    }
    building->ranges[(size_t)2 * y] = MIN(MIN(low[0], low[1]), low[2]);
    building->ranges[(size_t)2 * y + 1] = MAX(MAX(high[0], high[1]), high[2]);
  }
}

static void quantize_band(ClfxRect band, const void *data) {
  const Building *building = data;
  const Pyramid *pyramid = building->pyramid;
  const float *values = (const float *)(pyramid->pixels + (size_t)band.y * band.width);
  guint8 *features = row_of(pyramid, pyramid->levels, pyramid->levels->features, band.y, 4);
  const float low = building->low, gain = building->gain;
  for (size_t i = 0; i < 4 * clfx_rect_area(band); i++) {
    const float level = (tone_of(values[i]) - low) * gain;
    /* Not a half, which levels of 8 bits would hit exactly and then round by chance. */
    features[i] = (guint8)(int)(CLAMP(level, 0.0f, 255.0f) + 0.437f);
  }
}

/* The steepness to the right and downwards, or where that pixel is not known the other way. */
static void texture_band(ClfxRect band, const void *data) {
  const Pyramid *pyramid = ((const Building *)data)->pyramid;
  const Level *level = pyramid->levels;
  const ptrdiff_t width = level->width;
  for (int y = band.y; y < band.y + band.height; y++) {
    guint8 *pixel = row_of(pyramid, level, level->features, y, 4);
    const guint8 *depth = row_of(pyramid, level, level->depths, y, 1);
    for (int x = 0; x < width; x++, pixel += 4, depth++) {
      const ptrdiff_t beside = x + 1 < width && !depth[1] ? 1 : x && !depth[-1] ? -1 : 0;
      const ptrdiff_t below = y + 1 < level->height && !depth[width] ? width
                              : y && !depth[-width]                  ? -width
                                                                     : 0;
      const int steepness =
          ABS(pixel[4 * beside + 1] - pixel[1]) + ABS(pixel[4 * below + 1] - pixel[1]);
      pixel[3] = (guint8)MIN(TEXTURE_GAIN * steepness, 255);
    }
  }
}

/* A coarse pixel is known only if all four of its own are. */
static void halve_band(ClfxRect band, const void *data) {
  const Building *building = data;
  const Pyramid *pyramid = building->pyramid;
  const Level *coarse = &pyramid->levels[building->level], *fine = coarse - 1;
  for (int y = band.y; y < band.y + band.height; y++) {
    const int next = MIN(2 * y + 1, fine->height - 1);
    const guint8 *upper = row_of(pyramid, fine, fine->features, 2 * y, 4),
                 *lower = row_of(pyramid, fine, fine->features, next, 4);
    const guint8 *depths[] = {row_of(pyramid, fine, fine->depths, 2 * y, 1),
                              row_of(pyramid, fine, fine->depths, next, 1)};
    const guint8 *blocked[] = {building->blocked + (size_t)2 * y * fine->width,
                               building->blocked + (size_t)next * fine->width};
    guint8 *features = row_of(pyramid, coarse, coarse->features, y, 4),
           *own_depths = row_of(pyramid, coarse, coarse->depths, y, 1),
           *own_blocked =
               building->blocked + (size_t)fine->width * fine->height + (size_t)y * coarse->width;
    for (size_t x = 0; x < (size_t)band.width; x++) {
      const size_t left = 2 * x, right = MIN(left + 1, (size_t)fine->width - 1);
      for (size_t c = 0; c < 4; c++)
        features[4 * x + c] = (guint8)((upper[4 * left + c] + upper[4 * right + c] +
                                        lower[4 * left + c] + lower[4 * right + c] + 2) /
                                       4);
      own_depths[x] =
          depths[0][left] | depths[0][right] | depths[1][left] | depths[1][right] ? IGNORED : 0;
      own_blocked[x] = blocked[0][left] | blocked[0][right] | blocked[1][left] | blocked[1][right];
    }
  }
}

static void usable_band(ClfxRect band, const void *data) {
  const Building *building = data;
  const Level *level = &building->pyramid->levels[building->level];
  const size_t width = (size_t)level->width;
  for (int y = band.y; y < band.y + band.height; y++) {
    guint8 *restrict usable = row_of(building->pyramid, level, level->usable, y, 1);
    memset(usable, y + PATCH > level->height, width);
    for (int row = y; y + PATCH <= level->height && row < y + PATCH; row++) {
      const guint8 *restrict blocked = building->blocked + row * width;
      for (size_t x = 0; x < width; x++)
        usable[x] |= blocked[x];
    }
    for (size_t x = 0; x + PATCH <= width; x++) {
      guint64 across;
      memcpy(&across, usable + x, sizeof across);
      usable[x] = !across;
    }
    memset(usable + width - (PATCH - 1), 0, PATCH - 1);
  }
}

/* Evenly spread among the usable patches. Returns how many there are in all. */
static size_t list_sources(const Pyramid *pyramid, Level *level) {
  const guint8 *usable = row_of(pyramid, level, level->usable, 0, 1);
  const size_t area = (size_t)level->width * level->height;
  size_t count = 0;
  for (size_t i = 0; i < area; i++)
    count += usable[i];
  int *sources = LEVEL_PART(int, pyramid->memory, level->sources);
  const size_t step = count / MOST_SOURCES + 1;
  for (size_t i = 0; i < area && level->n_sources < MOST_SOURCES; i += step) {
    const guint8 *next = memchr(usable + i, 1, area - i);
    if (!next)
      break;
    i = (size_t)(next - usable);
    *sources++ = (int)(i % level->width);
    *sources++ = (int)(i / level->width);
    level->n_sources++;
  }
  return count;
}

static ClfxRect filled_part(const Level *level) {
  return clfx_rect_intersect((ClfxRect){2 * level->left + 2, 2 * level->top + 2,
                                        2 * level->columns - 4, 2 * level->rows - 4},
                             (ClfxRect){0, 0, level->width, level->height});
}

static int least_around(const guint8 *depth, const Level *level, int x, int y, int way) {
  const ptrdiff_t row = (ptrdiff_t)way * level->width;
  const gboolean has_row = y - way >= 0 && y - way < level->height;
  int least = x - way >= 0 && x - way < level->width ? depth[-way] : IGNORED;
  for (int dx = x > 0 ? -1 : 0; has_row && dx <= (x + 1 < level->width); dx++)
    least = MIN(least, depth[dx - row]);
  return least;
}

/* In two sweeps. Returns the greatest. */
static int measure_depths(const Pyramid *pyramid, const Level *level) {
  const ClfxRect part = filled_part(level);
  int greatest = 0;
  for (int way = 1; way >= -1; way -= 2)
    for (int row = 0; row < part.height; row++) {
      const int y = way > 0 ? part.y + row : part.y + part.height - 1 - row;
      guint8 *depths = row_of(pyramid, level, level->depths, y, 1);
      for (int column = 0; column < part.width; column++) {
        const int x = way > 0 ? part.x + column : part.x + part.width - 1 - column;
        if (!depths[x])
          continue;
        const int nearer = least_around(depths + x, level, x, y, way);
        depths[x] = (guint8)MIN(MIN(nearer + 1, depths[x]), IGNORED - 1);
        greatest = way > 0 ? 0 : MAX(greatest, depths[x]);
      }
    }
  return greatest;
}

/* The greatest among the square's pixels that are being filled, or 0. */
static inline int depth_of_square(const Pyramid *pyramid, const Level *level, int left, int top,
                                  int side) {
  const int first = MAX(left, 0), end = MIN(left + side, level->width);
  guint8 greatest = 0;
  for (int y = MAX(top, 0); y < MIN(top + side, level->height); y++) {
    const guint8 *depths = row_of(pyramid, level, level->depths, y, 1);
    for (int x = first; x < end; x++)
      greatest = MAX(greatest, depths[x] == IGNORED ? 0 : depths[x]);
  }
  return greatest;
}

/* A block needs a patch if it or a neighbour is being filled. */
static void matches_band(ClfxRect band, const void *data) {
  const Building *building = data;
  const Pyramid *pyramid = building->pyramid;
  const Level *level = &pyramid->levels[building->level];
  Match *match = LEVEL_PART(Match, pyramid->memory, level->matches) +
                 (size_t)(band.y - level->top) * band.width;
  for (int row = band.y; row < band.y + band.height; row++)
    for (int column = band.x; column < band.x + band.width; column++) {
      const int depth = depth_of_square(pyramid, level, 2 * column, 2 * row, 2);
      gboolean is_needed =
          depth > 0 || depth_of_square(pyramid, level, 2 * column - 2, 2 * row - 2, 6) > 0;
      is_needed &= column >= 0 && row >= 0 && 2 * column < level->width && 2 * row < level->height;
      *match++ = (Match){.depth = is_needed ? depth : IGNORED};
    }
}

/* Gives each pixel of the hole the mean of its neighbours that are nearer to the rim. */
static void peel(const Pyramid *pyramid, const Level *level, int radius) {
  const ClfxRect part = filled_part(level), all = {0, 0, level->width, level->height};
  for (int depth = 1; depth <= radius; depth++)
    for (int y = part.y; y < part.y + part.height; y++)
      for (int x = part.x; x < part.x + part.width; x++) {
        if (row_of(pyramid, level, level->depths, y, 1)[x] != depth)
          continue;
        const ClfxRect around = clfx_rect_intersect((ClfxRect){x - 1, y - 1, 3, 3}, all);
        int sums[4] = {0}, count = 0;
        for (int j = around.y; j < around.y + around.height; j++)
          for (int i = around.x; i < around.x + around.width; i++) {
            const gboolean is_nearer = row_of(pyramid, level, level->depths, j, 1)[i] < depth;
            count += is_nearer;
            for (int c = 0; is_nearer && c < 4; c++)
              sums[c] += row_of(pyramid, level, level->features, j, 4)[4 * i + c];
          }
        for (int c = 0; c < 4; c++)
          row_of(pyramid, level, level->features, y, 4)[4 * x + c] =
              (guint8)(sums[c] / MAX(count, 1));
      }
}

static int take(size_t *bytes, size_t more) {
  const size_t place = *bytes / 16;
  *bytes += (more + 15) / 16 * 16;
  return (int)place;
}

/* `filled` is the part of the window whose holes are filled. Returns how many levels there can be.
 */
static int lay_out(Pyramid *pyramid, ClfxRect filled) {
  int count = 0;
  for (int width = pyramid->window.width, height = pyramid->window.height;
       count < MOST_LEVELS && MIN(width, height) >= PATCH;
       width = clfx_divide_up(width, 2), height = clfx_divide_up(height, 2), count++) {
    const size_t area = (size_t)width * height;
    Level *level = &pyramid->levels[count];
    *level = (Level){.width = width,
                     .height = height,
                     .left = (filled.x >> (count + 1)) - 1,
                     .top = (filled.y >> (count + 1)) - 1};
    level->columns = ((filled.x + filled.width - 1) >> (count + 1)) + 2 - level->left;
    level->rows = ((filled.y + filled.height - 1) >> (count + 1)) + 2 - level->top;
    level->features = take(&pyramid->bytes, 4 * area);
    level->depths = take(&pyramid->bytes, area);
    level->usable = take(&pyramid->bytes, area);
    level->sources = take(&pyramid->bytes, 2 * sizeof(int) * MIN(area, MOST_SOURCES));
    level->matches = take(&pyramid->bytes, sizeof(Match) * level->columns * level->rows);
  }
  return count;
}

static void build_finest(Building *building, int threads) {
  const ClfxRect window = building->pyramid->window, all = {0, 0, window.width, window.height};
  const size_t area = clfx_rect_area(all);
  clfx_share_rows(all, 4 * area, threads, read_band, building);
  clfx_strokes_paint(building->holes->by, building->holes->by->avoided, 0, building->blocked,
                     window);
  float low = FLT_MAX, high = -FLT_MAX;
  for (size_t y = 0; y < (size_t)window.height; y++) {
    low = MIN(low, building->ranges[2 * y]);
    high = MAX(high, building->ranges[2 * y + 1]);
  }
  building->low = tone_of(low);
  building->gain = 255 / MAX(tone_of(high) - building->low, 1.0f / MOST_STRETCH);
  clfx_share_rows(all, area, threads, quantize_band, building);
  clfx_share_rows(all, 2 * area, threads, texture_band, building);
}

static void build_levels(Building *building, int most, int threads) {
  Pyramid *pyramid = building->pyramid;
  build_finest(building, threads);
  for (int index = 0; index < most; index++) {
    Level *level = &pyramid->levels[building->level = index];
    const ClfxRect all = {0, 0, level->width, level->height},
                   blocks = {level->left, level->top, level->columns, level->rows};
    if (index > 0) {
      clfx_share_rows(all, 4 * clfx_rect_area(all), threads, halve_band, building);
      building->blocked += (size_t)level[-1].width * level[-1].height;
    }
    clfx_share_rows(all, clfx_rect_area(all), threads, usable_band, building);
    if (list_sources(pyramid, level) < (index ? LEAST_SOURCES : 1))
      return;
    pyramid->radii[pyramid->n_levels++] = measure_depths(pyramid, level);
    clfx_share_rows(blocks, 16 * clfx_rect_area(blocks), threads, matches_band, building);
    if (pyramid->radii[index] <= COARSEST_RADIUS)
      return;
  }
}

gboolean clfx_pyramid_build(Pyramid *pyramid, const Holes *holes, const Hole *hole, ClfxRect window,
                            int threads) {
  *pyramid = (Pyramid){.window = window};
  /* A piece of a longer hole is filled with some of its neighbours, so that the pieces agree. */
  ClfxRect filled =
      clfx_rect_intersect(clfx_rect_grow(hole->rect, hole->radius, hole->radius), window);
  filled.x -= window.x;
  filled.y -= window.y;
  const int most = lay_out(pyramid, filled);
  if (most == 0)
    return TRUE;
  const size_t area = clfx_rect_area(window);
  pyramid->pixels = clfx_memory_allocate(area * sizeof(Quad));
  pyramid->memory = clfx_memory_allocate(pyramid->bytes);
  g_autofree guint8 *blocked = g_try_malloc(2 * area);
  g_autofree float *ranges = g_try_new(float, (size_t)2 * window.height);
  if (!pyramid->pixels || !pyramid->memory || !blocked || !ranges)
    return FALSE;
  build_levels(
      &(Building){.pyramid = pyramid, .holes = holes, .blocked = blocked, .ranges = ranges}, most,
      threads);
  if (pyramid->n_levels > 0)
    peel(pyramid, &pyramid->levels[pyramid->n_levels - 1], pyramid->radii[pyramid->n_levels - 1]);
  return TRUE;
}

void clfx_pyramid_clear(Pyramid *pyramid) {
  g_clear_pointer(&pyramid->pixels, clfx_memory_free);
  g_clear_pointer(&pyramid->memory, clfx_memory_free);
}
