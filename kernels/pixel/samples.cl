/* One stored pixel to and from a float4 on a device. Grey is repeated; a missing alpha is 1. */
#include "kernels/api/layout.h"
#include "kernels/pixel/real.h"

/* Not every device has doubles, so they are converted by their bits. */
INLINE float double_bits_to_float(ulong bits) {
  const uint sign = (uint)(bits >> 32) & 0x80000000u;
  const int exponent = (int)(bits >> 52 & 0x7ff);
  if (exponent == 0x7ff)
    return NAN;
  if (exponent <= 1023 - 127)
    return 0;
  const ulong size = (bits & 0x7fffffffffffffffUL) - ((ulong)(1023 - 127) << 52);
  return as_float(sign | (uint)min((size + (1UL << 28)) >> 29, 0x7f7fffffUL));
}

INLINE ulong float_to_double_bits(float value) {
  const ulong size = as_uint(value) & 0x7fffffffu;
  if (size < 0x00800000u)
    return 0;
  return (ulong)(as_uint(value) & 0x80000000u) << 32 | ((size << 29) + ((ulong)(1023 - 127) << 52));
}

INLINE float load_sample(__global const uchar *pixels, int type, uint index) {
  switch (type) {
  case CLFX_U8:
    return pixels[index] * (1.0f / 255);
  case CLFX_U16:
    return ((__global const ushort *)pixels)[index] * (1.0f / 65535);
  case CLFX_U32:
    return ((__global const uint *)pixels)[index] * 0x1p-32f;
  case CLFX_HALF:
    return vload_half(index, (__global const half *)pixels);
  case CLFX_FLOAT:
    return ((__global const float *)pixels)[index];
  default:
    return double_bits_to_float(((__global const ulong *)pixels)[index]);
  }
}

INLINE uint quantize(float value, float steps) {
  return (uint)vclamp(value * steps + 0.5f, 0, steps);
}

INLINE void store_sample(__global uchar *pixels, int type, uint index, float value) {
  switch (type) {
  case CLFX_U8:
    pixels[index] = quantize(value, 255);
    break;
  case CLFX_U16:
    ((__global ushort *)pixels)[index] = quantize(value, 65535);
    break;
  case CLFX_U32:
    ((__global uint *)pixels)[index] = convert_uint_sat_rte(value * 0x1p32f);
    break;
  case CLFX_HALF:
    vstore_half_rte(storable(value, 65504), index, (__global half *)pixels);
    break;
  case CLFX_FLOAT:
    ((__global float *)pixels)[index] = storable(value, FLT_MAX);
    break;
  default:
    ((__global ulong *)pixels)[index] = float_to_double_bits(storable(value, FLT_MAX));
  }
}

INLINE float4 load_pixel(__global const uchar *pixels, int type, int colors, int alpha,
                         uint index) {
  const uint channels = colors + alpha;
  if (channels == 4 && type == CLFX_U8)
    return convert_float4(((__global const uchar4 *)pixels)[index]) * (1.0f / 255);
  if (channels == 4 && type == CLFX_FLOAT)
    return ((__global const float4 *)pixels)[index];
  index *= channels;
  float4 pixel = load_sample(pixels, type, index);
  if (colors == 3) {
    pixel.y = load_sample(pixels, type, index + 1);
    pixel.z = load_sample(pixels, type, index + 2);
  }
  pixel.w = alpha ? load_sample(pixels, type, index + colors) : 1;
  return pixel;
}

INLINE void store_pixel(__global uchar *pixels, int type, int colors, int alpha, uint index,
                        float4 pixel) {
  const uint channels = colors + alpha;
  if (channels == 4 && type == CLFX_U8) {
    ((__global uchar4 *)pixels)[index] = (uchar4)(quantize(pixel.x, 255), quantize(pixel.y, 255),
                                                  quantize(pixel.z, 255), quantize(pixel.w, 255));
    return;
  }
  if (channels == 4 && type == CLFX_FLOAT) {
    ((__global float4 *)pixels)[index] =
        (float4)(storable(pixel.x, FLT_MAX), storable(pixel.y, FLT_MAX), storable(pixel.z, FLT_MAX),
                 storable(pixel.w, FLT_MAX));
    return;
  }
  index *= channels;
  store_sample(pixels, type, index, pixel.x);
  if (colors == 3) {
    store_sample(pixels, type, index + 1, pixel.y);
    store_sample(pixels, type, index + 2, pixel.z);
  }
  if (alpha)
    store_sample(pixels, type, index + colors, pixel.w);
}
