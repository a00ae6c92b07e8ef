/* The picture in a preview: it draws frames, and turns the mouse into zoom, pan, split and picks.
 */
#pragma once

#include "ui/preview/viewport.h"
#include "ui/render/renderer.h"
#include "ui/toolkit/widgets.h"

typedef enum { CLFX_DRAG_NONE, CLFX_DRAG_CLICK, CLFX_DRAG_PAN, CLFX_DRAG_SPLIT } ClfxDrag;

/* Freed with its widget. After changing a setting, call clfx_canvas_update(). */
typedef struct {
  GtkWidget *widget;
  ClfxListener moved; /* told when the view has changed */

  /* Settings */
  ClfxViewport viewport;
  gboolean filtered, split;
  char *message;                            /* shown over the picture; owned */
  void (*picked)(void *data, int x, int y); /* a click in the drawable; may be NULL */
  void *picked_data;

  /* Private */
  ClfxFrameView reported, shown;
  ClfxRect place; /* of the shown frame, in the widget */
  GBytes *before, *after;
  double split_position; /* 0..1 across the widget */
  gboolean peeking;
  ClfxDrag drag;
  double drag_x, drag_y;
} ClfxCanvas;

/* `widget` is a GimpPreviewArea. `start` is the part of the drawable to show at first. */
ClfxCanvas *clfx_canvas_new(GtkWidget *widget, ClfxRect drawable, ClfxRect start,
                            ClfxListener moved);
void clfx_canvas_update(ClfxCanvas *canvas);
void clfx_canvas_show(ClfxCanvas *canvas, const ClfxFrame *frame);

/* For canvas-input.c. */
int clfx_canvas_split_x(const ClfxCanvas *canvas);
void clfx_canvas_connect_input(ClfxCanvas *canvas);
