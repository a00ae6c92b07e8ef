#include "kernels/weights/spectrum.h"

/* FFTW's planner belongs to the process, and is not thread-safe. */
G_LOCK_DEFINE_STATIC(planner);

static void spectrum_clear(void *data) {
  ClfxSpectrum *spectrum = data;
  G_LOCK(planner);
  for (int way = 0; way < 2; way++) {
    fftwf_destroy_plan(spectrum->rows[way]);
    fftwf_destroy_plan(spectrum->columns[way]);
  }
  G_UNLOCK(planner);
  g_aligned_free(spectrum->values);
  g_free(spectrum);
}

static fftwf_complex *pairs(float *plane) {
  return (fftwf_complex *)plane;
}

/* Batches of 1-D complex transforms. Under FFTW_ESTIMATE, FFTW's own 2-D and real transforms take
 * twice as long. */
static void make_plans(ClfxSpectrum *spectrum, float *spare) {
  const int row = (int)spectrum->row_stride / 2, column = (int)spectrum->column_stride / 2;
  const int *width = &spectrum->width, *height = &spectrum->height;
  fftwf_complex *a = pairs(spectrum->values), *b = pairs(spare);
  const unsigned flags = FFTW_ESTIMATE | FFTW_DESTROY_INPUT;
  G_LOCK(planner);
  spectrum->rows[0] =
      fftwf_plan_many_dft(1, width, *height, a, NULL, 1, row, b, NULL, 1, row, FFTW_FORWARD, flags);
  spectrum->columns[0] = fftwf_plan_many_dft(1, height, CLFX_STRIP, b, NULL, row, 1, a, NULL, 1,
                                             column, FFTW_FORWARD, flags);
  spectrum->columns[1] = fftwf_plan_many_dft(1, height, CLFX_STRIP, a, NULL, 1, column, b, NULL,
                                             row, 1, FFTW_BACKWARD, flags);
  spectrum->rows[1] = fftwf_plan_many_dft(1, width, *height, b, NULL, 1, row, a, NULL, 1, row,
                                          FFTW_BACKWARD, flags);
  G_UNLOCK(planner);
}

void clfx_spectrum_rows(const ClfxSpectrum *spectrum, ClfxWay way, float *from, float *to) {
  fftwf_execute_dft(spectrum->rows[way], pairs(from), pairs(to));
}

void clfx_spectrum_columns(const ClfxSpectrum *spectrum, ClfxWay way, float *from, float *to) {
  fftwf_execute_dft(spectrum->columns[way], pairs(from), pairs(to));
}

const ClfxSpectrum *clfx_spectrum_new(ClfxGraph *graph, int width, int height,
                                      const double *weights, int matrix_width, int matrix_height) {
  ClfxSpectrum *spectrum = g_new(ClfxSpectrum, 1);
  /* An odd number of cache lines keeps a column out of a single cache set. */
  *spectrum = (ClfxSpectrum){.width = width,
                             .height = height,
                             .row_stride = 2 * (size_t)width + 16,
                             .column_stride = 2 * (size_t)height + 16};
  spectrum->plane_size = MAX(spectrum->row_stride * height, spectrum->column_stride * width);
  spectrum->values = g_aligned_alloc0(spectrum->plane_size, sizeof(float), 64);
  float *spare = g_aligned_alloc(spectrum->plane_size, sizeof(float), 64);
  make_plans(spectrum, spare);
  for (size_t y = 0; y < (size_t)matrix_height; y++)
    for (size_t x = 0; x < (size_t)matrix_width; x++)
      spectrum->values[y * spectrum->row_stride + 2 * x] =
          (float)(weights[y * matrix_width + x] / width / height);
  clfx_spectrum_rows(spectrum, CLFX_FORWARD, spectrum->values, spare);
  for (size_t x = 0; x < (size_t)width; x += CLFX_STRIP)
    clfx_spectrum_columns(spectrum, CLFX_FORWARD, spare + 2 * x,
                          spectrum->values + x * spectrum->column_stride);
  g_aligned_free(spare);
  for (size_t i = 1; i < spectrum->plane_size; i += 2)
    spectrum->values[i] = -spectrum->values[i];
  return clfx_graph_own(graph, spectrum, spectrum_clear);
}

int clfx_spectrum_size(int least) {
  static const int sizes[] = {32, 64, 128, 160, 192, 256, 320, 384, 512, 640, 768};
  for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
    if (sizes[i] >= least)
      return sizes[i];
  return clfx_round_up(least, 1024);
}
