/* The picture in a preview. canvas.c draws frames and handles, canvas-input.c turns the mouse and
 * the keys into zoom, pan, split and a tool's gestures, and toolbar.c holds the buttons below. */
#pragma once

#include "ui/preview/tool.h"
#include "ui/render/renderer.h"
#include "ui/toolkit/widgets.h"

typedef enum {
  CLFX_DRAG_NONE,
  CLFX_DRAG_CLICK, /* the button is down, but the pointer has not moved yet */
  CLFX_DRAG_PAN,
  CLFX_DRAG_SPLIT,
  CLFX_DRAG_POINT,
  CLFX_DRAG_SECOND_POINT,
  CLFX_DRAG_LINE_HEAD,
  CLFX_DRAG_LINE_TAIL,
  CLFX_DRAG_NEW_LINE,
  CLFX_DRAG_BRUSH,
  CLFX_DRAG_BOX,
} ClfxDrag;

/* Freed with its widget. After changing a setting, call clfx_canvas_update(). */
typedef struct {
  GtkWidget *widget;
  ClfxListener moved; /* told when the view has changed */

  /* Settings */
  ClfxViewport viewport;
  gboolean filtered, split;
  char *message; /* shown over the picture; owned */
  ClfxTool tool;

  /* Private */
  ClfxFrameView reported; /* the view that `moved` was last told of */
  ClfxFrameView shown;    /* the view of `before` and `after` */
  ClfxRect place;         /* of the shown frame, in the widget */
  GBytes *before, *after;
  double split_position; /* 0..1 across the widget */
  gboolean peeking;      /* the right button is down, to show the original */
  ClfxDrag drag;
  ClfxPoint drag_from, drag_to; /* in the widget */
  GArray *path;                 /* of the stroke that is being brushed, in the drawable */
  gboolean hovers;              /* the pointer is over the widget, at `drag_to` */
  gboolean tool_was_clicked;    /* whether the last release of a button went to the tool */
} ClfxCanvas;

/* `widget` is a GimpPreviewArea. `start` is the part of the drawable to show at first: all of it,
 * or with `actual_size` its middle at 100%. */
ClfxCanvas *clfx_canvas_new(GtkWidget *widget, ClfxRect drawable, ClfxRect start,
                            gboolean actual_size, ClfxListener moved);
void clfx_canvas_update(ClfxCanvas *canvas);
void clfx_canvas_show(ClfxCanvas *canvas, const ClfxFrame *frame);

/* Where the split line and the handles are in the widget. A function that returns FALSE has found
 * nothing that is shown. */
int clfx_canvas_split_x(const ClfxCanvas *canvas);
gboolean clfx_canvas_locate_point(const ClfxCanvas *canvas, int index, ClfxPoint *point);
gboolean clfx_canvas_locate_line(const ClfxCanvas *canvas, ClfxPoint *tail, ClfxPoint *head);

void clfx_canvas_connect_input(ClfxCanvas *canvas);

/* Freed with its widget. */
typedef struct {
  GtkWidget *widget;
  GtkWidget *zoom;
  ClfxCanvas *canvas;
  ClfxListener switched; /* told when the preview is switched on or off */
} ClfxToolbar;

ClfxToolbar *clfx_toolbar_new(ClfxCanvas *canvas, ClfxListener switched);
void clfx_toolbar_show_zoom(const ClfxToolbar *toolbar);
