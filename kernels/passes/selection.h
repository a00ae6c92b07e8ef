/* What replace-color's ways of matching share: soft thresholds, and how a weight is shown. */
#ifndef CLFX_SELECTION_H
#define CLFX_SELECTION_H

#include "kernels/pixel/real.h"

/* In the order of the `output` parameter. */
enum { SHOW_IMAGE, SHOW_MASK, SHOW_TRANSPARENT };

/* Rises smoothly from 0 at `start` to 1 at `start + 1 / slope`. */
typedef struct {
  float start, slope;
} Ramp;

INLINE Real ramp(Real value, Ramp by) {
  const Real t = vclamp((value - by.start) * by.slope, 0, 1);
  return t * t * (3.0f - 2.0f * t);
}

INLINE Real ramp_between(Real value, float start, float end) {
  return ramp(value, (Ramp){start, 1 / (end - start)});
}

/* For the outputs that recolour nothing. */
INLINE Rgba show_weight(Rgba pixel, Real weight, int output) {
  if (output == SHOW_MASK)
    return (Rgba){weight, weight, weight, pixel.a};
  return (Rgba){pixel.r, pixel.g, pixel.b, pixel.a * (1.0f - weight)};
}

#ifndef __OPENCL_VERSION__
#include "kernels/api/graph.h"

/* With no width, it is a step just above `start`, which is then inside whatever the rounding. */
static inline Ramp clfx_ramp(double start, double width) {
  const double rounding = 2e-6, sheer = 1e30;
  return width > rounding ? (Ramp){(float)start, (float)(1 / width)}
                          : (Ramp){(float)(start + rounding), (float)sheer};
}

/* replace-color's settings for match=object. Colours are sRGB. */
typedef struct {
  const double *from, *to;
  const ClfxValue *caught, *spared; /* further colours */
  double tolerance, softness, saturation;
  double surroundings; /* a sigma, in pixels */
  int output;
} ClfxObjectMatch;

/* `input` is RGB, and `from` has a hue. */
ClfxNode *clfx_plan_object_match(ClfxGraph *graph, const ClfxNode *input,
                                 const ClfxObjectMatch *match);
#endif

#endif
