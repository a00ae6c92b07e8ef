#include "kernels/passes/common/pyramid.h"

#include "kernels/api/launch.h"
#include "kernels/passes/common/pyramid.cl"
#include "kernels/pixel/lanes.h"
#include "kernels/pixel/writer.h"

static ClfxRect reduce_window(G_GNUC_UNUSED const ClfxNode *node, G_GNUC_UNUSED int input,
                              ClfxRect rect) {
  return (ClfxRect){2 * rect.x - 2, 2 * rect.y - 2, 2 * rect.width + 4, 2 * rect.height + 4};
}

/* Leaves the sums of even and of odd columns in the two channels of `sums`. */
static void reduce_down(const float *const rows[6], size_t shift, int width,
                        const ClfxLines *sums) {
  for (size_t x = 0; x < (size_t)width; x += (size_t)2 * LANES) {
    Real pair[2];
    for (size_t half = 0, at = shift + x; half < 2; half++, at += LANES)
      pair[half] = REDUCED(vload(rows[0] + at), vload(rows[1] + at), vload(rows[2] + at),
                           vload(rows[3] + at), vload(rows[4] + at), vload(rows[5] + at));
    vstore(clfx_line(sums, 0, 0) + x / 2, even_lanes(pair[0], pair[1]));
    vstore(clfx_line(sums, 0, 1) + x / 2, odd_lanes(pair[0], pair[1]));
  }
}

static void reduce_cpu(ClfxTile *tile) {
  ClfxReader reader = clfx_reader_new(tile, 0, 6);
  ClfxWriter writer = clfx_writer_new(tile);
  const int width = tile->rect.width;
  const ClfxLines sums = clfx_lines_new(tile->scratch, width + 2, 1, 2);
  const float *even = clfx_line(&sums, 0, 0), *odd = clfx_line(&sums, 0, 1);
  for (int row = 0; row < tile->rect.height; row++) {
    const float *rows[6];
    for (int i = 0; i < 6; i++)
      rows[i] = clfx_reader_row(&reader, 2 * row + i).data;
    for (int channel = 0; channel < reader.channels; channel++) {
      reduce_down(rows, channel * reader.lines.stride, reader.window.width, &sums);
      float *out = clfx_line(&writer.row, 0, channel);
      for (int x = 0; x < width; x += LANES)
        vstore(out + x, REDUCED(vload(even + x), vload(odd + x), vload(even + x + 1),
                                vload(odd + x + 1), vload(even + x + 2), vload(odd + x + 2)));
    }
    clfx_writer_store(&writer, row);
  }
}

static ClfxRect expand_window(G_GNUC_UNUSED const ClfxNode *node, G_GNUC_UNUSED int input,
                              ClfxRect rect) {
  const int left = rect.x / 2 - 1, top = rect.y / 2 - 1;
  return (ClfxRect){left, top, (rect.x + rect.width - 1) / 2 + 2 - left,
                    (rect.y + rect.height - 1) / 2 + 2 - top};
}

static void expand_across(const float *from, float *to, int width) {
  for (size_t x = 0; x < (size_t)width; x += LANES) {
    const Real left = vload(from + x), own = vload(from + x + 1), right = vload(from + x + 2);
    const Real even = EXPANDED(own, left, right), odd = EXPANDED(own, right, left);
    vstore(to + 2 * x, __builtin_shufflevector(even, odd, ZIP_LOW));
    vstore(to + 2 * x + LANES, __builtin_shufflevector(even, odd, ZIP_HIGH));
  }
}

static void expand_cpu(ClfxTile *tile) {
  const ClfxRect rect = tile->rect;
  ClfxReader reader = clfx_reader_new(tile, 0, 1);
  ClfxWriter writer = clfx_writer_new(tile);
  const ClfxLines wide = clfx_lines_new(tile->scratch, rect.width + 2, 3, reader.channels);
  for (int row = 0, ready = 0; row < rect.height; row++) {
    const int own = (rect.y + row) / 2 - reader.window.y, nearer = (rect.y + row) % 2 * 2 - 1;
    for (; ready <= own + 1; ready++) {
      const ClfxLines from = clfx_reader_row(&reader, ready);
      for (int channel = 0; channel < wide.channels; channel++)
        expand_across(clfx_line(&from, 0, channel), clfx_line(&wide, ready % 3, channel),
                      reader.window.width - 2);
    }
    for (int channel = 0; channel < wide.channels; channel++) {
      const float *middle = clfx_line(&wide, own % 3, channel) + rect.x % 2,
                  *near = clfx_line(&wide, (own + nearer) % 3, channel) + rect.x % 2,
                  *far = clfx_line(&wide, (own - nearer) % 3, channel) + rect.x % 2;
      float *out = clfx_line(&writer.row, 0, channel);
      for (int x = 0; x < rect.width; x += LANES)
        vstore(out + x, EXPANDED(vload(middle + x), vload(near + x), vload(far + x)));
    }
    clfx_writer_store(&writer, row);
  }
}

/* `cells` is how many of the input's pixels a work-item stages, at most. */
static void launch_step(ClfxLaunch *launch, int cells) {
  launch->run(launch, &(ClfxKernelCall){.program = "pyramid",
                                        .kernel = launch->node->pass->name,
                                        .rect = launch->rect,
                                        .surfaces = {&launch->output, &launch->inputs[0]},
                                        .local_pixel_bytes = 4 * sizeof(float) * cells,
                                        .halo_width = 2,
                                        .halo_height = 2});
}

static void reduce_device(ClfxLaunch *launch) {
  launch_step(launch, 4);
}

static void expand_device(ClfxLaunch *launch) {
  launch_step(launch, 1);
}

static const ClfxPass reduce_pass = {
    .name = "pyramid_reduce", .cpu = reduce_cpu, .device = reduce_device, .window = reduce_window};
static const ClfxPass expand_pass = {
    .name = "pyramid_expand", .cpu = expand_cpu, .device = expand_device, .window = expand_window};

ClfxNode *clfx_plan_halve(ClfxGraph *graph, ClfxInput input) {
  ClfxNode *node = clfx_graph_add(graph, &reduce_pass, input, NULL, 150);
  node->width = clfx_divide_up(node->width, 2);
  node->height = clfx_divide_up(node->height, 2);
  node->tile_width = 512;
  return node;
}

const ClfxNode *clfx_plan_halvings(ClfxGraph *graph, const ClfxNode *node, int halvings) {
  while (halvings-- > 0)
    node = clfx_plan_halve(graph, clfx_stored(node));
  return node;
}

int clfx_count_halvings(double length, double least) {
  return length >= 2 * least ? ilogb(length / least) : 0;
}

ClfxNode *clfx_plan_expand(ClfxGraph *graph, const ClfxNode *coarse, const ClfxNode *finer) {
  ClfxNode *node = clfx_graph_add(graph, &expand_pass,
                                  (ClfxInput){.node = coarse, .light = CLFX_LIGHT_NONE}, NULL, 20);
  node->width = finer->width;
  node->height = finer->height;
  return node;
}
