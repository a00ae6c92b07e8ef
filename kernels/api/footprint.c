#include "kernels/api/footprint.h"

typedef struct {
  int start, length;
} Span;

static Span fold(int first, int length, int size, ClfxEdge edge) {
  int last = first + length - 1;
  if (edge == CLFX_EDGE_WRAP)
    return length >= size ? (Span){0, size} : (Span){clfx_edge_position(first, size, edge), length};
  if (edge == CLFX_EDGE_MIRROR) {
    const int reflected_last = 2 * (size - 1) - last;
    last = MAX(last, -first);
    first = MIN(first, reflected_last);
  }
  first = CLAMP(first, 0, size - 1);
  return (Span){first, CLAMP(last, 0, size - 1) - first + 1};
}

ClfxFootprint clfx_footprint(const ClfxNode *node, int input, ClfxRect rect) {
  const ClfxNode *from = node->inputs[input].node;
  const ClfxRect window = clfx_node_window(node, input, rect);
  if (clfx_rect_is_empty(window))
    return (ClfxFootprint){0};
  const Span x = fold(window.x, window.width, from->width, node->inputs[input].edge);
  const Span y = fold(window.y, window.height, from->height, node->inputs[input].edge);
  ClfxFootprint footprint = {.rect = {x.start, y.start, x.length, y.length}};
  for (int i = 0; i < 4; i++) {
    const ClfxRect moved = {x.start - i % 2 * from->width, y.start - i / 2 * from->height, x.length,
                            y.length};
    const ClfxRect part = clfx_rect_intersect(moved, clfx_node_bounds(from));
    if (!clfx_rect_is_empty(part))
      footprint.parts[footprint.n_parts++] = part;
  }
  return footprint;
}

ClfxFootprint clfx_footprint_of_rect(ClfxRect rect) {
  return (ClfxFootprint){rect, 1, {rect}};
}

ClfxRect clfx_footprint_bounds(const ClfxFootprint *footprint) {
  ClfxRect bounds = {0};
  for (int i = 0; i < footprint->n_parts; i++)
    bounds = clfx_rect_union(bounds, footprint->parts[i]);
  return bounds;
}
