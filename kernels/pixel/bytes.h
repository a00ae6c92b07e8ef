/* A vector of 8-bit pixels to and from memory: one pixel to a lane, its first channel lowest. */
#pragma once

#include "kernels/pixel/real.h"

#define THREE_TO_FOUR 0, 1, 2, -1, 3, 4, 5, -1, 6, 7, 8, -1, 9, 10, 11, -1
#define FOUR_TO_THREE 0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, -1, -1, -1, -1

#ifdef NEON
/* For one, two and three channels. A table lookup gives 0 for -1. */
static const int8x16_t spread_bytes[] = {
    {0, -1, -1, -1, 1, -1, -1, -1, 2, -1, -1, -1, 3, -1, -1, -1},
    {0, 1, -1, -1, 2, 3, -1, -1, 4, 5, -1, -1, 6, 7, -1, -1},
    {THREE_TO_FOUR}};
static const int8x16_t gather_bytes[] = {
    {0, 4, 8, 12}, {0, 1, 4, 5, 8, 9, 12, 13}, {FOUR_TO_THREE}};
#endif

/* load_bytes() and store_bytes() touch exactly LANES pixels of memory. */
INLINE Words load_bytes(const guint8 *from, int channels) {
  Words pixels = {0};
#if LANES == 16
  if (channels == 1)
    return (Words)_mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)from));
  if (channels == 2)
    return (Words)_mm512_cvtepu16_epi32(_mm256_loadu_si256((const void *)from));
  if (channels == 3) {
    const Ints spread = {0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 9, 10, 11, 0};
    return (Words)_mm512_shuffle_epi8(
        _mm512_permutexvar_epi32((__m512i)spread, _mm512_maskz_loadu_epi32(0x0fff, from)),
        _mm512_broadcast_i32x4(_mm_setr_epi8(THREE_TO_FOUR)));
  }
#elif LANES == 8
  if (channels == 1)
    return (Words)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)from));
  if (channels == 2)
    return (Words)_mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)from));
  if (channels == 3)
    return (Words)_mm256_shuffle_epi8(
        _mm256_loadu2_m128i((const void *)(from + 8), (const void *)from),
        _mm256_setr_epi8(THREE_TO_FOUR, 4, 5, 6, -1, 7, 8, 9, -1, 10, 11, 12, -1, 13, 14, 15, -1));
#elif defined NEON
  if (channels < 4) {
    uint8x16_t bytes = {0};
    memcpy(&bytes, from, (size_t)LANES * channels);
    return (Words)vqtbl1q_u8(bytes, (uint8x16_t)spread_bytes[channels - 1]);
  }
#endif
  if (channels == 4 && G_BYTE_ORDER == G_LITTLE_ENDIAN) {
    memcpy(&pixels, from, sizeof pixels);
    return pixels;
  }
  for (int lane = 0; lane < LANES; lane++) {
    guint32 pixel = 0;
    for (int channel = 0; channel < channels; channel++)
      pixel |= (guint32)from[lane * channels + channel] << (8 * channel);
    pixels[lane] = pixel;
  }
  return pixels;
}

INLINE void store_bytes(guint8 *to, Words pixels, int channels) {
  if (channels == 4 && G_BYTE_ORDER == G_LITTLE_ENDIAN) {
    memcpy(to, &pixels, sizeof pixels);
    return;
  }
#if LANES == 16
  const Ints gather = {0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14};
  const __m512i three = _mm512_broadcast_i32x4(_mm_setr_epi8(FOUR_TO_THREE));
  if (channels == 1)
    _mm_storeu_si128((void *)to, _mm512_cvtepi32_epi8((__m512i)pixels));
  else if (channels == 2)
    _mm256_storeu_si256((void *)to, _mm512_cvtepi32_epi16((__m512i)pixels));
  else
    _mm512_mask_storeu_epi32(
        to, 0x0fff,
        _mm512_permutexvar_epi32((__m512i)gather, _mm512_shuffle_epi8((__m512i)pixels, three)));
#elif LANES == 8
  if (channels == 3) {
    const Ints gather = {0, 1, 2, 4, 5, 6};
    const __m256i packed = _mm256_permutevar8x32_epi32(
        _mm256_shuffle_epi8((__m256i)pixels, _mm256_setr_epi8(FOUR_TO_THREE, FOUR_TO_THREE)),
        (__m256i)gather);
    _mm_storeu_si128((void *)to, _mm256_castsi256_si128(packed));
    _mm_storel_epi64((void *)(to + 16), _mm256_extracti128_si256(packed, 1));
    return;
  }
  const __m128i pairs = _mm_packus_epi32(_mm256_castsi256_si128((__m256i)pixels),
                                         _mm256_extracti128_si256((__m256i)pixels, 1));
  if (channels == 2)
    _mm_storeu_si128((void *)to, pairs);
  else
    _mm_storel_epi64((void *)to, _mm_packus_epi16(pairs, pairs));
#elif defined NEON
  const uint8x16_t bytes = vqtbl1q_u8((uint8x16_t)pixels, (uint8x16_t)gather_bytes[channels - 1]);
  memcpy(to, &bytes, (size_t)LANES * channels);
#else
  for (int lane = 0; lane < LANES; lane++)
    for (int channel = 0; channel < channels; channel++)
      to[lane * channels + channel] = (guint8)(pixels[lane] >> (8 * channel));
#endif
}
