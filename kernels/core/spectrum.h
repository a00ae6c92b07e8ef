/* A matrix's Fourier transform at one size, with FFTW's plans for that size. */
#pragma once

#include "kernels/core/graph.h"

#include <fftw3.h>

typedef struct {
  int width, height;
  size_t stride; /* in floats, of a plane and of `values`, which has width / 2 + 1 pairs to a row */
  float *values; /* conjugated and scaled: multiplying by it correlates */
  fftwf_plan forward, backward;
} ClfxSpectrum;

/* Owned by the graph. */
const ClfxSpectrum *clfx_spectrum_new(ClfxGraph *graph, int width, int height,
                                      const double *weights, int matrix_width, int matrix_height);

/* The smallest size of at least `least` that transforms quickly. */
int clfx_spectrum_size(int least);
