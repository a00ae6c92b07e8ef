#include "ui/render/resample.h"

#include <math.h>
#include <string.h>

typedef struct {
  const ClfxTones *tones;
  const ClfxPixels *from;
  double scale;
  ClfxPixels *to;
  gboolean to_rgba;
} Resampling;

/* The source pixels under one result pixel along one axis, counted from the source's edge. */
typedef struct {
  int first, last;
  float first_weight, inner_weight, last_weight;
} Span;

static Span span_under(int position, double scale, int origin, int length) {
  const double start = CLAMP(position / scale - origin, 0, length - 2e-3);
  const double end = CLAMP((position + 1) / scale - origin, start + 1e-3, length);
  Span span = {.first = (int)start, .last = (int)ceil(end) - 1};
  span.inner_weight = (float)(1 / (end - start));
  span.first_weight = (float)(MIN(span.first + 1, end) - start) * span.inner_weight;
  span.last_weight = (float)(end - span.last) * span.inner_weight;
  return span;
}

static float span_weight(Span span, int index) {
  if (index == span.first)
    return span.first_weight;
  return index == span.last ? span.last_weight : span.inner_weight;
}

/* Every pixel is summed as four floats, for speed: `sums` and `means` have spare floats at their
 * ends. */
static void sum_columns(const float *restrict sums, const Span *spans, int count, size_t channels,
                        float *restrict means) {
  for (int x = 0; x < count; x++) {
    float mean[4] = {0};
    for (int i = spans[x].first; i <= spans[x].last; i++) {
      const float weight = span_weight(spans[x], i);
      const float *pixel = sums + (size_t)(i - spans[0].first) * channels;
      for (size_t c = 0; c < 4; c++)
        mean[c] += weight * pixel[c];
    }
    memcpy(means + (size_t)x * channels, mean, sizeof mean);
  }
}

static void average_band(ClfxRect band, const void *data) {
  const Resampling *job = data;
  const ClfxPixels *from = job->from;
  const size_t channels = (size_t)clfx_format_channels(from->format);
  g_autofree Span *spans = g_new0(Span, band.width);
  for (int x = 0; x < band.width; x++)
    spans[x] = span_under(band.x + x, job->scale, from->rect.x, from->rect.width);
  const int width = spans[band.width - 1].last + 1 - spans[0].first;
  const size_t samples = (size_t)width * channels + 4;
  g_autofree float *sums = g_new(float, samples);
  g_autofree float *scratch = g_new(float, samples);
  g_autofree float *means = g_new(float, (size_t)band.width * 4);
  g_autofree guint8 *bytes = g_new(guint8, (size_t)band.width * 4);
  ClfxFormat shown = from->format;
  shown.type = CLFX_U8;
  shown.light = shown.light == CLFX_LIGHT_NONE ? CLFX_LIGHT_NONE : CLFX_LIGHT_PERCEPTUAL;

  for (int y = band.y; y < band.y + band.height; y++) {
    const Span rows = span_under(y, job->scale, from->rect.y, from->rect.height);
    memset(sums, 0, samples * sizeof *sums);
    for (int i = rows.first; i <= rows.last; i++)
      clfx_tones_accumulate(job->tones, from->format,
                            clfx_pixels_at(from, from->rect.x + spans[0].first, from->rect.y + i),
                            width, span_weight(rows, i), scratch, sums);
    sum_columns(sums, spans, band.width, channels, means);
    guint8 *row = clfx_pixels_at(job->to, band.x, y);
    if (job->to_rgba) {
      clfx_tones_store(job->tones, shown, means, band.width, bytes);
      clfx_tones_to_rgba(job->tones, shown, bytes, band.width, NULL, row);
    } else {
      clfx_tones_store(job->tones, job->to->format, means, band.width, row);
    }
  }
}

static int nearest(int position, double scale, int origin, int length) {
  const int index = (int)floor((position + 0.5) / scale);
  return CLAMP(index, origin, origin + length - 1);
}

static void repeat_band(ClfxRect band, const void *data) {
  const Resampling *job = data;
  const ClfxPixels *from = job->from;
  g_autofree int *columns = g_new0(int, band.width);
  for (int x = 0; x < band.width; x++)
    columns[x] = nearest(band.x + x, job->scale, from->rect.x, from->rect.width);
  const int left = columns[0], width = columns[band.width - 1] + 1 - left;
  const gboolean one_to_one = width == band.width;
  g_autofree float *scratch = g_new(float, (size_t)width * 4);
  g_autofree guint8 *rgba = g_new(guint8, (size_t)width * 4);

  for (int y = band.y, previous = 0; y < band.y + band.height; y++) {
    const int source_y = nearest(y, job->scale, from->rect.y, from->rect.height);
    guint8 *row = clfx_pixels_at(job->to, band.x, y);
    if (y > band.y && source_y == previous) {
      memcpy(row, clfx_pixels_at(job->to, band.x, y - 1), (size_t)band.width * 4);
      continue;
    }
    previous = source_y;
    clfx_tones_to_rgba(job->tones, from->format, clfx_pixels_at(from, left, source_y), width,
                       scratch, one_to_one ? row : rgba);
    for (int x = 0; !one_to_one && x < band.width; x++)
      memcpy(row + (size_t)x * 4, rgba + (size_t)(columns[x] - left) * 4, 4);
  }
}

void clfx_sample(const ClfxPixels *from, double scale, ClfxRect part, guint8 *to, size_t stride) {
  const size_t bytes = clfx_pixel_bytes(from->format);
  g_autofree size_t *offsets = g_new(size_t, part.width);
  for (int x = 0; x < part.width; x++)
    offsets[x] =
        (size_t)(nearest(part.x + x, scale, from->rect.x, from->rect.width) - from->rect.x) * bytes;
  for (int y = 0; y < part.height; y++) {
    const guint8 *row = clfx_pixels_at(from, from->rect.x,
                                       nearest(part.y + y, scale, from->rect.y, from->rect.height));
    for (int x = 0; x < part.width; x++)
      memcpy(to + (size_t)y * stride + (size_t)x * bytes, row + offsets[x], bytes);
  }
}

static size_t pixels_read(ClfxRect rect, double scale) {
  return (size_t)((double)clfx_rect_area(rect) / MIN(scale * scale, 1));
}

void clfx_reduce(const ClfxTones *tones, const ClfxPixels *from, double scale, ClfxRect part,
                 ClfxPixels *to) {
  clfx_for_each_band(part, pixels_read(part, scale), average_band,
                     &(Resampling){tones, from, scale, to, FALSE});
}

void clfx_present(const ClfxTones *tones, const ClfxPixels *from, double scale, gboolean hasty,
                  ClfxPixels *to) {
  const gboolean repeats = scale >= 1 && (hasty || scale == floor(scale));
  clfx_for_each_band(to->rect, pixels_read(to->rect, scale), repeats ? repeat_band : average_band,
                     &(Resampling){tones, from, scale, to, TRUE});
}
