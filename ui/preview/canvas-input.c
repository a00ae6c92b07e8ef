/* The mouse and the keyboard in a preview. */
#include "ui/preview/canvas.h"

#include <gdk/gdkkeysyms.h>
#include <math.h>

#define GRAB_REACH 12 /* how near the pointer must be to grab a handle or the split line */
#define CLICK_REACH 3 /* how far the pointer may slip in a click */
#define KEY_PAN 64

enum { BUTTON_LEFT = 1, BUTTON_MIDDLE, BUTTON_RIGHT };

/* The centre of the pixel that an event names. */
static ClfxPoint pointer_at(double x, double y) {
  return (ClfxPoint){floor(x) + 0.5, floor(y) + 0.5};
}

static double distance(ClfxPoint a, ClfxPoint b) {
  return hypot(a.x - b.x, a.y - b.y);
}

/* What the left button would grab at `pointer`. */
static ClfxDrag drag_at(const ClfxCanvas *canvas, ClfxPoint pointer) {
  ClfxPoint point, tail, head;
  for (int i = canvas->tool.n_points - 1; i >= 0; i--)
    if (clfx_canvas_locate_point(canvas, i, &point) && distance(pointer, point) <= GRAB_REACH)
      return i ? CLFX_DRAG_SECOND_POINT : CLFX_DRAG_POINT;
  if (clfx_canvas_locate_line(canvas, &tail, &head) &&
      MIN(distance(pointer, head), distance(pointer, tail)) <= GRAB_REACH)
    return distance(pointer, head) <= distance(pointer, tail) ? CLFX_DRAG_LINE_HEAD
                                                              : CLFX_DRAG_LINE_TAIL;
  if (canvas->split && canvas->filtered &&
      fabs(pointer.x - clfx_canvas_split_x(canvas)) <= GRAB_REACH)
    return CLFX_DRAG_SPLIT;
  return canvas->tool.paint ? CLFX_DRAG_BRUSH : CLFX_DRAG_CLICK;
}

static void update_cursor(const ClfxCanvas *canvas, ClfxPoint pointer) {
  const ClfxDrag drag = canvas->drag == CLFX_DRAG_NONE ? drag_at(canvas, pointer) : canvas->drag;
  GdkCursorType type = GDK_FLEUR;
  if (drag == CLFX_DRAG_CLICK)
    type = canvas->tool.click ? GDK_CROSSHAIR : GDK_HAND1;
  else if (drag == CLFX_DRAG_BRUSH)
    type = GDK_CROSSHAIR;
  else if (drag == CLFX_DRAG_SPLIT)
    type = GDK_SB_H_DOUBLE_ARROW;
  clfx_widget_set_cursor(canvas->widget, type);
}

static void on_double_click(ClfxCanvas *canvas, const GdkEventButton *event) {
  ClfxViewport *viewport = &canvas->viewport;
  canvas->drag = CLFX_DRAG_NONE;
  if (canvas->tool_was_clicked && canvas->tool.retract_click)
    canvas->tool.retract_click(canvas->tool.data);
  if (viewport->zoom == 1)
    clfx_viewport_fit(viewport, viewport->drawable, INFINITY);
  else
    clfx_viewport_zoom(viewport, 1, event->x, event->y);
}

/* Points closer than `spacing` to the last add nothing to the stroke's shape. */
static void extend_path(const ClfxCanvas *canvas, ClfxPoint pointer, double spacing) {
  const ClfxPoint at = clfx_viewport_to_drawable(&canvas->viewport, pointer);
  GArray *path = canvas->path;
  if (path->len == 0 || distance(at, g_array_index(path, ClfxPoint, path->len - 1)) > spacing)
    g_array_append_val(path, at);
}

static gboolean on_press(GtkWidget *widget, const GdkEventButton *event, void *data) {
  ClfxCanvas *canvas = data;
  gtk_widget_grab_focus(widget);
  canvas->drag_from = canvas->drag_to = pointer_at(event->x, event->y);
  if (event->button == BUTTON_RIGHT)
    canvas->peeking = TRUE;
  else if (event->type == GDK_2BUTTON_PRESS)
    on_double_click(canvas, event);
  else if (event->button != BUTTON_LEFT)
    canvas->drag = CLFX_DRAG_PAN;
  else if (event->state & GDK_SHIFT_MASK && canvas->tool.set_line)
    canvas->drag = CLFX_DRAG_NEW_LINE;
  else
    canvas->drag = drag_at(canvas, canvas->drag_from);
  g_array_set_size(canvas->path, 0);
  extend_path(canvas, canvas->drag_from, 0);
  clfx_canvas_update(canvas);
  return TRUE;
}

