#include "ui/preview/canvas.h"

#include "plugin/base/i18n.h"

#include <math.h>

#define LEAST_WIDTH 320
#define LEAST_HEIGHT 240
#define TAG_PADDING 6
#define SPLIT_HANDLE_RADIUS 11
#define TOOL_HANDLE_RADIUS 6

int clfx_canvas_split_x(const ClfxCanvas *canvas) {
  const int x = (int)(canvas->split_position * canvas->viewport.width);
  return CLAMP(x, canvas->place.x, canvas->place.x + canvas->place.width);
}

static gboolean shows_result(const ClfxCanvas *canvas) {
  return canvas->after && canvas->filtered && !canvas->peeking;
}

static ClfxPoint locate(const ClfxCanvas *canvas, ClfxPoint fraction) {
  const ClfxRect drawable = canvas->viewport.drawable;
  return clfx_viewport_to_window(
      &canvas->viewport, (ClfxPoint){fraction.x * drawable.width, fraction.y * drawable.height});
}

gboolean clfx_canvas_locate_point(const ClfxCanvas *canvas, int index, ClfxPoint *point) {
  if (index >= canvas->tool.n_points || !shows_result(canvas))
    return FALSE;
  *point = locate(canvas, canvas->tool.get_point(canvas->tool.data, index));
  return TRUE;
}

gboolean clfx_canvas_locate_line(const ClfxCanvas *canvas, ClfxPoint *tail, ClfxPoint *head) {
  if (!canvas->tool.get_line || !shows_result(canvas))
    return FALSE;
  const ClfxLine line = canvas->tool.get_line(canvas->tool.data);
  const double half = line.length * canvas->viewport.zoom / 2, radians = line.angle * G_PI / 180;
  const ClfxPoint middle = clfx_viewport_middle(&canvas->viewport);
  *tail = (ClfxPoint){middle.x - half * cos(radians), middle.y + half * sin(radians)};
  *head = (ClfxPoint){middle.x + half * cos(radians), middle.y - half * sin(radians)};
  return TRUE;
}

static void paint_columns(const ClfxCanvas *canvas, GBytes *picture, int left, int right) {
  const ClfxRect place = canvas->place;
  const ClfxRect part =
      clfx_rect_intersect(place, (ClfxRect){left, 0, MIN(right, canvas->viewport.width) - left,
                                            canvas->viewport.height});
  if (!picture || clfx_rect_is_empty(part))
    return;
  const guint8 *pixels = g_bytes_get_data(picture, NULL);
  const size_t first =
      (size_t)(part.y - place.y) * (size_t)place.width + (size_t)(part.x - place.x);
  gimp_preview_area_draw(GIMP_PREVIEW_AREA(canvas->widget), part.x, part.y, part.width, part.height,
                         GIMP_RGBA_IMAGE, pixels + first * 4, place.width * 4);
}

static void paint(ClfxCanvas *canvas) {
  const ClfxRect window = clfx_viewport_window(&canvas->viewport);
  const ClfxRect frame = canvas->shown.rect;
  /* A frame of another zoom stays where it is until the next one comes. */
  if (canvas->shown.zoom == canvas->viewport.zoom)
    canvas->place = (ClfxRect){frame.x - window.x, frame.y - window.y, frame.width, frame.height};
  if (!clfx_rect_contains(canvas->place, (ClfxRect){0, 0, window.width, window.height})) {
    const guint8 grey = clfx_widget_backdrop(canvas->widget);
    gimp_preview_area_fill(GIMP_PREVIEW_AREA(canvas->widget), 0, 0, window.width, window.height,
                           grey, grey, grey);
  }
  int divide = window.width;
  if (shows_result(canvas))
    divide = canvas->split ? MAX(clfx_canvas_split_x(canvas), 0) : 0;
  paint_columns(canvas, canvas->before, 0, divide);
  paint_columns(canvas, canvas->after, divide, window.width);
}

