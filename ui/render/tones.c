#include "ui/render/tones.h"

#include "kernels/api/variants.h"

#include <math.h>
#include <string.h>

static float srgb_to_linear(float value) {
  return value <= 0.04045F ? value / 12.92F : powf((value + 0.055F) / 1.055F, 2.4F);
}

static float linear_to_srgb(float value) {
  return value <= 0.0031308F ? value * 12.92F : 1.055F * powf(value, 1 / 2.4F) - 0.055F;
}

ClfxTones *clfx_tones_new(void) {
  ClfxTones *tones = g_new(ClfxTones, 1);
  for (int i = 0; i < 256; i++) {
    tones->byte_to_unit[i] = (float)i / 255;
    tones->byte_to_linear[i] = srgb_to_linear(tones->byte_to_unit[i]);
  }
  for (int i = 0; i <= CLFX_TONE_STEPS; i++) {
    const float value = (float)i / CLFX_TONE_STEPS;
    tones->to_linear[i] = srgb_to_linear(value);
    tones->to_byte[i] = (guint8)clfx_quantize(linear_to_srgb(value), 255);
  }
  return tones;
}

static float finite_or_zero(float value) {
  return isfinite(value) ? value : 0;
}

static void read_samples(ClfxSampleType type, const guint8 *samples, size_t count, float *values) {
  clfx_variant_find(NULL)->read_samples(type, samples, values, count);
}

static float look_up_linear(const ClfxTones *tones, float value) {
  return value >= 0 && value <= 1 ? tones->to_linear[clfx_quantize(value, CLFX_TONE_STEPS)]
                                  : srgb_to_linear(value);
}

static void accumulate_bytes(const ClfxTones *tones, ClfxFormat format, const guint8 *pixels,
                             size_t samples, float weight, float *restrict sums) {
  const float *table = clfx_tones_byte_table(tones, format.light);
  if (!format.alpha) {
    size_t i = 0;
    for (; i + 4 <= samples; i += 4) /* in fours, which the compiler adds as one vector */
      for (size_t k = 0; k < 4; k++)
        sums[i + k] += weight * table[pixels[i + k]];
    for (; i < samples; i++)
      sums[i] += weight * table[pixels[i]];
    return;
  }
  const size_t colors = (size_t)format.colors;
  for (size_t i = 0; i < samples; i += colors + 1) {
    const float alpha = weight * tones->byte_to_unit[pixels[i + colors]];
    for (size_t c = 0; c < colors; c++)
      sums[i + c] += alpha * table[pixels[i + c]];
    sums[i + colors] += alpha;
  }
}

void clfx_tones_accumulate(const ClfxTones *tones, ClfxFormat format, const guint8 *pixels,
                           int count, float weight, float *scratch, float *sums) {
  const size_t channels = (size_t)clfx_format_channels(format), colors = (size_t)format.colors;
  const size_t samples = channels * (size_t)count;
  if (format.type == CLFX_U8) {
    accumulate_bytes(tones, format, pixels, samples, weight, sums);
    return;
  }
  read_samples(format.type, pixels, samples, scratch);
  const gboolean curved = format.light == CLFX_LIGHT_PERCEPTUAL;
  for (size_t i = 0; i < samples; i += channels) {
    const float alpha = format.alpha ? weight * scratch[i + colors] : weight;
    for (size_t c = 0; c < colors; c++)
      sums[i + c] += alpha * (curved ? look_up_linear(tones, scratch[i + c]) : scratch[i + c]);
    if (format.alpha)
      sums[i + colors] += alpha;
  }
}

void clfx_tones_store(const ClfxTones *tones, ClfxFormat format, const float *values, int count,
                      guint8 *pixels) {
  const size_t channels = (size_t)clfx_format_channels(format), colors = (size_t)format.colors;
  for (size_t i = 0; i < channels * (size_t)count; i += channels) {
    const float alpha = format.alpha ? values[i + colors] : 1;
    const float gain = alpha > 0 ? 1 / alpha : 0;
    for (size_t c = 0; c < channels; c++) {
      const ClfxLight light = c < colors ? format.light : CLFX_LIGHT_NONE;
      float value = c < colors ? finite_or_zero(values[i + c] * gain) : alpha;
      if (format.type == CLFX_U8) {
        pixels[i + c] = clfx_tones_byte(tones, light, value);
      } else {
        value = light == CLFX_LIGHT_PERCEPTUAL ? linear_to_srgb(value) : value;
        memcpy(pixels + (i + c) * sizeof value, &value, sizeof value);
      }
    }
  }
}

static void spread_bytes(ClfxFormat format, const guint8 *pixels, size_t count, guint8 *rgba) {
  const size_t channels = (size_t)clfx_format_channels(format);
  if (channels == 4) {
    memcpy(rgba, pixels, count * 4);
    return;
  }
  size_t i = 0;
  for (; channels == 3 && i + 1 < count; i++) { /* a word at a time: it overlaps the next pixel */
    guint32 word;
    memcpy(&word, pixels + i * 3, sizeof word);
    word |= GUINT32_TO_LE(0xff000000U);
    memcpy(rgba + i * 4, &word, sizeof word);
  }
  for (; i < count; i++) {
    for (size_t c = 0; c < 3; c++)
      rgba[i * 4 + c] = pixels[i * channels + (format.colors == 3 ? c : 0)];
    rgba[i * 4 + 3] = format.alpha ? pixels[i * channels + 1] : 255;
  }
}

void clfx_tones_to_rgba(const ClfxTones *tones, ClfxFormat format, const guint8 *pixels, int count,
                        float *scratch, guint8 *rgba) {
  const gboolean linear = format.light == CLFX_LIGHT_LINEAR;
  if (format.type != CLFX_U8 || linear) {
    const size_t channels = (size_t)clfx_format_channels(format);
    const size_t samples = channels * (size_t)count;
    guint8 *bytes = (guint8 *)scratch; /* in place: a byte never lands on a float yet to be read */
    read_samples(format.type, pixels, samples, scratch);
    for (size_t i = 0; i < samples; i += channels)
      for (size_t c = 0; c < channels; c++) {
        const gboolean curved = linear && c < (size_t)format.colors;
        bytes[i + c] = clfx_tones_byte(tones, curved ? CLFX_LIGHT_PERCEPTUAL : CLFX_LIGHT_NONE,
                                       scratch[i + c]);
      }
    pixels = bytes;
  }
  spread_bytes(format, pixels, (size_t)count, rgba);
}

void clfx_tones_read_color(ClfxFormat format, const guint8 *pixel, double stored[3]) {
  float values[3] = {0};
  read_samples(format.type, pixel, (size_t)format.colors, values);
  /* A float cannot hold a level exactly, and a picked colour has to equal its hex code. */
  const double levels = format.type == CLFX_U8 ? 255 : format.type == CLFX_U16 ? 65535 : 0;
  for (int c = 0; c < 3; c++) {
    const double value = values[format.colors == 3 ? c : 0];
    stored[c] = levels > 0 ? round(value * levels) / levels : value;
  }
}
