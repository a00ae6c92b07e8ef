/* Weighted sums of bilinear samples at computed positions. Valid as C and as OpenCL C.
 * Pixel (i, j) lies at position (i, j). A position outside the pass's window gets some pixel. */
#ifndef CLFX_SAMPLER_H
#define CLFX_SAMPLER_H

#include "kernels/pixel/real.h"

#ifdef __OPENCL_VERSION__
#include "kernels/pixel/surface.cl"

/* SAMPLER(name) declares a function's parameter, and SAMPLED(name) passes it on. */
#define SAMPLER INPUT
#define SAMPLED SURFACE

typedef struct {
  float4 sum;
} Samples;

INLINE void samples_add(Samples *samples, SAMPLER(from), Point at, Real weight) {
  const float2 whole = floor(at), part = at - whole;
  const int2 corner = convert_int2(whole);
#pragma unroll 1
  for (int row = 0; row < 2; row++) {
    const float4 left = load(SURFACE(from), corner + (int2)(0, row));
    const float4 right = load(SURFACE(from), corner + (int2)(1, row));
    samples->sum += weight * (row ? part.y : 1 - part.y) * ((1 - part.x) * left + part.x * right);
  }
}

INLINE Rgba samples_sum(const Samples *samples) {
  return as_rgba(samples->sum);
}

#else
#include "kernels/api/tile.h"
#include "kernels/pixel/lanes.h"

/* A window as four floats a pixel, so that a sample is a few whole loads and no gather. Grey is
 * repeated, and a missing alpha is 1. */
typedef struct {
  const float *pixels;
  ClfxRect window;
  int stride;               /* in floats */
  float period_x, period_y; /* under edge=wrap, a position this far from the window is in it */
} Sampler;

#define SAMPLER(name) const Sampler *name
#define SAMPLED(name) name

/* Reads the tile's window on an input, which must be at least two pixels each way. */
Sampler clfx_sampler_new(ClfxTile *tile, int input);

/* Each lane's four channels, lane after lane. */
typedef struct {
  Real vectors[4];
} Samples;

/* As many pixels as fill a vector. */
INLINE Real load_pixels(const float *pixels, const gint32 *offsets) {
#if LANES == 16
  Real all = _mm512_castps128_ps512(_mm_load_ps(pixels + offsets[0]));
  all = _mm512_insertf32x4(all, _mm_load_ps(pixels + offsets[1]), 1);
  all = _mm512_insertf32x4(all, _mm_load_ps(pixels + offsets[2]), 2);
  return _mm512_insertf32x4(all, _mm_load_ps(pixels + offsets[3]), 3);
#elif LANES == 8
  return _mm256_loadu2_m128(pixels + offsets[1], pixels + offsets[0]);
#else
  return vload(pixels + offsets[0]);
#endif
}

/* Four copies of each of the lanes whose pixels are in vector `part` of the sums. */
INLINE Real spread_lanes(Real values, int part) {
#if LANES == 16
  return _mm512_permutexvar_ps((__m512i)((LANE_NUMBERS >> 2) + 4 * part), values);
#elif LANES == 8
  return _mm256_permutevar8x32_ps(values, (__m256i)((LANE_NUMBERS >> 2) + 2 * part));
#else
  return splat(values[part]);
#endif
}

INLINE Ints place_in_window(Real whole, int start, int size, float period) {
  const float last = (float)(size - 2);
  const Real place = whole - (float)start,
             outside = pick(place < 0.0f, splat(period), splat(-period));
  return to_ints(vclamp(pick((place < 0.0f) | (place > last), place + outside, place), 0, last));
}

INLINE void samples_add(Samples *samples, SAMPLER(from), Point at, Real weight) {
  const ClfxRect window = from->window;
  /* The fractions are taken in the image's coordinates, where they are the same for every tile. */
  const Real whole_x = vfloor(at.x), whole_y = vfloor(at.y);
  const Ints column = place_in_window(whole_x, window.x, window.width, from->period_x);
  const Ints row = place_in_window(whole_y, window.y, window.height, from->period_y);
  gint32 offsets[LANES];
  const Ints places = row * from->stride + column * 4;
  memcpy(offsets, &places, sizeof offsets);
  /* Reading the offsets back from memory is faster than taking them out of a vector. */
  __asm__("" : "+m"(offsets));
  const Real right = at.x - whole_x, below = weight * (at.y - whole_y), above = weight - below;
  const float *upper = from->pixels, *lower = upper + from->stride;
  for (int part = 0; part < 4; part++) {
    const gint32 *own = offsets + part * LANES / 4;
    const Real up = spread_lanes(above, part), down = spread_lanes(below, part);
    const Real first = up * load_pixels(upper, own) + down * load_pixels(lower, own);
    const Real second = up * load_pixels(upper + 4, own) + down * load_pixels(lower + 4, own);
    samples->vectors[part] += first + spread_lanes(right, part) * (second - first);
  }
}

INLINE Rgba samples_sum(const Samples *samples) {
  const Real *all = samples->vectors;
  const Real rb[] = {even_lanes(all[0], all[1]), even_lanes(all[2], all[3])};
  const Real ga[] = {odd_lanes(all[0], all[1]), odd_lanes(all[2], all[3])};
  return (Rgba){even_lanes(rb[0], rb[1]), even_lanes(ga[0], ga[1]), odd_lanes(rb[0], rb[1]),
                odd_lanes(ga[0], ga[1])};
}

#endif

#endif
