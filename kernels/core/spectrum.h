/* A matrix's Fourier transform at one size, with FFTW's plans for that size. */
#pragma once

#include "kernels/core/graph.h"

#include <fftw3.h>

/* A plane holds complex numbers as pairs of floats. Strides count floats. */
typedef struct {
  int width, height;
  size_t row_stride, column_stride;
  size_t plane_size;
  float *values; /* column by column; conjugated and scaled, so that multiplying by it correlates */
  fftwf_plan rows[2], columns[2]; /* forward, then backward */
} ClfxSpectrum;

/* Owned by the graph. */
const ClfxSpectrum *clfx_spectrum_new(ClfxGraph *graph, int width, int height,
                                      const double *weights, int matrix_width, int matrix_height);

/* From rows to columns of frequencies, and back. Both planes are aligned to 64 bytes. */
void clfx_spectrum_transform(const ClfxSpectrum *spectrum, float *plane, float *spare);
void clfx_spectrum_transform_back(const ClfxSpectrum *spectrum, float *plane, float *spare);

/* The smallest size of at least `least` that transforms quickly. */
int clfx_spectrum_size(int least);
