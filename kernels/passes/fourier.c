#include "kernels/passes/fourier.h"

#include "kernels/core/launch.h"
#include "kernels/core/spectrum.h"
#include "kernels/passes/fourier.cl"
#include "kernels/pixel/writer.h"

enum { CPU_TILE_HEIGHT = 256 };

static void multiply(float *restrict values, const float *restrict factors, size_t count) {
  for (size_t i = 0; i < count; i += 2) {
    const float real = values[i], imaginary = values[i + 1];
    values[i] = real * factors[i] - imaginary * factors[i + 1];
    values[i + 1] = real * factors[i + 1] + imaginary * factors[i];
  }
}

static void fourier_cpu(ClfxTile *tile) {
  const ClfxSpectrum *spectrum = tile->node->params;
  const size_t stride = spectrum->stride, plane_size = stride * spectrum->height;
  ClfxReader reader = clfx_reader_new(tile, 0, 1);
  float *planes = CLFX_TAKE(tile->scratch, float, plane_size *reader.channels);
  for (int row = 0; row < spectrum->height; row++) {
    const size_t filled = row < reader.window.height ? reader.window.width : 0;
    const ClfxLines lines = clfx_reader_row(&reader, MIN(row, reader.window.height - 1));
    for (int channel = 0; channel < reader.channels; channel++) {
      float *to = planes + channel * plane_size + row * stride;
      memcpy(to, clfx_line(&lines, 0, channel), filled * sizeof(float));
      memset(to + filled, 0, (stride - filled) * sizeof(float));
    }
  }
  for (int channel = 0; channel < reader.channels; channel++) {
    float *plane = planes + channel * plane_size;
    fftwf_execute_dft_r2c(spectrum->forward, plane, (fftwf_complex *)plane);
    multiply(plane, spectrum->values, plane_size);
    fftwf_execute_dft_c2r(spectrum->backward, (fftwf_complex *)plane, plane);
  }
  ClfxWriter writer = clfx_writer_new(tile);
  for (int row = 0; row < tile->rect.height; row++) {
    for (int channel = 0; channel < reader.channels; channel++)
      memcpy(clfx_line(&writer.row, 0, channel), planes + channel * plane_size + row * stride,
             tile->rect.width * sizeof(float));
    clfx_writer_store(&writer, row);
  }
}

static size_t device_bytes(int planes) {
  return 2 * sizeof(float) * FOURIER_SIDE * FOURIER_SIDE * planes;
}

static void launch_tile(ClfxLaunch *launch, ClfxRect rect, void *buffer, int planes) {
  const ClfxSpectrum *spectrum = launch->node->params;
  const ClfxRect window = clfx_node_window(launch->node, 0, rect),
                 square = {0, 0, FOURIER_SIDE, FOURIER_SIDE};
  const FourierTile tile = {window.x,      window.y, window.width,
                            window.height, planes,   (int)spectrum->stride / 2};
  void *factors =
      launch->table(launch, spectrum->values, spectrum->stride * spectrum->height * sizeof(float));
  launch->run(launch, &(ClfxKernelCall){.program = "fourier",
                                        .kernel = "fourier_gather",
                                        .rect = square,
                                        .surfaces = {&launch->inputs[0]},
                                        .buffers = {buffer},
                                        CLFX_PARAMS(&tile)});
  launch->fft(launch, buffer, FOURIER_SIDE, planes, FALSE);
  launch->run(launch, &(ClfxKernelCall){.program = "fourier",
                                        .kernel = "fourier_multiply",
                                        .rect = square,
                                        .buffers = {buffer, factors},
                                        CLFX_PARAMS(&tile)});
  launch->fft(launch, buffer, FOURIER_SIDE, planes, TRUE);
  launch->run(launch, &(ClfxKernelCall){.program = "fourier",
                                        .kernel = "fourier_scatter",
                                        .rect = rect,
                                        .surfaces = {&launch->output, launch->original},
                                        .buffers = {buffer},
                                        CLFX_PARAMS(&tile)});
}

static void fourier_device(ClfxLaunch *launch) {
  const ClfxNode *node = launch->node;
  const ClfxRect all = launch->rect;
  const int planes = node->format.colors == 1 ? 1 : 2;
  const int width = FOURIER_SIDE - 2 * node->inputs[0].reach_x,
            height = FOURIER_SIDE - 2 * node->inputs[0].reach_y;
  void *buffer = launch->scratch(launch, device_bytes(planes));
  for (int y = all.y; y < all.y + all.height; y += height)
    for (int x = all.x; x < all.x + all.width; x += width)
      launch_tile(launch, clfx_rect_intersect((ClfxRect){x, y, width, height}, all), buffer,
                  planes);
}

static const ClfxPass fourier_pass = {
    .name = "fourier", .cpu = fourier_cpu, .device = fourier_device};

ClfxNode *clfx_plan_fourier(ClfxGraph *graph, ClfxInput input, const double *weights) {
  const int halo_x = 2 * input.reach_x, halo_y = 2 * input.reach_y;
  int width = FOURIER_SIDE, height = FOURIER_SIDE;
  if (!graph->for_device) {
    width = clfx_spectrum_size(MIN(input.node->width, 400) + halo_x);
    height = clfx_spectrum_size(MIN(input.node->height, CPU_TILE_HEIGHT) + halo_y);
  }
  ClfxNode *node =
      clfx_graph_add(graph, &fourier_pass, input,
                     clfx_spectrum_new(graph, width, height, weights, halo_x + 1, halo_y + 1),
                     1000.0 * width * height / (width - halo_x) / (height - halo_y));
  node->tile_width = width - halo_x;
  node->tile_height = MIN(height - halo_y, CPU_TILE_HEIGHT);
  node->scratch_fixed = 2 * device_bytes(2);
  return node;
}
