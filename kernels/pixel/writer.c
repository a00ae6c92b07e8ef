#include "kernels/pixel/writer.h"

#include "kernels/pixel/blending.h"
#include "kernels/pixel/codec.h"

ClfxWriter clfx_writer_new(ClfxTile *tile) {
  const ClfxNode *node = tile->node;
  const ClfxFinish *finish = &node->finish;
  ClfxWriter writer = {
      .row = clfx_lines_new(tile->scratch, tile->rect.width, 1, clfx_format_channels(node->format)),
      .tile = tile};
  memset(writer.row.data, 0, writer.row.stride * writer.row.channels * sizeof(float));
  if (finish->alpha == CLFX_ALPHA_ORIGINAL)
    writer.row.channels--;
  if (finish->alpha != CLFX_ALPHA_COMPUTED || finish->keep_x || finish->keep_y)
    writer.original = clfx_reader_new(tile, node->n_inputs - 1, 1);
  if (node->blend)
    writer.before = clfx_reader_new(tile, node->n_inputs, 1);
  if (node->n_blend_inputs > 1)
    writer.mask = clfx_reader_new(tile, node->n_inputs + 1, 1);
  return writer;
}

/* Returns whether any pixel is left with no alpha. */
static gboolean divide_by_alpha(const ClfxLines *lines, int colors, int width) {
  float *alphas = clfx_line(lines, 0, colors);
  Mask any_clear = {0};
  /* The lanes past the end must not count as clear. */
  vstore(alphas + width, splat(1));
  for (int x = 0; x < width; x += LANES) {
    const Real alpha = vload(alphas + x);
    const Mask clear = alpha < CLFX_LEAST_ALPHA;
    const Real scale = 1 / vmax(alpha, splat(CLFX_LEAST_ALPHA));
    any_clear |= clear;
    vstore(alphas + x, pick(clear, splat(0), alpha));
    for (int channel = 0; channel < colors; channel++) {
      float *values = clfx_line(lines, 0, channel) + x;
      vstore(values, vload(values) * scale);
    }
  }
  return any_lane(any_clear);
}

static void restore_clear_color(ClfxWriter *writer, int row, int colors) {
  const ClfxLines original = clfx_reader_row(&writer->original, row);
  const float *alphas = clfx_line(&writer->row, 0, colors);
  for (int channel = 0; channel < colors; channel++) {
    float *line = clfx_line(&writer->row, 0, channel);
    const float *was = clfx_line(&original, 0, channel);
    for (int x = 0; x < writer->tile->rect.width; x += LANES)
      vstore(line + x, pick(vload(alphas + x) == 0, vload(was + x), vload(line + x)));
  }
}

/* From column `left` of the image up to `right`. */
static void restore_columns(ClfxWriter *writer, int row, int first_channel, int left, int right) {
  const ClfxRect rect = writer->tile->rect;
  left = MAX(left - rect.x, 0);
  right = MIN(right - rect.x, rect.width);
  if (left >= right)
    return;
  const ClfxLines original = clfx_reader_row(&writer->original, row);
  for (int channel = first_channel; channel < original.channels; channel++)
    memcpy(clfx_line(&writer->row, 0, channel) + left, clfx_line(&original, 0, channel) + left,
           (size_t)(right - left) * sizeof(float));
}

static void finish_row(ClfxWriter *writer, int row) {
  const ClfxNode *node = writer->tile->node;
  const ClfxFinish finish = node->finish;
  const int colors = node->format.colors, width = writer->tile->rect.width;
  const gboolean any_clear =
      finish.alpha == CLFX_ALPHA_DIVIDE && divide_by_alpha(&writer->row, colors, width);
  for (int channel = 0; channel < colors && (finish.gain != 1 || finish.offset != 0); channel++) {
    float *line = clfx_line(&writer->row, 0, channel);
    for (int x = 0; x < width; x += LANES)
      vstore(line + x, vload(line + x) * finish.gain + finish.offset);
  }
  if (any_clear)
    restore_clear_color(writer, row, colors);
  if (finish.alpha == CLFX_ALPHA_ORIGINAL)
    restore_columns(writer, row, colors, 0, node->width);

  const int y = writer->tile->rect.y + row;
  const gboolean whole_row = y < finish.keep_y || y >= node->height - finish.keep_y;
  restore_columns(writer, row, 0, 0, whole_row ? node->width : finish.keep_x);
  restore_columns(writer, row, 0, node->width - finish.keep_x, node->width);
}

