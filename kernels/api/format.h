/* How pixels are stored: interleaved samples in host byte order, straight alpha last. */
#pragma once

#include "kernels/api/enums.h"

#include <glib.h>

typedef struct {
  ClfxSampleType type;
  int colors; /* 1 (grey) or 3 (RGB) */
  gboolean alpha;
  ClfxLight light;
} ClfxFormat;

/* Floats that are no colours, so that no curve is ever applied to them. */
static inline ClfxFormat clfx_data_format(int channels) {
  return (ClfxFormat){CLFX_FLOAT, channels > 2 ? 3 : 1, channels % 2 == 0, CLFX_LIGHT_NONE};
}

static inline int clfx_format_channels(ClfxFormat format) {
  return format.colors + (format.alpha ? 1 : 0);
}

static inline size_t clfx_sample_bytes(ClfxSampleType type) {
  static const size_t bytes[] = {1, 2, 4, 2, 4, 8};
  return bytes[type];
}

/* As babl spells it. */
static inline const char *clfx_sample_name(ClfxSampleType type) {
  static const char *const names[] = {
      [CLFX_U8] = "u8",     [CLFX_U16] = "u16",     [CLFX_U32] = "u32",
      [CLFX_HALF] = "half", [CLFX_FLOAT] = "float", [CLFX_DOUBLE] = "double"};
  return names[type];
}

static inline size_t clfx_pixel_bytes(ClfxFormat format) {
  return clfx_sample_bytes(format.type) * (size_t)clfx_format_channels(format);
}

static inline gboolean clfx_sample_is_integer(ClfxSampleType type) {
  return type <= CLFX_U32;
}
