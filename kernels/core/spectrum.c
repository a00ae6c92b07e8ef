#include "kernels/core/spectrum.h"

/* FFTW's planner belongs to the process, and is not thread-safe. */
G_LOCK_DEFINE_STATIC(planner);

static void spectrum_clear(void *data) {
  ClfxSpectrum *spectrum = data;
  G_LOCK(planner);
  fftwf_destroy_plan(spectrum->forward);
  fftwf_destroy_plan(spectrum->backward);
  G_UNLOCK(planner);
  g_aligned_free(spectrum->values);
  g_free(spectrum);
}

static void make_plans(ClfxSpectrum *spectrum) {
  const int size[] = {spectrum->height, spectrum->width};
  const int real[] = {spectrum->height, (int)spectrum->stride};
  const int pairs[] = {spectrum->height, (int)spectrum->stride / 2};
  float *plane = spectrum->values;
  G_LOCK(planner);
  spectrum->forward = fftwf_plan_many_dft_r2c(2, size, 1, plane, real, 1, 0, (fftwf_complex *)plane,
                                              pairs, 1, 0, FFTW_ESTIMATE);
  spectrum->backward = fftwf_plan_many_dft_c2r(2, size, 1, (fftwf_complex *)plane, pairs, 1, 0,
                                               plane, real, 1, 0, FFTW_ESTIMATE);
  G_UNLOCK(planner);
}

const ClfxSpectrum *clfx_spectrum_new(ClfxGraph *graph, int width, int height,
                                      const double *weights, int matrix_width, int matrix_height) {
  ClfxSpectrum *spectrum = g_new(ClfxSpectrum, 1);
  *spectrum =
      (ClfxSpectrum){.width = width, .height = height, .stride = clfx_round_up(width + 2, 32) + 16};
  spectrum->values = g_aligned_alloc0(spectrum->stride * height, sizeof(float), 64);
  make_plans(spectrum);
  for (int y = 0; y < matrix_height; y++)
    for (int x = 0; x < matrix_width; x++)
      spectrum->values[y * spectrum->stride + x] =
          (float)(weights[y * matrix_width + x] / width / height);
  fftwf_execute(spectrum->forward);
  for (size_t i = 1; i < spectrum->stride * height; i += 2)
    spectrum->values[i] = -spectrum->values[i];
  return clfx_graph_own(graph, spectrum, spectrum_clear);
}

int clfx_spectrum_size(int least) {
  static const int sizes[] = {32, 64, 128, 256, 320, 384, 512, 640, 768};
  for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
    if (sizes[i] >= least)
      return sizes[i];
  return clfx_round_up(least, 1024);
}
