/* The mouse and the keyboard in a preview. */
#include "ui/preview/canvas.h"

#include <gdk/gdkkeysyms.h>
#include <math.h>

#define SPLIT_REACH 12 /* how near the pointer must be to grab the line */
#define CLICK_REACH 3  /* how far it may slip in a click */
#define KEY_PAN 64

enum { BUTTON_LEFT = 1, BUTTON_MIDDLE, BUTTON_RIGHT };

static gboolean is_on_split(const ClfxCanvas *canvas, double x) {
  return canvas->split && canvas->filtered && fabs(x - clfx_canvas_split_x(canvas)) <= SPLIT_REACH;
}

static void update_cursor(const ClfxCanvas *canvas, double x) {
  GdkCursorType type = canvas->picked ? GDK_CROSSHAIR : GDK_HAND1;
  if (canvas->drag == CLFX_DRAG_PAN)
    type = GDK_FLEUR;
  else if (canvas->drag == CLFX_DRAG_SPLIT || is_on_split(canvas, x))
    type = GDK_SB_H_DOUBLE_ARROW;
  GdkCursor *cursor = gdk_cursor_new_for_display(gtk_widget_get_display(canvas->widget), type);
  gdk_window_set_cursor(gtk_widget_get_window(canvas->widget), cursor);
  gdk_cursor_unref(cursor);
}

static gboolean on_press(GtkWidget *widget, const GdkEventButton *event, void *data) {
  ClfxCanvas *canvas = data;
  ClfxViewport *viewport = &canvas->viewport;
  gtk_widget_grab_focus(widget);
  if (event->button == BUTTON_RIGHT) {
    canvas->peeking = TRUE;
  } else if (event->type == GDK_2BUTTON_PRESS) {
    canvas->drag = CLFX_DRAG_NONE;
    if (viewport->zoom == 1)
      clfx_viewport_fit(viewport, viewport->drawable, INFINITY);
    else
      clfx_viewport_zoom(viewport, 1, event->x, event->y);
  } else if (event->button == BUTTON_LEFT) {
    canvas->drag = is_on_split(canvas, event->x) ? CLFX_DRAG_SPLIT : CLFX_DRAG_CLICK;
  } else {
    canvas->drag = CLFX_DRAG_PAN;
  }
  canvas->drag_x = event->x;
  canvas->drag_y = event->y;
  clfx_canvas_update(canvas);
  return TRUE;
}

static gboolean on_motion(G_GNUC_UNUSED GtkWidget *widget, const GdkEventMotion *event,
                          void *data) {
  ClfxCanvas *canvas = data;
  const double by_x = canvas->drag_x - event->x, by_y = canvas->drag_y - event->y;
  if (canvas->drag == CLFX_DRAG_CLICK && hypot(by_x, by_y) > CLICK_REACH)
    canvas->drag = CLFX_DRAG_PAN;
  if (canvas->drag == CLFX_DRAG_PAN) {
    clfx_viewport_pan(&canvas->viewport, by_x, by_y);
    canvas->drag_x = event->x;
    canvas->drag_y = event->y;
    clfx_canvas_update(canvas);
  } else if (canvas->drag == CLFX_DRAG_SPLIT) {
    canvas->split_position = CLAMP((event->x + 0.5) / canvas->viewport.width, 0, 1);
    clfx_canvas_update(canvas);
  }
  update_cursor(canvas, event->x);
  gdk_event_request_motions(event);
  return TRUE;
}

static void pick(const ClfxCanvas *canvas, double at_x, double at_y) {
  const ClfxViewport *viewport = &canvas->viewport;
  const ClfxRect window = clfx_viewport_window(viewport);
  const int x = (int)floor((window.x + floor(at_x) + 0.5) / viewport->zoom);
  const int y = (int)floor((window.y + floor(at_y) + 0.5) / viewport->zoom);
  if (clfx_rect_contains(viewport->drawable, (ClfxRect){x, y, 1, 1}))
    canvas->picked(canvas->picked_data, x, y);
}

static gboolean on_release(G_GNUC_UNUSED GtkWidget *widget, const GdkEventButton *event,
                           void *data) {
  ClfxCanvas *canvas = data;
  if (canvas->drag == CLFX_DRAG_CLICK && canvas->picked)
    pick(canvas, event->x, event->y);
  canvas->drag = CLFX_DRAG_NONE;
  canvas->peeking = FALSE;
  update_cursor(canvas, event->x);
  clfx_canvas_update(canvas);
  return TRUE;
}

static gboolean on_scroll(G_GNUC_UNUSED GtkWidget *widget, const GdkEventScroll *event,
                          void *data) {
  ClfxCanvas *canvas = data;
  if (event->direction != GDK_SCROLL_UP && event->direction != GDK_SCROLL_DOWN)
    return FALSE;
  const double zoom = gimp_zoom_model_zoom_step(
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
                                    GDK_POINTER_MOTION_MASK | GDK_POINTER_MOTION_HINT_MASK);
  g_signal_connect(widget, "button-press-event", G_CALLBACK(on_press), canvas);
  g_signal_connect(widget, "motion-notify-event", G_CALLBACK(on_motion), canvas);
  g_signal_connect(widget, "button-release-event", G_CALLBACK(on_release), canvas);
  g_signal_connect(widget, "scroll-event", G_CALLBACK(on_scroll), canvas);
  g_signal_connect(widget, "key-press-event", G_CALLBACK(on_key), canvas);
}