/* Light text on a dark plate, which reads on any picture. `align` is 0 where x is its left edge,
 * and 1 where x is its right. */
static void draw_tag(const ClfxCanvas *canvas, cairo_t *cr, const char *text, double x, double y,
                     double align) {
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(canvas->widget, text);
  pango_layout_set_width(layout, (canvas->viewport.width - 4 * CLFX_BORDER) * PANGO_SCALE);
  int width = 0, height = 0;
  pango_layout_get_pixel_size(layout, &width, &height);
  const int left = (int)(x - align * (width + 2 * TAG_PADDING));
  cairo_set_source_rgba(cr, 0, 0, 0, 0.7);
  cairo_rectangle(cr, left, y, width + 2 * TAG_PADDING, height + TAG_PADDING);
  cairo_fill(cr);
  cairo_set_source_rgb(cr, 1, 1, 1);
  cairo_move_to(cr, left + TAG_PADDING, y + TAG_PADDING / 2.0);
  pango_cairo_show_layout(cr, layout);
  cairo_new_path(cr);
}

/* White with a dark rim, which shows on any picture. */
static void stroke_outlined(cairo_t *cr) {
  cairo_set_source_rgba(cr, 0, 0, 0, 0.5);
  cairo_set_line_width(cr, 3);
  cairo_stroke_preserve(cr);
  cairo_set_source_rgb(cr, 1, 1, 1);
  cairo_set_line_width(cr, 1);
  cairo_stroke(cr);
}

static void add_ring(cairo_t *cr, ClfxPoint center) {
  cairo_new_sub_path(cr);
  cairo_arc(cr, center.x, center.y, TOOL_HANDLE_RADIUS, 0, 2 * G_PI);
}

/* The line from the first cross to the second, with a bar across each end. */
static void add_limits(const ClfxCanvas *canvas, cairo_t *cr) {
  ClfxPoint ends[2];
  if (!clfx_canvas_locate_point(canvas, 0, &ends[0]) ||
      !clfx_canvas_locate_point(canvas, 1, &ends[1]))
    return;
  const double angle = atan2(ends[1].y - ends[0].y, ends[1].x - ends[0].x),
               arm = 6 * TOOL_HANDLE_RADIUS;
  cairo_move_to(cr, ends[0].x, ends[0].y);
  cairo_line_to(cr, ends[1].x, ends[1].y);
  for (int i = 0; i < 2; i++) {
    cairo_move_to(cr, ends[i].x - arm * sin(angle), ends[i].y + arm * cos(angle));
    cairo_line_to(cr, ends[i].x + arm * sin(angle), ends[i].y - arm * cos(angle));
  }
}

static void draw_tool(const ClfxCanvas *canvas, cairo_t *cr) {
  ClfxPoint point, tail = canvas->drag_from, head = canvas->drag_to;
  for (int i = 0; clfx_canvas_locate_point(canvas, i, &point); i++) {
    const double x = floor(point.x) + 0.5, y = floor(point.y) + 0.5, arm = 2 * TOOL_HANDLE_RADIUS;
    add_ring(cr, (ClfxPoint){x, y});
    cairo_move_to(cr, x - arm, y);
    cairo_line_to(cr, x + arm, y);
    cairo_move_to(cr, x, y - arm);
    cairo_line_to(cr, x, y + arm);
  }
  if (canvas->tool.n_points == 2)
    add_limits(canvas, cr);
  if (canvas->drag == CLFX_DRAG_NEW_LINE || clfx_canvas_locate_line(canvas, &tail, &head)) {
    add_ring(cr, tail);
    add_ring(cr, head);
    cairo_move_to(cr, tail.x, tail.y);
    cairo_line_to(cr, head.x, head.y);
  }
  stroke_outlined(cr);
}

