/* A Gaussian blur along one axis at a cost that does not grow with sigma: cubic B-spline shrinks,
 * a short blur on the coarse grid, and the matching enlargements. */
#pragma once

#include "kernels/weights/axis.h"

#define CLFX_MAX_BLUR_LEVELS 4

typedef struct {
  double tail;            /* the share of the weight that may be cut from both ends together */
  double steps_per_sigma; /* of the coarsest grid, at least */
  double coarse_sigmas; /* where the blur on that grid is cut; 0 is enough for values up to white */
} ClfxBlurAccuracy;

/* Enough for a blur that is looked at. The cut tails cost at most a quarter of an 8-bit level (the
 * sRGB curve magnifies an error in linear black 13 times), and the grid under one 16-bit level. */
static inline ClfxBlurAccuracy clfx_visible_accuracy(ClfxLight light) {
  return (ClfxBlurAccuracy){light == CLFX_LIGHT_LINEAR ? 3.5e-5 : 4.5e-4, 3, 0};
}

/* A float image may hold a lamp a million times brighter than what is round it. A shorter tail
 * would show the lamp's glow cut off in a square. */
static inline ClfxBlurAccuracy clfx_accuracy_above_white(ClfxBlurAccuracy accuracy) {
  return (ClfxBlurAccuracy){MIN(accuracy.tail, 1e-9), accuracy.steps_per_sigma, 6.2};
}

/* Whether a grid of half as many samples would still do. */
static inline gboolean clfx_blur_can_shrink(double sigma, ClfxBlurAccuracy accuracy) {
  return sigma >= 2 * accuracy.steps_per_sigma;
}

typedef struct {
  int levels;                              /* 0 for a small sigma */
  ClfxAxis *shrink[CLFX_MAX_BLUR_LEVELS];  /* finest first; their input needs no edge rule */
  ClfxAxis *blur;                          /* its input takes the blur's edge rule */
  ClfxAxis *enlarge[CLFX_MAX_BLUR_LEVELS]; /* enlarge[i] undoes shrink[i] */
} ClfxGaussianAxis;

ClfxGaussianAxis clfx_gaussian_axis(ClfxGraph *graph, int size, double sigma, ClfxEdge edge,
                                    ClfxBlurAccuracy accuracy);

/* The normalised taps out to `*reach` on each side, beyond which lies no more than `tail` of the
 * whole. Owned by the graph. */
const double *clfx_gaussian_taps(ClfxGraph *graph, double sigma, double tail, int *reach);