static void clamp_line(float *line, int width) {
  for (int x = 0; x < width; x += LANES)
    vstore(line + x, vclamp(vload(line + x), 0, 1));
}

/* A blend sends a pass's values to linear light and back. Where they are clamped to 0..1 anyway,
 * the quicker curves serve. At 32 bits their error would show where the mask is black. */
static void curve_for_blend(const ClfxNode *node, float *line, int curve, int width) {
  if (!node->finish.clamp || ((const Blend *)node->blend)->is_deep || curve == CLFX_CURVE_NONE)
    clfx_curve_line(line, curve, width);
  else if (curve == CLFX_CURVE_TO_LINEAR)
    for (int x = 0; x < width; x += LANES)
      vstore(line + x, unit_to_linear(vclamp(vload(line + x), 0, 1)));
  else
    for (int x = 0; x < width; x += LANES)
      vstore(line + x, unit_to_perceptual(vclamp(vload(line + x), 0, 1)));
}

static void blend_row(ClfxWriter *writer, int row) {
  const ClfxNode *node = writer->tile->node;
  const Blend by = *(const Blend *)node->blend;
  const int width = writer->tile->rect.width;
  const ClfxLines after = {writer->row.data, writer->row.stride,
                           clfx_format_channels(node->format)};
  for (int channel = 0; channel < after.channels; channel++) {
    const int curve = channel < node->format.colors
                          ? clfx_curve_between(node->light, CLFX_LIGHT_LINEAR)
                          : CLFX_CURVE_NONE;
    if (node->finish.clamp && curve == CLFX_CURVE_NONE)
      clamp_line(clfx_line(&after, 0, channel), width);
    curve_for_blend(node, clfx_line(&after, 0, channel), curve, width);
  }
  const gboolean has_mask = node->n_blend_inputs > 1;
  const ClfxLines before = clfx_reader_row(&writer->before, row);
  const ClfxLines mask = has_mask ? clfx_reader_row(&writer->mask, row) : before;
  for (int x = 0; x < width; x += LANES) {
    const Real weight =
        has_mask ? blend_weight(clfx_lines_pixel(&mask, 0, x), by) : splat(by.at_black);
    clfx_lines_set_pixel(
        &after, 0, x,
        blend(clfx_lines_pixel(&before, 0, x), clfx_lines_pixel(&after, 0, x), weight, by));
  }
}

void clfx_writer_store(ClfxWriter *writer, int row) {
  const ClfxTile *tile = writer->tile;
  const ClfxNode *node = tile->node;
  const ClfxFormat format = node->format;
  const ClfxRect rect = tile->rect;
  finish_row(writer, row);
  if (node->blend)
    blend_row(writer, row);

  const float *planes[4];
  for (int channel = 0; channel < clfx_format_channels(format); channel++) {
    float *line = clfx_line(&writer->row, 0, channel);
    if (node->finish.clamp && !clfx_sample_is_integer(format.type))
      clamp_line(line, rect.width);
    const int curve = clfx_curve_between(clfx_node_stored_from(node), format.light);
    if (channel < format.colors && node->blend)
      curve_for_blend(node, line, curve, rect.width);
    else if (channel < format.colors)
      clfx_curve_line(line, curve, rect.width);
    planes[channel] = line;
  }
  guint8 *to = clfx_block_at(&tile->output, rect.x, rect.y + row, clfx_pixel_bytes(format));
  clfx_pack(format, planes, to, rect.width);
  if (row + 1 < rect.height)
    clfx_prefetch(to + tile->output.stride, rect.width * clfx_pixel_bytes(format));
}

void clfx_copy_tile(ClfxTile *tile) {
  ClfxReader reader = clfx_reader_new(tile, 0, 1);
  ClfxWriter writer = clfx_writer_new(tile);
  for (int row = 0; row < tile->rect.height; row++) {
    const ClfxLines lines = clfx_reader_row(&reader, row);
    memcpy(writer.row.data, lines.data, lines.stride * lines.channels * sizeof(float));
    clfx_writer_store(&writer, row);
  }
}
