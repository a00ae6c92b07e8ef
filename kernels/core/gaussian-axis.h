/* A Gaussian blur along one axis at a cost that does not grow with sigma: cubic B-spline shrinks,
 * a short blur on the coarse grid, and the matching enlargements. */
#pragma once

#include "kernels/core/axis.h"

/* Below this, the taps themselves are cheaper. */
#define CLFX_LEAST_COARSE_SIGMA 5.0
#define CLFX_MAX_BLUR_LEVELS 4

typedef struct {
  int levels;                              /* 0 for a small sigma */
  ClfxAxis *shrink[CLFX_MAX_BLUR_LEVELS];  /* finest first; their input needs no edge rule */
  ClfxAxis *blur;                          /* its input takes the blur's edge rule */
  ClfxAxis *enlarge[CLFX_MAX_BLUR_LEVELS]; /* enlarge[i] undoes shrink[i] */
} ClfxGaussianAxis;

ClfxGaussianAxis clfx_gaussian_axis(ClfxGraph *graph, int size, double sigma, ClfxEdge edge);

/* The normalised taps out to `*reach` on each side, beyond which lies no more than `tail` of the
 * whole. Owned by the graph. */
const double *clfx_gaussian_taps(ClfxGraph *graph, double sigma, double tail, int *reach);

/* What may be cut from both tails together. The sRGB curve magnifies an error in linear black 13
 * times. Either way a pixel is then off by at most a quarter of an 8-bit level. */
static inline double clfx_gaussian_tail(ClfxLight light) {
  return light == CLFX_LIGHT_LINEAR ? 3.5e-5 : 4.5e-4;
}
