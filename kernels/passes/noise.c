/* Noise is what the flattest blocks of a picture hold. A block is chosen by its neighbours, so that
 * its own noise has no say, and texture is told from noise by its steeper spectrum. */
#include "kernels/passes/noise.h"

#include "kernels/passes/reduction.h"
#include "kernels/pixel/blocks.h"

enum { MOST_SAMPLES = 30000, LEAST_SAMPLES = 32, LEAST_CHOSEN = 16 };

#define CHOSEN_SHARE 0.1
#define MOST_CLIPPED 0.15f /* of a block's samples; more hide some of the noise */
#define NEAR_CLIPPING 1e-4f
#define LEAST_ENERGY 1e-10f /* below it a block is painted, and says nothing */
/* The greatest ratio between the variances of two neighbouring brightnesses. */
#define MOST_GAIN_STEP 1.7f
/* A brightness whose spectrum is this much steeper than the flattest one is taken for texture. */
#define MOST_EXTRA_TILT 1.4f
/* The lowest band's variance over the next one's: at most in a camera's noise, and at least in
 * texture. */
#define NOISE_TILT 1.4f
#define TEXTURE_TILT 2.4f

/* The least variance of a camera's noise in luma, over that in colour, in the second band. */
#define LUMA_PER_COLOR 8.0f
/* Blotchy noise is treated as this much stronger than it measures. Its peaks are higher than a
 * normal distribution's, and the blocks of a group share it where they overlap. JPEG leaves
 * luma's higher bands as rare peaks, which a median misses all the more. */
#define BLOTCHY_COLOR_WEIGHT 2.5f
static const float blotchy_luma_weights[BANDS] = {1.9f, 3, 4.8f, 7.7f, 12.3f};
/* Even noise in colour, over all that luma has in the fourth band. No camera leaves this much. */
#define UNDEVELOPED_EVENNESS 0.4f

static const int frequencies_in[BANDS] = {5, 9, 13, 21, 15};

typedef struct {
  float is_usable, brightness;
  float energies[3][BANDS]; /* the mean squares of its frequencies */
} Sample;

typedef struct {
  int colors;
  int apart; /* the samples from one to the nearest that shares no pixel with it */
} Sampling;

static void add_energies(Row *block, float *energies) {
  transform_block(block);
  block[0][0] = 0;
  for (int v = 0; v < SIDE; v++)
    for (int u = 0; u < SIDE; u++)
      energies[band_of(u + v)] += block[v][u] * block[v][u] / (float)frequencies_in[band_of(u + v)];
}

static void measure(ClfxCell cell, const void *data, float *floats) {
  const int colors = ((const Sampling *)data)->colors;
  Sample *sample = memset(floats, 0, sizeof *sample);
  if (cell.width < SIDE || cell.height < SIDE)
    return;
  Row blocks[3][SIDE];
  float clipped = 0, least_alpha = 1, total = 0;
  for (int y = 0; y < SIDE; y++)
    for (int x = 0; x < SIDE; x += LANES) {
      const Rgba pixel = clfx_lines_pixel(&cell.rows[y], 0, cell.x + x);
      const Rgba turned = colors == 3 ? to_opponent(pixel) : pixel;
      const Real from[] = {pixel.r, pixel.g, pixel.b}, to[] = {turned.r, turned.g, turned.b};
      for (int lane = 0; lane < MIN(LANES, SIDE); lane++) {
        least_alpha = MIN(least_alpha, pixel.a[lane]);
        for (int c = 0; c < colors; c++) {
          blocks[c][y][x + lane] = to[c][lane];
          sample->brightness += from[c][lane] / (float)(SIDE * SIDE * colors);
          clipped += fabsf(fabsf(from[c][lane] - 0.5f) - 0.5f) < NEAR_CLIPPING ? 1 : 0;
        }
      }
    }
  for (int c = 0; c < colors; c++) {
    add_energies(blocks[c], sample->energies[c]);
    for (int band = 0; band < BANDS; band++)
      total += sample->energies[c][band];
  }
  sample->is_usable = clipped < MOST_CLIPPED * (float)(SIDE * SIDE * colors) && least_alpha > 0 &&
                              total > LEAST_ENERGY && total < 1e20f
                          ? 1
                          : 0;
}

typedef struct {
  const Sample *sample;
  float key; /* what it is being sorted by */
  float roughness;
  int bin;
} Candidate;

static gboolean comes_before(const Candidate *a, const Candidate *b) {
  return a->key < b->key || (a->key == b->key && a->sample < b->sample);
}

/* Hoare's selection: moves the `rank` least keys before `all[rank]`, and returns its key. */
static float select_rank(Candidate *all, int count, int rank) {
  for (int low = 0, high = count - 1; low < high;) {
    const Candidate pivot = all[rank];
    int i = low, j = high;
    while (i <= j) {
      while (comes_before(&all[i], &pivot))
        i++;
      while (comes_before(&pivot, &all[j]))
        j--;
      if (i <= j) {
        const Candidate moved = all[i];
        all[i++] = all[j];
        all[j--] = moved;
      }
    }
    low = j < rank ? i : low;
    high = rank < i ? j : high;
  }
  return all[rank].key;
}

