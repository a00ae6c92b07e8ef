#include "kernels/pixel/lines.h"

#include "kernels/pixel/curves.h"

/* For positive x. AVX-512's own square root is slow. */
INLINE Real root(Real x) {
#if LANES == 16
  const Real inverse = _mm512_rsqrt14_ps(x), rough = x * inverse;
  return rough + 0.5f * inverse * (x - rough * rough);
#else
  return vsqrt(x);
#endif
}

/* Up to white, the sRGB curve is a polynomial in a root: a minimax fit to 1e-6 of the result that
 * costs less than a power. */
INLINE Real to_linear_below_white(Real value) {
  const Real d = root(value * (1 / 1.055f) + 0.055f / 1.055f) - 0.3125f;
  return pick(
      value > PERCEPTUAL_TOE,
      0.00376079837f +
          d * (0.0577658601f +
               d * (0.351220667f +
                    d * (1.04884708f +
                         d * (1.51179242f +
                              d * (0.766676128f + d * (-0.0632006451f + d * 0.0120348101f)))))),
      value * (1 / 12.92f));
}

INLINE Real to_perceptual_below_white(Real value) {
  const Real d = root(root(value)) - 0.25f;
  return pick(
      value > LINEAR_TOE,
      0.0496692769f +
          d * (0.697794914f +
               d * (0.930257261f +
                    d * (-0.409170717f +
                         d * (0.497326165f +
                              d * (-0.664193511f +
                                   d * (0.695401311f + d * (-0.45094046f + d * 0.130049229f))))))),
      value * 12.92f);
}

/* Several vectors at a time hide the polynomials' latency. */
INLINE void curve_line(float *line, ClfxCurve curve, int width) {
  for (size_t x = 0; x < (size_t)width; x += LINE_STEP) {
    Real values[4], curved[4], largest = splat(0);
    for (size_t part = 0; part < 4; part++) {
      values[part] = vload(line + x + part * LANES);
      largest = vmax(values[part], largest);
      curved[part] = curve == CLFX_CURVE_TO_LINEAR ? to_linear_below_white(values[part])
                                                   : to_perceptual_below_white(values[part]);
    }
    if (any_lane(largest > 1))
      for (size_t part = 0; part < 4; part++)
        curved[part] = pick(values[part] > 1, apply_curve(values[part], curve), curved[part]);
    for (size_t part = 0; part < 4; part++)
      vstore(line + x + part * LANES, curved[part]);
  }
}

void clfx_curve_line(float *line, ClfxCurve curve, int width) {
  if (curve == CLFX_CURVE_TO_LINEAR)
    curve_line(line, CLFX_CURVE_TO_LINEAR, width);
  else if (curve == CLFX_CURVE_TO_PERCEPTUAL)
    curve_line(line, CLFX_CURVE_TO_PERCEPTUAL, width);
}
