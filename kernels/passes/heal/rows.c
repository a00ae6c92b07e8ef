/* Pieces of rows, read from and written to a tile's blocks where they lie. */
#include "kernels/passes/heal/heal.h"
#include "kernels/pixel/codec.h"
#include "kernels/pixel/lines.h"

enum { STRIDE = ROW_PIECE + LINE_STEP };

/* The stored values, as one line for each channel. */
static ClfxLines unpack(const ClfxTile *tile, int input, ClfxRect piece, float *planes) {
  const ClfxFormat format = tile->node->inputs[input].node->format;
  const ClfxLines lines = {planes, STRIDE, clfx_format_channels(format)};
  for (int done = 0, count; done < piece.width; done += count) {
    const int x = piece.x + done;
    const ClfxBlock *block = clfx_blocks_find(tile->inputs[input], x, piece.y);
    count = MIN(piece.width - done, block->rect.x + block->rect.width - x);
    clfx_unpack(format, clfx_block_at(block, x, piece.y, clfx_pixel_bytes(format)), planes + done,
                STRIDE, count);
  }
  for (int channel = 0; channel < lines.channels; channel++) {
    float *line = clfx_line(&lines, 0, channel);
    memset(line + piece.width, 0, (size_t)LINE_STEP * sizeof *line);
    for (int x = 0; !clfx_sample_is_integer(format.type) && x < piece.width; x += LANES)
      vstore(line + x, finite_or_zero(vload(line + x)));
  }
  return lines;
}

void clfx_heal_read_pixels(const ClfxTile *tile, int x, int y, int count, Quad *pixels) {
  const ClfxFormat format = tile->node->format;
  float planes[4 * STRIDE];
  const ClfxLines lines = unpack(tile, 0, (ClfxRect){x, y, count, 1}, planes);
  for (int channel = 0; channel < format.colors; channel++)
    clfx_curve_line(clfx_line(&lines, 0, channel),
                    clfx_curve_between(format.light, CLFX_LIGHT_PERCEPTUAL), count);
  const float *red = planes, *green = clfx_line(&lines, 0, format.colors / 2),
              *blue = clfx_line(&lines, 0, format.colors - 1);
  for (int i = 0; i < count; i++)
    pixels[i] = (Quad){red[i], green[i], blue[i], 1};
  for (int i = 0; format.alpha && i < count; i++)
    pixels[i] *= CLAMP(clfx_line(&lines, 0, format.colors)[i], 0, 1);
}

void clfx_heal_write_pixels(const ClfxTile *tile, int x, int y, int count, const Quad *pixels) {
  const ClfxFormat format = tile->node->format;
  const ClfxRect changes = ((const Healing *)tile->node->params)->changes;
  float planes[4][STRIDE];
  for (int i = 0; i < count; i++) {
    const float alpha = format.alpha ? CLAMP(pixels[i][3], 0, 1) : 1;
    for (int channel = 0; channel < format.colors; channel++)
      planes[channel][i] = alpha > CLFX_LEAST_ALPHA ? pixels[i][channel] / alpha : 0;
    planes[format.colors][i] = alpha;
  }
  for (int channel = 0; channel <= format.colors; channel++) {
    memset(planes[channel] + count, 0, (size_t)LINE_STEP * sizeof(float));
    if (channel < format.colors)
      clfx_curve_line(planes[channel], clfx_curve_between(CLFX_LIGHT_PERCEPTUAL, format.light),
                      count);
  }
  clfx_pack(format, (const float *[]){planes[0], planes[1], planes[2], planes[3]},
            clfx_block_at(&tile->output, x - changes.x, y - changes.y, clfx_pixel_bytes(format)),
            count);
}

void clfx_heal_read_mask(const ClfxTile *tile, Placed mask, int x, int y, int count,
                         guint8 *is_set) {
  const ClfxRect wanted = {x + mask.x, y + mask.y, count, 1};
  const ClfxRect piece =
      clfx_rect_intersect(wanted, clfx_node_bounds(tile->node->inputs[mask.input].node));
  memset(is_set, 0, (size_t)count);
  if (clfx_rect_is_empty(piece))
    return;
  float planes[4 * STRIDE];
  const ClfxLines lines = unpack(tile, mask.input, piece, planes);
  for (int i = 0; lines.channels > 1 && i < piece.width; i += LANES) {
    const Rgba pixel = clfx_lines_pixel(&lines, 0, i);
    vstore(planes + i, (pixel.r + pixel.g + pixel.b) * pixel.a * (1.0f / 3));
  }
  is_set += piece.x - wanted.x;
  for (int i = 0; i < piece.width; i++)
    is_set[i] = planes[i] >= 0.5f;
}

/* What a soft eraser has left half transparent counts too, or it would stay as a ring. */
void clfx_heal_read_transparency(const ClfxTile *tile, int x, int y, int count, guint8 *is_clear) {
  float planes[4 * STRIDE];
  const ClfxLines lines = unpack(tile, 0, (ClfxRect){x, y, count, 1}, planes);
  const float *alpha = clfx_line(&lines, 0, lines.channels - 1);
  for (int i = 0; i < count; i++)
    is_clear[i] = alpha[i] < 0.98f;
}