static void draw_brush(const ClfxCanvas *canvas, cairo_t *cr) {
  const double radius = canvas->tool.get_radius(canvas->tool.data) * canvas->viewport.zoom;
  for (guint i = 0; canvas->drag == CLFX_DRAG_BRUSH && i <= canvas->path->len; i++) {
    const ClfxPoint at =
        i < canvas->path->len
            ? clfx_viewport_to_window(&canvas->viewport, g_array_index(canvas->path, ClfxPoint, i))
            : canvas->drag_to;
    cairo_line_to(cr, at.x, at.y);
  }
  cairo_set_source_rgba(cr, 1, 0.1, 0.1, 0.5);
  cairo_set_line_width(cr, 2 * radius);
  cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
  cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
  cairo_stroke(cr);
  if (canvas->hovers)
    cairo_arc(cr, canvas->drag_to.x, canvas->drag_to.y, radius, 0, 2 * G_PI);
  stroke_outlined(cr);
}

/* The centre of the pixel under the pair of numbers at `index`. */
static ClfxPoint locate_pair(const ClfxCanvas *canvas, const ClfxMatrix *table, size_t index) {
  const ClfxPoint at =
      locate(canvas, (ClfxPoint){table->cells[2 * index], table->cells[2 * index + 1]});
  return (ClfxPoint){floor(at.x) + 0.5, floor(at.y) + 0.5};
}

/* Dark discs, with a plus or a minus. */
static void draw_points(const ClfxCanvas *canvas, cairo_t *cr, const ClfxMatrix *points,
                        gboolean is_on) {
  for (size_t i = 0; points && i < (size_t)points->height; i++) {
    const ClfxPoint at = locate_pair(canvas, points, i);
    const double arm = TOOL_HANDLE_RADIUS - 2.5;
    add_ring(cr, at);
    cairo_set_source_rgb(cr, 0, is_on ? 0.55 : 0, 0);
    cairo_fill_preserve(cr);
    cairo_move_to(cr, at.x - arm, at.y);
    cairo_line_to(cr, at.x + arm, at.y);
    if (is_on) {
      cairo_move_to(cr, at.x, at.y - arm);
      cairo_line_to(cr, at.x, at.y + arm);
    }
    stroke_outlined(cr);
  }
}

static void draw_marks(const ClfxCanvas *canvas, cairo_t *cr) {
  const ClfxMarks marks = canvas->tool.get_marks(canvas->tool.data);
  const gboolean is_dragged = canvas->drag == CLFX_DRAG_BOX;
  if (is_dragged || marks.box) {
    const ClfxPoint a = is_dragged ? canvas->drag_from : locate_pair(canvas, marks.box, 0),
                    b = is_dragged ? canvas->drag_to : locate_pair(canvas, marks.box, 1);
    cairo_rectangle(cr, a.x, a.y, b.x - a.x, b.y - a.y);
    stroke_outlined(cr);
  }
  draw_points(canvas, cr, marks.on, TRUE);
  draw_points(canvas, cr, marks.off, FALSE);
}

static void draw_split(const ClfxCanvas *canvas, cairo_t *cr) {
  const double x = clfx_canvas_split_x(canvas) + 0.5, middle = canvas->viewport.height / 2.0;
  cairo_move_to(cr, x, 0);
  cairo_line_to(cr, x, canvas->viewport.height);
  stroke_outlined(cr);

  cairo_arc(cr, x, middle, SPLIT_HANDLE_RADIUS, 0, 2 * G_PI);
  cairo_fill_preserve(cr);
  cairo_set_source_rgb(cr, 0.2, 0.2, 0.2);
  cairo_stroke(cr);
  for (int side = -1; side <= 1; side += 2) {
    cairo_move_to(cr, x + side * 8, middle);
    cairo_line_to(cr, x + side * 3, middle - 4);
    cairo_line_to(cr, x + side * 3, middle + 4);
  }
  cairo_fill(cr);
  draw_tag(canvas, cr, _("Before"), x - CLFX_SPACING, CLFX_SPACING, 1);
  draw_tag(canvas, cr, _("After"), x + CLFX_SPACING + 1, CLFX_SPACING, 0);
}