/* Sets the tool's line to `times` the vector from `tail` to `head`, both in widget coordinates. */
static void set_line(const ClfxCanvas *canvas, ClfxPoint tail, ClfxPoint head, double times) {
  canvas->tool.set_line(canvas->tool.data,
                        (ClfxLine){times * distance(tail, head) / canvas->viewport.zoom,
                                   atan2(tail.y - head.y, head.x - tail.x) * 180 / G_PI});
}

static ClfxPoint fraction_at(const ClfxCanvas *canvas, ClfxPoint pointer) {
  const ClfxRect drawable = canvas->viewport.drawable;
  const ClfxPoint at = clfx_viewport_to_drawable(&canvas->viewport, pointer);
  return (ClfxPoint){at.x / drawable.width, at.y / drawable.height};
}

static void drag_to(ClfxCanvas *canvas, ClfxPoint pointer) {
  const ClfxPoint last = canvas->drag_to, middle = clfx_viewport_middle(&canvas->viewport);
  canvas->drag_to = pointer;
  if (canvas->drag == CLFX_DRAG_CLICK && canvas->tool.set_box)
    canvas->drag = CLFX_DRAG_BOX;
  switch (canvas->drag) {
  case CLFX_DRAG_NONE:
    return;
  case CLFX_DRAG_CLICK:
  case CLFX_DRAG_PAN:
    canvas->drag = CLFX_DRAG_PAN;
    clfx_viewport_pan(&canvas->viewport, last.x - pointer.x, last.y - pointer.y);
    break;
  case CLFX_DRAG_SPLIT:
    canvas->split_position = CLAMP(pointer.x / canvas->viewport.width, 0, 1);
    break;
  case CLFX_DRAG_POINT:
  case CLFX_DRAG_SECOND_POINT:
    canvas->tool.set_point(canvas->tool.data, canvas->drag == CLFX_DRAG_SECOND_POINT,
                           fraction_at(canvas, pointer));
    break;
  case CLFX_DRAG_LINE_HEAD:
    set_line(canvas, middle, pointer, 2);
    break;
  case CLFX_DRAG_LINE_TAIL:
    set_line(canvas, pointer, middle, 2);
    break;
  case CLFX_DRAG_BRUSH:
    extend_path(
        canvas, pointer,
        MAX(canvas->tool.get_radius(canvas->tool.data), GRAB_REACH / canvas->viewport.zoom));
    break;
  case CLFX_DRAG_BOX:
    break;
  case CLFX_DRAG_NEW_LINE:
    set_line(canvas, canvas->drag_from, pointer, 1);
    break;
  }
  clfx_canvas_update(canvas);
}

/* A drag begins only once the pointer has left the place of the press. */
static void follow_pointer(ClfxCanvas *canvas, ClfxPoint pointer) {
  const gboolean has_begun = distance(canvas->drag_from, canvas->drag_to) > 0;
  if (canvas->drag != CLFX_DRAG_NONE &&
      (has_begun || distance(canvas->drag_from, pointer) > CLICK_REACH))
    drag_to(canvas, pointer);
}

static gboolean on_motion(G_GNUC_UNUSED GtkWidget *widget, const GdkEventMotion *event,
                          void *data) {
  ClfxCanvas *canvas = data;
  const ClfxPoint pointer = pointer_at(event->x, event->y);
  follow_pointer(canvas, pointer);
  canvas->hovers = TRUE;
  if (canvas->tool.paint && canvas->drag == CLFX_DRAG_NONE) {
    canvas->drag_to = pointer;
    gtk_widget_queue_draw(canvas->widget);
  }
  update_cursor(canvas, pointer);
  gdk_event_request_motions(event);
  return TRUE;
}

