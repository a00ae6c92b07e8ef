#include "ui/preview/viewport.h"

#include <math.h>

#define MAX_ZOOM 32.0

static int zoomed(int length, double zoom) {
  return MAX((int)floor(length * zoom + 1e-6), 1);
}

static double fitting_zoom(const ClfxViewport *viewport, ClfxRect part) {
  return MIN((double)viewport->width / part.width, (double)viewport->height / part.height);
}

static double clamp_center(double center, int length, int window, double zoom) {
  const double half = MIN(window / zoom, length) / 2;
  return CLAMP(center, half, length - half);
}

static void move_center(ClfxViewport *viewport, double x, double y) {
  viewport->center_x = clamp_center(x, viewport->drawable.width, viewport->width, viewport->zoom);
  viewport->center_y = clamp_center(y, viewport->drawable.height, viewport->height, viewport->zoom);
}

void clfx_viewport_resize(ClfxViewport *viewport, int width, int height) {
  viewport->width = MAX(width, 1);
  viewport->height = MAX(height, 1);
  if (clfx_rect_is_empty(viewport->fitted))
    move_center(viewport, viewport->center_x, viewport->center_y);
  else
    clfx_viewport_fit(viewport, viewport->fitted, viewport->fitted_limit);
}

void clfx_viewport_fit(ClfxViewport *viewport, ClfxRect part, double limit) {
  viewport->zoom = MIN(fitting_zoom(viewport, part), MIN(limit, MAX_ZOOM));
  viewport->fitted = part;
  viewport->fitted_limit = limit;
  move_center(viewport, part.x + part.width / 2.0, part.y + part.height / 2.0);
}

void clfx_viewport_zoom(ClfxViewport *viewport, double zoom, double x, double y) {
  const ClfxRect window = clfx_viewport_window(viewport);
  const double fixed_x = (window.x + x) / viewport->zoom, fixed_y = (window.y + y) / viewport->zoom;
  const double least = MIN(fitting_zoom(viewport, viewport->drawable), 1) / 4;
  viewport->zoom = CLAMP(zoom, least, MAX_ZOOM);
  viewport->fitted = (ClfxRect){0};
  move_center(viewport, fixed_x + (viewport->width / 2.0 - x) / viewport->zoom,
              fixed_y + (viewport->height / 2.0 - y) / viewport->zoom);
}

void clfx_viewport_pan(ClfxViewport *viewport, double by_x, double by_y) {
  const ClfxRect before = clfx_viewport_window(viewport);
  move_center(viewport, viewport->center_x + by_x / viewport->zoom,
              viewport->center_y + by_y / viewport->zoom);
  if (!clfx_rect_equal(before, clfx_viewport_window(viewport)))
    viewport->fitted = (ClfxRect){0};
}

static int window_start(double center, int length, int window, double zoom) {
  const int spare = zoomed(length, zoom) - window;
  const int start = (int)floor(center * zoom - window / 2.0 + 0.5);
  return spare <= 0 ? spare / 2 : CLAMP(start, 0, spare);
}

ClfxRect clfx_viewport_window(const ClfxViewport *viewport) {
  return (ClfxRect){
      window_start(viewport->center_x, viewport->drawable.width, viewport->width, viewport->zoom),
      window_start(viewport->center_y, viewport->drawable.height, viewport->height, viewport->zoom),
      viewport->width, viewport->height};
}

ClfxFrameView clfx_viewport_view(const ClfxViewport *viewport) {
  const ClfxRect whole = {0, 0, zoomed(viewport->drawable.width, viewport->zoom),
                          zoomed(viewport->drawable.height, viewport->zoom)};
  return (ClfxFrameView){viewport->zoom,
                         clfx_rect_intersect(clfx_viewport_window(viewport), whole)};
}

ClfxPoint clfx_viewport_to_drawable(const ClfxViewport *viewport, ClfxPoint in_window) {
  const ClfxRect window = clfx_viewport_window(viewport);
  return (ClfxPoint){(window.x + in_window.x) / viewport->zoom,
                     (window.y + in_window.y) / viewport->zoom};
}

ClfxPoint clfx_viewport_to_window(const ClfxViewport *viewport, ClfxPoint in_drawable) {
  const ClfxRect window = clfx_viewport_window(viewport);
  return (ClfxPoint){in_drawable.x * viewport->zoom - window.x,
                     in_drawable.y * viewport->zoom - window.y};
}

ClfxPoint clfx_viewport_middle(const ClfxViewport *viewport) {
  const ClfxRect window = clfx_viewport_window(viewport), view = clfx_viewport_view(viewport).rect;
  return (ClfxPoint){floor(view.x - window.x + view.width / 2.0) + 0.5,
                     floor(view.y - window.y + view.height / 2.0) + 0.5};
}
