/* A stroke is a row of five numbers: its two ends, as fractions of the picture's sides, and its
 * radius, as a fraction of the longer side. */
#include "kernels/passes/heal/heal.h"

typedef struct {
  double x, y, along_x, along_y, radius; /* as columns and rows */
} Stroke;

static Stroke stroke_at(const Healing *by, const ClfxMatrix *strokes, int index, int grow) {
  const double *cells = strokes->cells + (size_t)index * CLFX_STROKE_NUMBERS;
  /* At this radius it holds a pixel's centre wherever it lies. */
  const double radius = MAX(cells[4] * MAX(by->width, by->height), 0.75) + grow;
  return (Stroke){cells[0] * by->width - 0.5, cells[1] * by->height - 0.5,
                  (cells[2] - cells[0]) * by->width, (cells[3] - cells[1]) * by->height, radius};
}

static ClfxRect bounds_of(Stroke stroke) {
  const int left = (int)ceil(stroke.x + MIN(stroke.along_x, 0) - stroke.radius),
            top = (int)ceil(stroke.y + MIN(stroke.along_y, 0) - stroke.radius);
  return (ClfxRect){left, top,
                    (int)floor(stroke.x + MAX(stroke.along_x, 0) + stroke.radius) - left + 1,
                    (int)floor(stroke.y + MAX(stroke.along_y, 0) + stroke.radius) - top + 1};
}

ClfxRect clfx_strokes_bounds(const Healing *by, const ClfxMatrix *strokes) {
  ClfxRect bounds = {0};
  for (int i = 0; strokes && i < strokes->height; i++)
    bounds = clfx_rect_union(bounds, bounds_of(stroke_at(by, strokes, i, 0)));
  return bounds;
}

static void paint_row(Stroke stroke, int y, ClfxRect part, guint8 *row) {
  const double down = y - stroke.y, per_square = 1 / (stroke.along_x * stroke.along_x +
                                                      stroke.along_y * stroke.along_y + 1e-12);
  for (int i = 0; i < part.width; i++) {
    const double across = part.x + i - stroke.x;
    const double t = CLAMP((across * stroke.along_x + down * stroke.along_y) * per_square, 0, 1);
    const double dx = across - t * stroke.along_x, dy = down - t * stroke.along_y;
    if (dx * dx + dy * dy <= stroke.radius * stroke.radius)
      row[i] = 1;
  }
}

void clfx_strokes_paint(const Healing *by, const ClfxMatrix *strokes, int grow, guint8 *map,
                        ClfxRect rect) {
  for (int i = 0; strokes && i < strokes->height; i++) {
    const Stroke stroke = stroke_at(by, strokes, i, grow);
    const ClfxRect part = clfx_rect_intersect(bounds_of(stroke), rect);
    for (int y = part.y; part.width > 0 && y < part.y + part.height; y++)
      paint_row(stroke, y, part, map + (size_t)(y - rect.y) * rect.width + (part.x - rect.x));
  }
}