/* Moves the flattest to the front, and returns how many they are. */
static int choose_flattest(Candidate *all, int count, const float *gains) {
  const int chosen = MIN(MAX((int)(CHOSEN_SHARE * count), LEAST_CHOSEN), count);
  for (int i = 0; i < count; i++)
    all[i].key = all[i].roughness / sqrtf(gains[all[i].bin]);
  select_rank(all, count, chosen - 1);
  return chosen;
}

/* The median of a band's energy, scaled to be the mean of a χ² distribution. */
static float typical(Candidate *chosen, int count, int channel, int band, const float *gains) {
  for (int i = 0; i < count; i++)
    chosen[i].key = chosen[i].sample->energies[channel][band] / gains[chosen[i].bin];
  return select_rank(chosen, count, count / 2) /
         powf(1 - 2.0f / (9.0f * (float)frequencies_in[band]), 3);
}

static int list_candidates(const Sample *samples, int columns, int rows, int apart,
                           Candidate *all) {
  static const int around[][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
  int count = 0;
  for (int y = 0; y < rows; y++)
    for (int x = 0; x < columns; x++) {
      const Sample *sample = &samples[y * columns + x];
      Candidate candidate = {
          sample, .bin = (int)within(sample->brightness * BRIGHTNESSES, 0, BRIGHTNESSES - 1)};
      for (size_t i = 0; i < G_N_ELEMENTS(around); i++) {
        const float *luma = samples[CLAMP(y + apart * around[i][1], 0, rows - 1) * columns +
                                    CLAMP(x + apart * around[i][0], 0, columns - 1)]
                                .energies[0];
        candidate.roughness += sqrtf(within(luma[0] + luma[1], 0, 1e20f));
      }
      if (sample->is_usable > 0)
        all[count++] = candidate;
    }
  return count;
}

/* Each brightness's energy, and the tilt of its spectrum. Both are 0 where it has too few samples.
 */
static void measure_brightnesses(const Candidate *all, int count, Candidate *spare, float *energies,
                                 float *tilts) {
  const Noise even = clfx_even_noise(0);
  for (int bin = 0; bin < BRIGHTNESSES; bin++) {
    int own = 0;
    for (int i = 0; i < count; i++)
      if (all[i].bin == bin)
        spare[own++] = all[i];
    energies[bin] = tilts[bin] = 0;
    if (own < MAX(4 * LEAST_SAMPLES, count / 100))
      continue;
    const int chosen = choose_flattest(spare, own, even.gains);
    for (int band = 2; band < BANDS; band++)
      energies[bin] += typical(spare, chosen, 0, band, even.gains) + LEAST_ENERGY;
    tilts[bin] = (typical(spare, chosen, 0, 0, even.gains) +
                  typical(spare, chosen, 0, 1, even.gains) + LEAST_ENERGY) /
                 energies[bin];
  }
}

/* Noise has one spectrum at every brightness. Where the flattest blocks have a steeper one, they
 * hold texture, and that brightness takes after its neighbours. */
static void find_gains(const float *energies, const float *tilts, float *gains) {
  float least_tilt = INFINITY, filled[BRIGHTNESSES];
  for (int bin = 0; bin < BRIGHTNESSES; bin++)
    least_tilt = tilts[bin] > 0 ? MIN(least_tilt, tilts[bin]) : least_tilt;
  for (int bin = 0; bin < BRIGHTNESSES; bin++) {
    float sum = 0, weights = 0;
    for (int other = 0; other < BRIGHTNESSES; other++) {
      const float trust =
          tilts[other] > 0
              ? within((MOST_EXTRA_TILT - tilts[other] / least_tilt) / (MOST_EXTRA_TILT - 1), 0, 1)
              : 0;
      const float weight = trust * powf(0.1f, (float)abs(other - bin));
      sum += weight * energies[other];
      weights += weight;
    }
    filled[bin] = weights > 0 ? sum / weights : 1;
  }
  for (int bin = 0; bin < BRIGHTNESSES; bin++) {
    gains[bin] = INFINITY;
    for (int other = 0; other < BRIGHTNESSES; other++)
      gains[bin] = fminf(gains[bin], filled[other] * powf(MOST_GAIN_STEP, (float)abs(other - bin)));
  }
}

/* A channel's flattest blocks hold three things: even noise, blotchy noise, and the picture. */
typedef struct {
  float even;
  float rest[BANDS];
  float blotchy_share; /* of the rest */
} Spectrum;

/* What the two highest bands share is even noise. A camera's noise has little of it, after
 * demosaicing and JPEG, and levels off at low frequencies, where texture goes on rising. */
static Spectrum split_spectrum(const float *bands, gboolean is_luma) {
  const float highest = bands[BANDS - 1];
  Spectrum split = {.even = within(highest - 0.5f * (bands[BANDS - 2] - highest), 0, highest)};
  for (int band = 0; band < BANDS; band++)
    split.rest[band] = MAX(bands[band] - split.even, 0);
  const float evenness = split.even / (split.even + split.rest[2] + LEAST_ENERGY);
  split.blotchy_share = 1 - evenness * evenness;
  if (is_luma) {
    const float tilt = split.rest[0] / (split.rest[1] + LEAST_ENERGY);
    split.blotchy_share *= within((TEXTURE_TILT - tilt) / (TEXTURE_TILT - NOISE_TILT), 0, 1);
    split.rest[0] = MIN(split.rest[0], NOISE_TILT * split.rest[1]);
  }
  return split;
}

/* Where texture covers a whole picture, the colour channels still tell of the noise in luma. */
static void infer_luma_noise(Spectrum *channels) {
  const float color = MIN(channels[1].blotchy_share * channels[1].rest[1],
                          channels[2].blotchy_share * channels[2].rest[1]);
  const float share = within(LUMA_PER_COLOR * color / (channels[0].rest[1] + LEAST_ENERGY), 0, 1);
  channels[0].blotchy_share = MAX(channels[0].blotchy_share, share);
}

/* Demosaicing and JPEG take the finest noise out of colour first. Where it is still there, the
 * noise is even, and the rest of luma is texture. */
static void discount_texture(Spectrum *channels) {
  const float color = MIN(channels[1].even, channels[2].even);
  const float luma = channels[0].even + channels[0].rest[BANDS - 2] + LEAST_ENERGY;
  channels[0].blotchy_share *= within(1 - color / luma / UNDEVELOPED_EVENNESS, 0, 1);
}

static void describe_noise(Noise *noise, const Spectrum *channels, int colors) {
  float sum = 0;
  for (int channel = 0; channel < colors; channel++)
    for (int band = 0; band < BANDS; band++) {
      const float blotchy = channels[channel].blotchy_share * channels[channel].rest[band];
      const float weight = channel == 0 ? blotchy_luma_weights[band] : BLOTCHY_COLOR_WEIGHT;
      noise->variances[channel][band] = channels[channel].even + weight * blotchy;
      sum += (channels[channel].even + blotchy) * (float)frequencies_in[band];
    }
  noise->level = sqrtf(sum / (float)((SIDE * SIDE - 1) * colors));
}

static void conclude(ClfxTile *tile, const float *cells, int columns, int rows, const void *data,
                     float *figures) {
  const Sampling *sampling = data;
  Noise *noise = (Noise *)figures;
  *noise = clfx_even_noise(0);
  Candidate *all = CLFX_TAKE(tile->scratch, Candidate, 2 * columns * rows);
  const int count = list_candidates((const Sample *)cells, columns, rows, sampling->apart, all);
  if (count < LEAST_SAMPLES)
    return;
  float energies[BRIGHTNESSES], tilts[BRIGHTNESSES], gains[BRIGHTNESSES], mean_gain = 0;
  measure_brightnesses(all, count, all + count, energies, tilts);
  find_gains(energies, tilts, gains);
  for (int i = 0; i < count; i++)
    mean_gain += gains[all[i].bin] / (float)count;
  for (int bin = 0; bin < BRIGHTNESSES; bin++)
    noise->gains[bin] = gains[bin] / mean_gain;
  const int chosen = choose_flattest(all, count, noise->gains);
  Spectrum channels[3];
  for (int channel = 0; channel < sampling->colors; channel++) {
    float bands[BANDS];
    for (int band = 0; band < BANDS; band++)
      bands[band] = typical(all, chosen, channel, band, noise->gains);
    channels[channel] = split_spectrum(bands, channel == 0);
  }
  if (sampling->colors == 3) {
    infer_luma_noise(channels);
    discount_texture(channels);
  }
  describe_noise(noise, channels, sampling->colors);
}

const ClfxNode *clfx_plan_noise(ClfxGraph *graph, const ClfxNode *input) {
  /* An odd step meets a JPEG's grid at every offset. */
  const int step = MAX((int)sqrt((double)input->width * input->height / MOST_SAMPLES), 3) | 1;
  const Sampling sampling = {input->format.colors, clfx_divide_up(SIDE, step)};
  return clfx_plan_reduction(graph, (ClfxInput){.node = input, .light = CLFX_LIGHT_PERCEPTUAL},
                             (ClfxReduction){.area = clfx_node_bounds(input),
                                             .cell_width = SIDE,
                                             .cell_height = SIDE,
                                             .step_x = step,
                                             .step_y = step,
                                             .cell_floats = sizeof(Sample) / sizeof(float),
                                             .figures = sizeof(Noise) / sizeof(float),
                                             .measure = measure,
                                             .conclude = conclude,
                                             .data = CLFX_GRAPH_COPY(graph, sampling),
                                             .cost = 1000,
                                             .key = 1});
}

Noise clfx_even_noise(double level) {
  Noise noise = {.level = (float)level};
  for (int bin = 0; bin < BRIGHTNESSES; bin++)
    noise.gains[bin] = 1;
  for (int i = 0; i < 3 * BANDS; i++)
    noise.variances[i / BANDS][i % BANDS] = (float)(level * level);
  return noise;
}
