#include "kernels/pixel/codec.h"

#include "kernels/pixel/bytes.h"

/* Wider samples go through a buffer of this many pixels, which stays in the first-level cache. */
enum { BATCH = 128 };

#define LARGEST_HALF 65504.0f

INLINE void unpack_byte_vector(const guint8 *from, float *planes, size_t stride, int channels) {
  const Words pixels = load_bytes(from, channels);
  for (int channel = 0; channel < channels; channel++)
    vstore(planes + channel * stride,
           to_real((Ints)(pixels >> (8 * channel) & 255)) * (1.0f / 255));
}

INLINE void unpack_bytes(const guint8 *from, float *planes, size_t stride, size_t count,
                         int channels) {
  size_t x = 0;
  for (; x + LANES <= count; x += LANES)
    unpack_byte_vector(from + x * channels, planes + x, stride, channels);
  if (x < count) {
    guint8 rest[4 * LANES] = {0};
    memcpy(rest, from + x * channels, (count - x) * channels);
    unpack_byte_vector(rest, planes + x, stride, channels);
  }
}

INLINE Words quantize(Real value, float steps) {
  return (Words)to_ints(vclamp(value * steps + 0.5f, 0, steps));
}

INLINE void pack_bytes(const float *const *planes, guint8 *to, size_t count, int channels) {
  const float *from[4];
  for (int channel = 0; channel < channels; channel++)
    from[channel] = planes[channel];
  for (size_t x = 0; x < count; x += LANES) {
    Words pixels = {0};
    for (int channel = 0; channel < channels; channel++)
      pixels |= quantize(vload(from[channel] + x), 255) << (8 * channel);
    if (x + LANES <= count) {
      store_bytes(to + x * channels, pixels, channels);
    } else {
      guint8 rest[4 * LANES];
      store_bytes(rest, pixels, channels);
      memcpy(to + x * channels, rest, (count - x) * channels);
    }
  }
}

INLINE Real half_to_real(Ints half) {
  const Ints size = half & 0x7fff;
  const Real normal = from_bits((size << 13) + ((127 - 15) << 23));
  const Real finite = pick(size < 0x400, to_real(size) * 0x1p-24f, normal);
  const Real value = pick(size >= 0x7c00, splat(NAN), finite);
  return (Real)((Words)value | (Words)(half & 0x8000) << 16);
}

/* To the nearest half, and to the even one on a tie. */
INLINE Ints real_to_half(Real value) {
  const Real size = vabs(storable(value, LARGEST_HALF));
  const Ints bits = bits_of(size);
  const Ints normal = (bits - ((127 - 15) << 23) + 0xfff + (bits >> 13 & 1)) >> 13;
  const Ints subnormal = bits_of(size + 0.5f) - bits_of(splat(0.5f));
  const Ints half = bits_of(pick(size < 0x1p-14f, from_bits(subnormal), from_bits(normal)));
  return half | ((value < 0) & 0x8000);
}

typedef guint16 Shorts __attribute__((vector_size(2 * LANES)));

static void widen(ClfxSampleType type, const void *from, float *restrict to, size_t count) {
  const guint16 *shorts = from;
  const guint32 *words = from;
  const double *doubles = from;
  if (type == CLFX_U16) {
    for (size_t i = 0; i < count; i++)
      to[i] = (float)shorts[i] * (1.0f / 65535);
  } else if (type == CLFX_U32) {
    for (size_t i = 0; i < count; i++)
      to[i] = (float)words[i] * 0x1p-32f;
  } else if (type == CLFX_DOUBLE) {
    for (size_t i = 0; i < count; i++) {
      const double size = fabs(doubles[i]);
      to[i] =
          (float)(size > FLT_MAX && size <= DBL_MAX ? copysign(FLT_MAX, doubles[i]) : doubles[i]);
    }
  } else {
    guint16 padded[4 * BATCH] = {0};
    memcpy(padded, from, count * sizeof *padded);
    for (size_t i = 0; i < count; i += LANES) {
      Shorts halves;
      memcpy(&halves, padded + i, sizeof halves);
      vstore(to + i, half_to_real(__builtin_convertvector(halves, Ints)));
    }
  }
}