static void draw_overlay(void *data, cairo_t *cr) {
  const ClfxCanvas *canvas = data;
  if (canvas->split && shows_result(canvas))
    draw_split(canvas, cr);
  draw_tool(canvas, cr);
  if (canvas->tool.paint)
    draw_brush(canvas, cr);
  if (canvas->tool.get_marks && !canvas->peeking)
    draw_marks(canvas, cr);
  if (canvas->message)
    draw_tag(canvas, cr, canvas->message, canvas->viewport.width / 2.0, 3 * CLFX_BORDER, 0.5);
}

void clfx_canvas_update(ClfxCanvas *canvas) {
  if (canvas->viewport.width <= 1) /* not laid out yet */
    return;
  paint(canvas);
  const ClfxFrameView view = clfx_viewport_view(&canvas->viewport);
  if (!clfx_frame_view_equal(view, canvas->reported)) {
    canvas->reported = view;
    clfx_notify(canvas->moved);
  }
}

static void on_size_allocate(G_GNUC_UNUSED GtkWidget *widget, const GtkAllocation *allocation,
                             void *data) {
  ClfxCanvas *canvas = data;
  if (allocation->width == canvas->viewport.width && allocation->height == canvas->viewport.height)
    return;
  clfx_viewport_resize(&canvas->viewport, allocation->width, allocation->height);
  clfx_canvas_update(canvas);
}

static void replace_picture(GBytes **held, GBytes *picture) {
  g_bytes_unref(*held);
  *held = picture ? g_bytes_ref(picture) : NULL;
}

void clfx_canvas_show(ClfxCanvas *canvas, const ClfxFrame *frame) {
  const gboolean outdated = frame->view.zoom != canvas->viewport.zoom;
  if (outdated) { /* a frame of another zoom has no right place, so it is centred */
    const ClfxRect rect = frame->view.rect;
    canvas->place =
        (ClfxRect){(canvas->viewport.width - rect.width) / 2,
                   (canvas->viewport.height - rect.height) / 2, rect.width, rect.height};
  }
  canvas->shown = frame->view;
  replace_picture(&canvas->before, frame->before);
  replace_picture(&canvas->after, frame->after);
  clfx_canvas_update(canvas);
}

static void canvas_free(void *data) {
  ClfxCanvas *canvas = data;
  g_bytes_unref(canvas->before);
  g_bytes_unref(canvas->after);
  g_free(canvas->message);
  g_array_unref(canvas->path);
  g_free(canvas);
}

ClfxCanvas *clfx_canvas_new(GtkWidget *widget, ClfxRect drawable, ClfxRect start,
                            gboolean actual_size, ClfxListener moved) {
  ClfxCanvas *canvas = clfx_widget_own(widget, g_new(ClfxCanvas, 1), canvas_free);
  *canvas = (ClfxCanvas){.widget = widget,
                         .moved = moved,
                         .viewport = {.drawable = drawable, .width = 1, .height = 1},
                         .filtered = TRUE,
                         .path = g_array_new(FALSE, FALSE, sizeof(ClfxPoint)),
                         .split_position = 0.5};
  clfx_viewport_fit(&canvas->viewport, start, 1);
  if (actual_size) {
    canvas->viewport = (ClfxViewport){.drawable = drawable,
                                      .width = 1,
                                      .height = 1,
                                      .zoom = 1,
                                      .center_x = start.x + start.width / 2.0,
                                      .center_y = start.y + start.height / 2.0};
  }
  gtk_widget_set_size_request(widget, LEAST_WIDTH, LEAST_HEIGHT);
  g_signal_connect_after(widget, "size-allocate", G_CALLBACK(on_size_allocate), canvas);
  clfx_widget_on_draw(widget, draw_overlay, canvas);
  return canvas;
}
