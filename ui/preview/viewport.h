/* Zoom and pan: which part of a drawable a window of some size shows. */
#pragma once

#include "ui/render/scene.h"

typedef struct {
  double x, y;
} ClfxPoint;

typedef struct {
  ClfxRect drawable;
  int width, height; /* of the window */
  double zoom;
  double center_x, center_y; /* in the drawable */
  ClfxRect fitted;           /* unless it is empty, this part is fitted again after each resize */
  double fitted_limit;       /* the largest zoom that fitting may choose */
} ClfxViewport;

void clfx_viewport_resize(ClfxViewport *viewport, int width, int height);
void clfx_viewport_fit(ClfxViewport *viewport, ClfxRect part, double limit);
/* What lies at (x, y) in the window stays there. */
void clfx_viewport_zoom(ClfxViewport *viewport, double zoom, double x, double y);
void clfx_viewport_pan(ClfxViewport *viewport, double by_x, double by_y);

/* The window in the zoomed drawable, which it may overhang. */
ClfxRect clfx_viewport_window(const ClfxViewport *viewport);
ClfxFrameView clfx_viewport_view(const ClfxViewport *viewport);

ClfxPoint clfx_viewport_to_drawable(const ClfxViewport *viewport, ClfxPoint in_window);
ClfxPoint clfx_viewport_to_window(const ClfxViewport *viewport, ClfxPoint in_drawable);
/* The middle of the picture, in the window: the centre of a pixel. */
ClfxPoint clfx_viewport_middle(const ClfxViewport *viewport);