/* `from` holds whole vectors, and is overwritten. */
static void narrow(ClfxSampleType type, float *restrict from, void *to, size_t count) {
  if (type == CLFX_U16 || type == CLFX_HALF) {
    gint32 wide[4 * BATCH];
    for (size_t i = 0; i < count; i += LANES) {
      const Real value = vload(from + i);
      const Ints bits = type == CLFX_U16 ? (Ints)quantize(value, 65535) : real_to_half(value);
      memcpy(wide + i, &bits, sizeof bits);
    }
    for (size_t i = 0; i < count; i++)
      ((guint16 *)to)[i] = (guint16)wide[i];
    return;
  }
  for (size_t i = 0; i < count; i += LANES)
    vstore(from + i,
           type == CLFX_U32 ? vclamp(vload(from + i), 0, 1) : storable(vload(from + i), FLT_MAX));
  if (type == CLFX_FLOAT) {
    memcpy(to, from, count * sizeof *from);
  } else if (type == CLFX_DOUBLE) {
    for (size_t i = 0; i < count; i++)
      ((double *)to)[i] = from[i];
  } else {
    for (size_t i = 0; i < count; i++)
      ((guint32 *)to)[i] = (guint32)(from[i] * 4294967295.0 + 0.5);
  }
}

INLINE void deinterleave(const float *restrict from, float *restrict first, float *restrict second,
                         float *restrict third, float *restrict fourth, size_t count,
                         int channels) {
  for (size_t x = 0; x < count; x++) {
    first[x] = from[x * channels];
    if (channels > 1)
      second[x] = from[x * channels + 1];
    if (channels > 2)
      third[x] = from[x * channels + 2];
    if (channels > 3)
      fourth[x] = from[x * channels + 3];
  }
}

INLINE void unpack(ClfxSampleType type, const guint8 *from, float *planes, size_t stride,
                   size_t count, int channels) {
  if (type == CLFX_U8) {
    unpack_bytes(from, planes, stride, count, channels);
    return;
  }
  for (size_t x = 0; x < count; x += BATCH) {
    const size_t batch = MIN(BATCH, count - x);
    const void *samples = from + x * channels * clfx_sample_bytes(type);
    float widened[4 * BATCH];
    if (type != CLFX_FLOAT) {
      widen(type, samples, widened, batch * channels);
      samples = widened;
    }
    float *to = planes + x;
    deinterleave(samples, to, channels > 1 ? to + stride : NULL,
                 channels > 2 ? to + 2 * stride : NULL, channels > 3 ? to + 3 * stride : NULL,
                 batch, channels);
  }
}

INLINE void pack(ClfxSampleType type, const float *const *planes, guint8 *to, size_t count,
                 int channels) {
  if (type == CLFX_U8) {
    pack_bytes(planes, to, count, channels);
    return;
  }
  for (size_t x = 0; x < count; x += BATCH) {
    const size_t batch = MIN(BATCH, count - x);
    const size_t vectors = (batch + LANES - 1) / LANES * LANES;
    float samples[4 * BATCH];
    for (size_t i = 0; i < vectors; i++)
      for (int channel = 0; channel < channels; channel++)
        samples[i * channels + channel] = planes[channel][x + i];
    narrow(type, samples, to + x * channels * clfx_sample_bytes(type), batch * channels);
  }
}

void clfx_unpack(ClfxFormat format, const guint8 *from, float *planes, size_t plane_stride,
                 int count) {
  WITH_CONSTANT_CHANNELS(clfx_format_channels(format), unpack, format.type, from, planes,
                         plane_stride, (size_t)count)
}

void clfx_pack(ClfxFormat format, const float *const *planes, guint8 *to, int count) {
  WITH_CONSTANT_CHANNELS(clfx_format_channels(format), pack, format.type, planes, to, (size_t)count)
}

void clfx_read_samples(ClfxSampleType type, const guint8 *from, float *to, size_t count) {
  for (size_t done = 0; done < count; done += BATCH) {
    const size_t batch = MIN(BATCH, count - done);
    float values[BATCH] = {0};
    unpack(type, from + done * clfx_sample_bytes(type), values, 0, batch, 1);
    for (size_t i = 0; i < batch; i += LANES)
      vstore(values + i, finite_or_zero(vload(values + i)));
    memcpy(to + done, values, batch * sizeof *values);
  }
}

void clfx_write_samples(ClfxSampleType type, const float *from, guint8 *to, size_t count) {
  for (size_t done = 0; done < count; done += BATCH) {
    const size_t batch = MIN(BATCH, count - done);
    float values[BATCH] = {0};
    memcpy(values, from + done, batch * sizeof *values);
    pack(type, (const float *[]){values}, to + done * clfx_sample_bytes(type), batch, 1);
  }
}
