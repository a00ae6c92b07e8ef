#include "kernels/pixel/reader.h"

#include "kernels/pixel/codec.h"
#include "kernels/pixel/curves.h"

/* A stretch of the window that comes from one block. */
struct ClfxRun {
  int at, length;
  int from;      /* the stored column for `at`, or -1 for zeros */
  int direction; /* 1, or -1 where mirrored, or 0 where repeated */
};

static void find_runs(ClfxReader *reader, ClfxScratch *scratch) {
  const ClfxRect window = reader->window;
  const int size = reader->input->node->width, edge = reader->input->edge;
  reader->runs = CLFX_TAKE(scratch, ClfxRun, window.width);
  for (int at = 0; at < window.width;) {
    const int from = clfx_edge_position(window.x + at, size, edge);
    const int next = clfx_edge_position(window.x + at + 1, size, edge);
    int left = -1, right = 0;
    for (int i = 0; i < reader->held.count; i++) {
      const ClfxRect rect = reader->held.blocks[i].rect;
      if (from >= rect.x && from < rect.x + rect.width) {
        left = rect.x;
        right = rect.x + rect.width;
      }
    }
    ClfxRun run = {at, 1, from, CLAMP(next - from, -1, 1)};
    for (; at + run.length < window.width; run.length++) {
      const int column = from + run.length * run.direction;
      if (column < left || column >= right ||
          column != clfx_edge_position(window.x + at + run.length, size, edge))
        break;
    }
    reader->runs[reader->n_runs++] = run;
    at += run.length;
  }
}

ClfxReader clfx_reader_new(ClfxTile *tile, int input, int rows) {
  ClfxReader reader = {.window = clfx_node_window(tile->node, input, tile->rect),
                       .input = &tile->node->inputs[input],
                       .held = tile->inputs[input]};
  reader.rows = rows ? MIN(rows, reader.window.height) : reader.window.height;
  reader.channels = clfx_format_channels(clfx_input_format(reader.input));
  reader.lines = clfx_lines_new(tile->scratch, reader.window.width, reader.rows,
                                clfx_format_channels(reader.input->node->format));
  reader.row_in_slot = CLFX_TAKE(tile->scratch, int, reader.rows);
  for (int slot = 0; slot < reader.rows; slot++)
    reader.row_in_slot[slot] = -1;
  find_runs(&reader, tile->scratch);
  return reader;
}

static void reverse(float *values, int count) {
  for (int low = 0, high = count - 1; low < high; low++, high--) {
    const float value = values[low];
    values[low] = values[high];
    values[high] = value;
  }
}

/* Runs are read from left to right, so what one writes past its end the next overwrites. */
static void read_run(const ClfxReader *reader, const ClfxRun *run, int y, const ClfxLines *row) {
  const ClfxFormat format = reader->input->node->format;
  const gboolean stored = y >= 0 && run->from >= 0;
  if (stored) {
    const int x = run->direction < 0 ? run->from - run->length + 1 : run->from;
    const ClfxBlock *block = clfx_blocks_find(reader->held, x, y);
    const guint8 *from = clfx_block_at(block, x, y, clfx_pixel_bytes(format));
    clfx_unpack(format, from, row->data + run->at, row->stride, run->direction ? run->length : 1);
    if (y + 1 < block->rect.y + block->rect.height)
      clfx_prefetch(from + block->stride, run->length * clfx_pixel_bytes(format));
  }
  for (int channel = 0; channel < row->channels; channel++) {
    float *line = clfx_line(row, 0, channel) + run->at;
    if (!stored || run->direction == 0) {
      const Real value = splat(stored ? line[0] : 0);
      for (int x = 0; x < run->length; x += LANES)
        vstore(line + x, value);
    } else if (run->direction < 0) {
      reverse(line, run->length);
    }
  }
}

static void apply_view(const ClfxInput *input, const ClfxLines *row, int width) {
  const ClfxFormat format = input->node->format;
  const gboolean mix = input->view == CLFX_VIEW_LUMINANCE && format.colors == 3;
  const ClfxCurve curve = clfx_input_curve(input);
  /* Passes store only finite values. */
  if (!clfx_sample_is_integer(format.type) && !input->node->pass && input->view != CLFX_VIEW_RAW)
    for (int channel = 0; channel < row->channels; channel++) {
      float *line = clfx_line(row, 0, channel);
      for (int x = 0; x < width; x += LANES)
        vstore(line + x, finite_or_zero(vload(line + x)));
    }
  for (int channel = 0; channel < format.colors; channel++) {
    float *line = clfx_line(row, 0, channel);
    clfx_curve_line(line, curve, width);
    if (input->view == CLFX_VIEW_PREMULTIPLIED && format.alpha) {
      const float *alpha = clfx_line(row, 0, format.colors);
      for (int x = 0; x < width; x += LANES)
        vstore(line + x, vload(line + x) * vload(alpha + x));
    }
  }
  for (int x = 0; mix && x < width; x += LANES) {
    const Rgba pixel = clfx_lines_pixel(row, 0, x);
    vstore(row->data + x, perceptual_luminance(pixel.r, pixel.g, pixel.b));
  }
}

ClfxLines clfx_reader_row(ClfxReader *reader, int row) {
  const int slot = row % reader->rows, width = reader->window.width;
  ClfxLines lines = reader->lines;
  lines.data = clfx_line(&lines, slot, 0);
  if (reader->row_in_slot[slot] != row) {
    reader->row_in_slot[slot] = row;
    const ClfxInput *input = reader->input;
    const int y = clfx_edge_position(reader->window.y + row, input->node->height, input->edge);
    for (int i = 0; i < reader->n_runs; i++)
      read_run(reader, &reader->runs[i], y, &lines);
    for (int channel = 0; channel < lines.channels; channel++)
      memset(clfx_line(&lines, 0, channel) + width, 0, (size_t)LINE_STEP * sizeof(float));
    apply_view(input, &lines, width);
  }
  lines.channels = reader->channels;
  return lines;
}

ClfxLines clfx_read_window(ClfxTile *tile, int input) {
  ClfxReader reader = clfx_reader_new(tile, input, 0);
  for (int row = 0; row < reader.rows; row++)
    clfx_reader_row(&reader, row);
  return reader.lines;
}
