#include "kernels/pixel/lines.h"

#include "kernels/pixel/curves.h"

/* Several vectors at a time hide the polynomials' latency. */
INLINE void curve_line(float *line, ClfxCurve curve, int width) {
  for (size_t x = 0; x < (size_t)width; x += LINE_STEP) {
    Real values[4];
    for (size_t part = 0; part < 4; part++)
      values[part] = apply_curve(vload(line + x + part * LANES), curve);
    for (size_t part = 0; part < 4; part++)
      vstore(line + x + part * LANES, values[part]);
  }
}

void clfx_curve_line(float *line, ClfxCurve curve, int width) {
  if (curve == CLFX_CURVE_TO_LINEAR)
    curve_line(line, CLFX_CURVE_TO_LINEAR, width);
  else if (curve == CLFX_CURVE_TO_PERCEPTUAL)
    curve_line(line, CLFX_CURVE_TO_PERCEPTUAL, width);
}
