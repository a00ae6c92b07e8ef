/* Rectangles of pixels. One with no width or no height is empty. */
#pragma once

#include <glib.h>

#define CLFX_MAX_SIDE 524288 /* pixels; GIMP's own limit */

typedef struct {
  int x, y, width, height;
} ClfxRect;

static inline gboolean clfx_rect_is_empty(ClfxRect rect) {
  return rect.width <= 0 || rect.height <= 0;
}

static inline gboolean clfx_rect_equal(ClfxRect a, ClfxRect b) {
  return a.x == b.x && a.y == b.y && a.width == b.width && a.height == b.height;
}

static inline size_t clfx_rect_area(ClfxRect rect) {
  return clfx_rect_is_empty(rect) ? 0 : (size_t)rect.width * (size_t)rect.height;
}

static inline ClfxRect clfx_rect_grow(ClfxRect rect, int by_x, int by_y) {
  return (ClfxRect){rect.x - by_x, rect.y - by_y, rect.width + 2 * by_x, rect.height + 2 * by_y};
}

static inline ClfxRect clfx_rect_intersect(ClfxRect a, ClfxRect b) {
  const int x = MAX(a.x, b.x), y = MAX(a.y, b.y);
  const int right = MIN(a.x + a.width, b.x + b.width);
  const int bottom = MIN(a.y + a.height, b.y + b.height);
  return (ClfxRect){x, y, MAX(right - x, 0), MAX(bottom - y, 0)};
}

static inline ClfxRect clfx_rect_union(ClfxRect a, ClfxRect b) {
  if (clfx_rect_is_empty(a) || clfx_rect_is_empty(b))
    return clfx_rect_is_empty(a) ? b : a;
  const int x = MIN(a.x, b.x), y = MIN(a.y, b.y);
  return (ClfxRect){x, y, MAX(a.x + a.width, b.x + b.width) - x,
                    MAX(a.y + a.height, b.y + b.height) - y};
}

static inline gboolean clfx_rect_contains(ClfxRect outer, ClfxRect inner) {
  return clfx_rect_area(clfx_rect_intersect(outer, inner)) == clfx_rect_area(inner);
}

static inline int clfx_divide_up(int value, int divisor) {
  return (value + divisor - 1) / divisor;
}

static inline int clfx_round_up(int value, int multiple) {
  return clfx_divide_up(value, multiple) * multiple;
}
