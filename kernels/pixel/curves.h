/* Powers and the sRGB curve, the same on every back end. The polynomials are minimax fits. */
#ifndef CLFX_CURVES_H
#define CLFX_CURVES_H

#include "kernels/api/layout.h"
#include "kernels/pixel/real.h"

#define LOG2_E 1.4426950408889634f

/* Where the sRGB curve's straight part ends. */
#define PERCEPTUAL_TOE 0.04045f
#define LINEAR_TOE 0.003130805f
/* Adding this leaves a float's nearest integer in its low bits, ready to be an exponent. */
#define ROUNDER (0x1.8p23f + 127)

/* 2^n for the n in `x + ROUNDER`. */
INLINE Real power_of_two(Real rounded) {
#ifdef __OPENCL_VERSION__
  return as_float(as_uint(rounded) << 23);
#else
  return (Real)((Words)rounded << 23);
#endif
}

/* For x in -126..127, to 2e-7 of the result. */
INLINE Real exp2_precise(Real x) {
  const Real rounded = x + ROUNDER;
  const Real f = x - (rounded - ROUNDER);
  return power_of_two(rounded) *
         (1.0f + f * (0.693146978f +
                      f * (0.240222421f +
                           f * (0.0555073374f + f * (0.00967151265f + f * 0.00132647271f)))));
}

/* For x up to 0, to 1e-4 of the result. The CPU stops at 2^-80: subnormals are slow there. */
INLINE Real exp2_weight(Real x) {
#ifdef __OPENCL_VERSION__
  return exp2(x);
#else
  x = vmax(x, splat(-80));
  const Real rounded = x + ROUNDER;
  const Real f = x - (rounded - ROUNDER);
  return power_of_two(rounded) * (1.0f + f * (0.693282927f + f * (0.24221096f + f * 0.05500893f)));
#endif
}

/* For positive normal x, to 4e-7. */
INLINE Real log2_precise(Real x) {
  const int root_half = 0x3f3504f3;
  const Ints offset = bits_of(x) - root_half;
  const Real m = from_bits((offset & 0x007fffff) + root_half) - 1.0f;
  return to_real(offset >> 23) +
         m * (1.44269973f +
              m * (-0.721375871f +
                   m * (0.480465033f +
                        m * (-0.358961852f +
                             m * (0.2972626f + m * (-0.27269791f + m * 0.170634436f))))));
}

INLINE Real to_linear(Real value) {
  const Real base = vclamp(value * (1 / 1.055f) + 0.055f / 1.055f, 0.05f, 0x1p52f);
  const Real power = base * base * exp2_precise(0.4f * log2_precise(base));
  return pick(value > PERCEPTUAL_TOE, power, value * (1 / 12.92f));
}

INLINE Real to_perceptual(Real value) {
  const Real power = exp2_precise((1 / 2.4f) * log2_precise(vmax(value, splat(0.003f))));
  return pick(value > LINEAR_TOE, power * 1.055f - 0.055f, value * 12.92f);
}

/* Quicker forms of to_linear() and to_perceptual(), for values from 0 to 1. They err by under a
 * tenth of a 16-bit level. */
INLINE Real unit_to_linear(Real value) {
  const Real base = value * (1 / 1.055f) + 0.055f / 1.055f, s = vsqrt(base);
  const Real power =
      0.0377128666f +
      s * (1.31852796f +
           s * (-0.740511474f + s * (0.657395931f + s * (-0.356241011f + s * 0.0831187002f))));
  return pick(value > PERCEPTUAL_TOE, base * base * power, value * (1 / 12.92f));
}

INLINE Real unit_to_perceptual(Real value) {
  const Real t = vsqrt(vsqrt(value));
  const Real power =
      -0.0595465879f +
      t * (0.139603996f +
           t * (1.36592135f +
                t * (-0.852957634f + t * (0.657188177f + t * (-0.31841586f + t * 0.0682079626f)))));
  return pick(value > LINEAR_TOE, power, value * 12.92f);
}

INLINE Real apply_curve(Real value, int curve) {
  if (curve == CLFX_CURVE_NONE)
    return value;
  return curve == CLFX_CURVE_TO_LINEAR ? to_linear(value) : to_perceptual(value);
}

/* babl's Y of linear sRGB. */
#define LUMINANCE_RED 0.22248840f
#define LUMINANCE_GREEN 0.71690369f
#define LUMINANCE_BLUE 0.06060791f

INLINE Real perceptual_luminance(Real r, Real g, Real b) {
  return to_perceptual(LUMINANCE_RED * r + LUMINANCE_GREEN * g + LUMINANCE_BLUE * b);
}

#endif
