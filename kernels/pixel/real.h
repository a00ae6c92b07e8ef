/* `Real` lets arithmetic be written once: a vector of pixels' values on the CPU, one value on a
 * device. Comparisons give a `Mask`; combine masks with & and |, and choose with pick(). */
#ifndef CLFX_REAL_H
#define CLFX_REAL_H

#define UNUSED __attribute__((unused))

#ifdef __OPENCL_VERSION__

#define INLINE static inline __attribute__((always_inline))
#define GLOBAL __global
typedef float Real;
typedef int Ints;
typedef uint Words;
typedef int Mask;

#define splat(value) ((float)(value))
#define pick(mask, yes, no) ((mask) ? (yes) : (no))
#define any_lane(mask) (mask)
#define vmin fmin
#define vmax fmax
#define vabs fabs
#define vsqrt sqrt
#define vfloor floor
#define bits_of as_int
#define from_bits as_float
#define to_real convert_float
#define vgather(table, index) ((table)[index])
#define to_ints convert_int

#else

#include <float.h>
#include <glib.h>
#include <math.h>
#ifdef __SSE2__
#include <immintrin.h>
#elif defined __aarch64__ && G_BYTE_ORDER == G_LITTLE_ENDIAN
#include <arm_neon.h>
#define NEON
#endif

#define INLINE static inline __attribute__((always_inline))
#define GLOBAL

#if defined __AVX512F__
#define LANES 16
#define X86(name) _mm512_##name
#elif defined __AVX2__
#define LANES 8
#define X86(name) _mm256_##name
#elif defined __SSE2__
#define LANES 4
#define X86(name) _mm_##name
#else
#define LANES 4
#endif

typedef float Real __attribute__((vector_size(4 * LANES)));
typedef gint32 Ints __attribute__((vector_size(4 * LANES)));
typedef guint32 Words __attribute__((vector_size(4 * LANES)));
typedef Ints Mask;
typedef float UnalignedReal __attribute__((vector_size(4 * LANES), aligned(4)));

INLINE Real vload(const float *from) {
  return *(const UnalignedReal *)from;
}

INLINE void vstore(float *to, Real value) {
  *(UnalignedReal *)to = value;
}

INLINE Real splat(float value) {
  return value - (Real){0};
}

INLINE Ints bits_of(Real value) {
  return (Ints)value;
}

INLINE Real from_bits(Ints bits) {
  return (Real)bits;
}

INLINE Real to_real(Ints value) {
  return __builtin_convertvector(value, Real);
}

/* Towards zero. */
INLINE Ints to_ints(Real value) {
  return __builtin_convertvector(value, Ints);
}

INLINE Real pick(Mask mask, Real yes, Real no) {
#if LANES == 8
  return _mm256_blendv_ps(no, yes, (Real)mask);
#else
  return from_bits((mask & bits_of(yes)) | (~mask & bits_of(no)));
#endif
}

INLINE gboolean any_lane(Mask mask) {
#if LANES == 16
  return _mm512_test_epi32_mask((__m512i)mask, (__m512i)mask) != 0;
#elif defined X86
  return X86(movemask_ps)((Real)mask) != 0;
#elif defined NEON
  return vmaxvq_u32((uint32x4_t)mask) != 0;
#else
  return (mask[0] | mask[1] | mask[2] | mask[3]) != 0;
#endif
}

/* Where `a` is NaN, vmin() and vmax() give `b`, as OpenCL's fmin() and fmax() do. */
#ifdef X86
#define vmin X86(min_ps)
#define vmax X86(max_ps)
#define vsqrt X86(sqrt_ps)
#else
INLINE Real vmin(Real a, Real b) {
  return pick(a < b, a, b);
}

INLINE Real vmax(Real a, Real b) {
  return pick(a > b, a, b);
}

INLINE Real vsqrt(Real value) {
#ifdef NEON
  return vsqrtq_f32(value);
#else
  return (Real){sqrtf(value[0]), sqrtf(value[1]), sqrtf(value[2]), sqrtf(value[3])};
#endif
}
#endif

INLINE Real vabs(Real value) {
  return from_bits(bits_of(value) & 0x7fffffff);
}

INLINE Real vfloor(Real value) {
  const Real whole = to_real(to_ints(value));
  return pick(vabs(value) < 0x1p23f, pick(whole > value, whole - 1, whole), value);
}

INLINE Real vgather(const float *table, Ints index) {
#if LANES == 16
  return _mm512_i32gather_ps((__m512i)index, table, sizeof *table);
#elif LANES == 8
  return _mm256_i32gather_ps(table, (__m256i)index, sizeof *table);
#else
  return (Real){table[index[0]], table[index[1]], table[index[2]], table[index[3]]};
#endif
}

/* Calls an INLINE function with `channels` last, so that each count gets loops of its own. */
#define WITH_CONSTANT_CHANNELS(channels, function, ...)                                            \
  switch (channels) {                                                                              \
  case 1:                                                                                          \
    function(__VA_ARGS__, 1);                                                                      \
    break;                                                                                         \
  case 2:                                                                                          \
    function(__VA_ARGS__, 2);                                                                      \
    break;                                                                                         \
  case 3:                                                                                          \
    function(__VA_ARGS__, 3);                                                                      \
    break;                                                                                         \
  default:                                                                                         \
    function(__VA_ARGS__, 4);                                                                      \
  }

#endif

typedef struct {
  Real r, g, b, a;
} Rgba;

/* Rusticl keeps a struct of two floats in memory, where llvmpipe mixes up the work-items' copies.
 */
#ifdef __OPENCL_VERSION__
typedef float2 Point;
#else
typedef struct {
  Real x, y;
} Point;
#endif

/* Points also serve as complex numbers. */
INLINE Point times(Point a, Point b) {
  return (Point){a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

INLINE Rgba grey_pixel(Real value) {
  return (Rgba){value, value, value, splat(1)};
}

INLINE Real vclamp(Real value, float low, float high) {
  return vmin(vmax(value, splat(low)), splat(high));
}

INLINE Mask is_finite(Real value) {
  return vabs(value) <= FLT_MAX;
}

INLINE Real finite_or_zero(Real value) {
  return pick(is_finite(value), value, splat(0));
}

/* What may be stored: an overflow stops at the largest number, and NaN is 0. */
INLINE Real storable(Real value, float largest) {
  return pick(vabs(value) >= 0.0f, vclamp(value, -largest, largest), splat(0));
}

#endif
