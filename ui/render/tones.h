/* Samples of any precision as linear light, and as the sRGB bytes that a screen takes.
 * NaN and Inf read as 0, and data that is not light keeps its values. */
#pragma once

#include "kernels/api/format.h"

#define CLFX_TONE_STEPS 65535

/* The sRGB curve as tables. */
typedef struct {
  float byte_to_linear[256];
  float byte_to_unit[256];
  float to_linear[CLFX_TONE_STEPS + 1];
  guint8 to_byte[CLFX_TONE_STEPS + 1];
} ClfxTones;

/* Free with g_free(). */
ClfxTones *clfx_tones_new(void);

/* Adds `weight` times the pixels, linear and premultiplied, to `sums`. `scratch` is as long
 * as `sums`. */
void clfx_tones_accumulate(const ClfxTones *tones, ClfxFormat format, const guint8 *pixels,
                           int count, float weight, float *scratch, float *sums);

/* Stores linear, premultiplied pixels. The format is float, or 8-bit and not linear. */
void clfx_tones_store(const ClfxTones *tones, ClfxFormat format, const float *values, int count,
                      guint8 *pixels);

/* To four bytes a pixel, with straight alpha. `scratch` holds a float per sample. */
void clfx_tones_to_rgba(const ClfxTones *tones, ClfxFormat format, const guint8 *pixels, int count,
                        float *scratch, guint8 *rgba);

/* One pixel's stored values, with grey thrice. */
void clfx_tones_read_color(ClfxFormat format, const guint8 *pixel, double stored[3]);

static inline int clfx_quantize(float value, int steps) {
  return (int)(CLAMP(value, 0.0F, 1.0F) * (float)steps + 0.5F);
}

/* Encodes a linear value as a byte of the given `light`. */
static inline guint8 clfx_tones_byte(const ClfxTones *tones, ClfxLight light, float value) {
  return light == CLFX_LIGHT_NONE ? (guint8)clfx_quantize(value, 255)
                                  : tones->to_byte[clfx_quantize(value, CLFX_TONE_STEPS)];
}

/* A table from each byte of the given `light` to its linear value. */
static inline const float *clfx_tones_byte_table(const ClfxTones *tones, ClfxLight light) {
  return light == CLFX_LIGHT_PERCEPTUAL ? tones->byte_to_linear : tones->byte_to_unit;
}