static gboolean on_leave(GtkWidget *widget, G_GNUC_UNUSED const GdkEvent *event, void *data) {
  ((ClfxCanvas *)data)->hovers = FALSE;
  gtk_widget_queue_draw(widget);
  return FALSE;
}

static gboolean on_release(G_GNUC_UNUSED GtkWidget *widget, const GdkEventButton *event,
                           void *data) {
  ClfxCanvas *canvas = data;
  const ClfxPoint pointer = pointer_at(event->x, event->y);
  follow_pointer(canvas, pointer); /* a busy program is not sent every motion */
  const ClfxPoint at = clfx_viewport_to_drawable(&canvas->viewport, pointer);
  const ClfxRect pixel = {(int)floor(at.x), (int)floor(at.y), 1, 1};
  canvas->tool_was_clicked = canvas->drag == CLFX_DRAG_CLICK && canvas->tool.click &&
                             clfx_rect_contains(canvas->viewport.drawable, pixel);
  if (canvas->tool_was_clicked)
    canvas->tool.click(canvas->tool.data, at, event->state);
  if (canvas->drag == CLFX_DRAG_BOX)
    canvas->tool.set_box(canvas->tool.data, fraction_at(canvas, canvas->drag_from),
                         fraction_at(canvas, pointer));
  if (canvas->drag == CLFX_DRAG_BRUSH) {
    extend_path(canvas, canvas->drag_to, 0);
    canvas->drag = CLFX_DRAG_NONE; /* the tool may open a dialog */
    canvas->tool.paint(canvas->tool.data, canvas->path, event->state);
    canvas->tool_was_clicked = canvas->path->len == 1;
  }
  canvas->drag = CLFX_DRAG_NONE;
  canvas->peeking = FALSE;
  update_cursor(canvas, pointer);
  clfx_canvas_update(canvas);
  return TRUE;
}

static gboolean on_scroll(G_GNUC_UNUSED GtkWidget *widget, const GdkEventScroll *event,
                          void *data) {
  ClfxCanvas *canvas = data;
  if (event->direction != GDK_SCROLL_UP && event->direction != GDK_SCROLL_DOWN)
    return FALSE;
  const double zoom = clfx_zoom_step(
      event->direction == GDK_SCROLL_UP ? GIMP_ZOOM_IN : GIMP_ZOOM_OUT, canvas->viewport.zoom);
  clfx_viewport_zoom(&canvas->viewport, zoom, event->x, event->y);
  clfx_canvas_update(canvas);
  return TRUE;
}

static gboolean on_key(G_GNUC_UNUSED GtkWidget *widget, const GdkEventKey *event, void *data) {
  ClfxCanvas *canvas = data;
  const int x = (event->keyval == GDK_KEY_Right) - (event->keyval == GDK_KEY_Left);
  const int y = (event->keyval == GDK_KEY_Down) - (event->keyval == GDK_KEY_Up);
  if (x == 0 && y == 0)
    return FALSE;
  clfx_viewport_pan(&canvas->viewport, x * KEY_PAN, y * KEY_PAN);
  clfx_canvas_update(canvas);
  return TRUE;
}

void clfx_canvas_connect_input(ClfxCanvas *canvas) {
  GtkWidget *widget = canvas->widget;
  gtk_widget_set_can_focus(widget, TRUE);
  gtk_widget_add_events(widget, GDK_BUTTON_PRESS_MASK | GDK_BUTTON_RELEASE_MASK | GDK_SCROLL_MASK |
                                    GDK_LEAVE_NOTIFY_MASK | GDK_POINTER_MOTION_MASK |
                                    GDK_POINTER_MOTION_HINT_MASK);
  g_signal_connect(widget, "button-press-event", G_CALLBACK(on_press), canvas);
  g_signal_connect(widget, "motion-notify-event", G_CALLBACK(on_motion), canvas);
  g_signal_connect(widget, "leave-notify-event", G_CALLBACK(on_leave), canvas);
  g_signal_connect(widget, "button-release-event", G_CALLBACK(on_release), canvas);
  g_signal_connect(widget, "scroll-event", G_CALLBACK(on_scroll), canvas);
  g_signal_connect(widget, "key-press-event", G_CALLBACK(on_key), canvas);
}
