/* Subnormal numbers are 0 on a device, and very slow on x86, so passes run without them. The mode
 * belongs to a thread, which may be the host program's, and has to be put back. */
#pragma once

#include <glib.h>

typedef guint64 ClfxFloatMode;

#if defined __SSE2__
#include <xmmintrin.h>

#define CLFX_FLUSH_BITS 0x8040 /* for results, and for inputs */

static inline ClfxFloatMode clfx_float_mode(void) {
  return _mm_getcsr();
}

static inline void clfx_float_mode_set(ClfxFloatMode mode) {
  _mm_setcsr((unsigned)mode);
}

#elif defined __aarch64__

#define CLFX_FLUSH_BITS (1 << 24)

static inline ClfxFloatMode clfx_float_mode(void) {
  ClfxFloatMode mode;
  __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}

static inline void clfx_float_mode_set(ClfxFloatMode mode) {
  __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}

#else

#define CLFX_FLUSH_BITS 0

static inline ClfxFloatMode clfx_float_mode(void) {
  return 0;
}

static inline void clfx_float_mode_set(G_GNUC_UNUSED ClfxFloatMode mode) {
}

#endif

static inline void clfx_subnormals_flush(void) {
  clfx_float_mode_set(clfx_float_mode() | CLFX_FLUSH_BITS);
}
