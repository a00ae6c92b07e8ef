#include "kernels/passes/depth.h"

#include "kernels/passes/depth.cl"
#include "kernels/passes/framing.h"

static const ClfxFormat GREY = {CLFX_FLOAT, 1, FALSE, CLFX_LIGHT_NONE};

static ClfxRect extremes_window(G_GNUC_UNUSED const ClfxNode *node, G_GNUC_UNUSED int input,
                                ClfxRect rect) {
  return (ClfxRect){rect.x * EXTREMES_SIDE, rect.y * EXTREMES_SIDE, rect.width * EXTREMES_SIDE,
                    rect.height * EXTREMES_SIDE};
}

/* Leaves each column's least and greatest value in the two channels of `columns`. */
static void find_column_extremes(ClfxReader *reader, int top, const ClfxLines *columns) {
  float *least = clfx_line(columns, 0, 0), *most = clfx_line(columns, 0, 1);
  for (int row = 0; row < EXTREMES_SIDE; row++) {
    const ClfxLines lines = clfx_reader_row(reader, top + row);
    for (int x = 0; x < reader->window.width; x += LANES) {
      const Real low = vload(lines.data + x);
      const Real high = vload(clfx_line(&lines, 0, lines.channels - 1) + x);
      const Real known = pick(low == NO_DEPTH, splat(FLT_MAX), low);
      vstore(least + x, vmin(known, row ? vload(least + x) : known));
      vstore(most + x, vmax(high, row ? vload(most + x) : high));
    }
  }
}

static void extremes_cpu(ClfxTile *tile) {
  ClfxReader reader = clfx_reader_new(tile, 0, 1);
  ClfxWriter writer = clfx_writer_new(tile);
  const ClfxLines columns = clfx_lines_new(tile->scratch, reader.window.width, 1, 2);
  for (int row = 0; row < tile->rect.height; row++) {
    find_column_extremes(&reader, row * EXTREMES_SIDE, &columns);
    for (int x = 0; x < tile->rect.width; x++) {
      float least = FLT_MAX, most = NO_DEPTH;
      for (int column = x * EXTREMES_SIDE; column < (x + 1) * EXTREMES_SIDE; column++) {
        least = MIN(least, clfx_line(&columns, 0, 0)[column]);
        most = MAX(most, clfx_line(&columns, 0, 1)[column]);
      }
      clfx_line(&writer.row, 0, 0)[x] = least;
      clfx_line(&writer.row, 0, 1)[x] = most;
    }
    clfx_writer_store(&writer, row);
  }
}

static void extremes_device(ClfxLaunch *launch) {
  launch->run(launch, &(ClfxKernelCall){.program = "depth",
                                        .kernel = "depth_extremes",
                                        .rect = launch->rect,
                                        .surfaces = {&launch->output, &launch->inputs[0]}});
}

static const ClfxPass extremes_pass = {.name = "depth_extremes",
                                       .cpu = extremes_cpu,
                                       .device = extremes_device,
                                       .window = extremes_window};

/* Shrinks the map to one pixel, which the edge rule then shows at every position. */
static const ClfxNode *plan_span(ClfxGraph *graph, const ClfxNode *depths) {
  do {
    ClfxNode *node = clfx_graph_add(graph, &extremes_pass, (ClfxInput){.node = depths}, NULL,
                                    20 * EXTREMES_SIDE * EXTREMES_SIDE);
    node->width = clfx_divide_up(depths->width, EXTREMES_SIDE);
    node->height = clfx_divide_up(depths->height, EXTREMES_SIDE);
    node->format.alpha = TRUE;
    node->tile_width = 64;
    depths = node;
  } while (depths->width > 1 || depths->height > 1);
  return depths;
}

const ClfxNode *clfx_plan_slices(ClfxGraph *graph, const ClfxNode *guide, ClfxSlicing slicing) {
  static const NoParams none;
  /* Aligning drops alpha and NaN, which mark the holes, so depth is read first. */
  ClfxRect place;
  const ClfxNode *source = clfx_unaligned(guide, &place);
  const ClfxInput stored = {.node = source, .light = CLFX_LIGHT_NONE, .view = CLFX_VIEW_RAW};
  ClfxNode *read = clfx_graph_add(graph, &guide_depth_pass, stored, &none, 20);
  read->format = GREY;
  const ClfxNode *depths = clfx_plan_align(graph, read, place, FALSE);

  const Slicing by = {.has_span = !clfx_sample_is_integer(source->format.type),
                      .focus = (float)slicing.focus,
                      .focus_range = (float)slicing.focus_range,
                      .knees_per_depth = (float)(slicing.pixels_per_depth / slicing.knee),
                      .per_log2 = (float)(slicing.per_log * G_LN2),
                      .last = (float)slicing.last};
  const ClfxNode *span = by.has_span ? plan_span(graph, depths) : NULL;
  ClfxNode *slices = clfx_graph_add(graph, &depth_slices_pass, (ClfxInput){.node = depths},
                                    CLFX_GRAPH_COPY(graph, by), 40);
  if (span)
    clfx_node_add_input(slices, (ClfxInput){.node = span});
  return slices;
}
