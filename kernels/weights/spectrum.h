/* A matrix's Fourier transform at one size, with FFTW's plans for that size. */
#pragma once

#include "kernels/api/graph.h"

#include <fftw3.h>

/* This many columns are transformed, multiplied and transformed back while they are cached. */
#define CLFX_STRIP 16

/* A plane holds complex numbers as pairs of floats. Strides count floats. */
typedef struct {
  int width, height;
  size_t row_stride, column_stride;
  size_t plane_size;
  float *values; /* column by column; conjugated and scaled, so that multiplying by it correlates */
  fftwf_plan rows[2], columns[2]; /* by ClfxWay */
} ClfxSpectrum;

/* Owned by the graph. */
const ClfxSpectrum *clfx_spectrum_new(ClfxGraph *graph, int width, int height,
                                      const double *weights, int matrix_width, int matrix_height);

typedef enum { CLFX_FORWARD, CLFX_BACKWARD } ClfxWay;

/* Every row of a plane, into another. All memory is aligned to 64 bytes. */
void clfx_spectrum_rows(const ClfxSpectrum *spectrum, ClfxWay way, float *from, float *to);

/* CLFX_STRIP columns of a plane, to or from a strip that is laid out as `values` is. */
void clfx_spectrum_columns(const ClfxSpectrum *spectrum, ClfxWay way, float *from, float *to);

/* The smallest size of at least `least` that transforms quickly. */
int clfx_spectrum_size(int least);
