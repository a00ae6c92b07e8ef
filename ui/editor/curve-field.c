/* A curve's field: points to drag over a histogram, and the same points as text. */
#include "kernels/weights/pchip.h"
#include "plugin/base/i18n.h"
#include "plugin/recipe/matrix.h"
#include "ui/editor/field.h"

#include <math.h>

#define GRAPH_HEIGHT 200
#define MARGIN 6
#define POINT_RADIUS 4
#define GRAB_REACH 12
#define STEPS 200.0 /* to which a dragged point is rounded, along each side */

typedef struct {
  ClfxField *field;
  GtkWidget *graph;
  int dragged;       /* a point, or -1 */
  ClfxPoint pointer; /* where the drag was last seen */
  int counts[CLFX_HISTOGRAM_BINS];
} CurveField;

/* The widget's pixels for a unit of input and of output. */
static ClfxPoint graph_size(const CurveField *curve) {
  GtkAllocation place;
  gtk_widget_get_allocation(curve->graph, &place);
  return (ClfxPoint){place.width - 2 * MARGIN, place.height - 2 * MARGIN};
}

static ClfxPoint to_graph(const CurveField *curve, double x, double y) {
  const ClfxPoint size = graph_size(curve);
  return (ClfxPoint){MARGIN + x * size.x, MARGIN + (1 - y) * size.y};
}

static ClfxPoint from_graph(const CurveField *curve, double x, double y) {
  const ClfxPoint size = graph_size(curve);
  return (ClfxPoint){round(STEPS * CLAMP((x - MARGIN) / size.x, 0, 1)) / STEPS,
                     round(STEPS * CLAMP(1 - (y - MARGIN) / size.y, 0, 1)) / STEPS};
}

static void line_to(const CurveField *curve, cairo_t *cr, double x, double y) {
  const ClfxPoint point = to_graph(curve, x, y);
  cairo_line_to(cr, point.x, point.y);
}

/* The end bins hold all that is clipped, and would flatten the rest. */
static void draw_histogram(const CurveField *curve, cairo_t *cr) {
  double most = 1;
  for (int bin = 1; bin < CLFX_HISTOGRAM_BINS - 1; bin++)
    most = MAX(most, curve->counts[bin]);
  line_to(curve, cr, 0, 0);
  for (int bin = 0; bin < CLFX_HISTOGRAM_BINS; bin++)
    line_to(curve, cr, bin / (CLFX_HISTOGRAM_BINS - 1.0), MIN(0.9 * curve->counts[bin] / most, 1));
  line_to(curve, cr, 1, 0);
  cairo_set_source_rgb(cr, 0.36, 0.36, 0.36);
  cairo_fill(cr);
}

static void draw_grid(const CurveField *curve, cairo_t *cr) {
  for (int quarter = 0; quarter <= 4; quarter++) {
    line_to(curve, cr, quarter / 4.0, 0);
    line_to(curve, cr, quarter / 4.0, 1);
    cairo_new_sub_path(cr);
    line_to(curve, cr, 0, quarter / 4.0);
    line_to(curve, cr, 1, quarter / 4.0);
    cairo_new_sub_path(cr);
  }
  line_to(curve, cr, 0, 0);
  line_to(curve, cr, 1, 1);
  cairo_set_source_rgba(cr, 1, 1, 1, 0.15);
  cairo_set_line_width(cr, 1);
  cairo_stroke(cr);
}

static void draw(void *data, cairo_t *cr) {
  static const double inks[][3] = {{1, 1, 1}, {1, 0.45, 0.4}, {0.45, 0.9, 0.45}, {0.5, 0.65, 1}};
  const CurveField *curve = data;
  const ClfxMatrix *points = curve->field->value->matrix;
  cairo_set_source_rgb(cr, 0.16, 0.16, 0.16);
  cairo_paint(cr);
  draw_histogram(curve, cr);
  draw_grid(curve, cr);
  const double *ink = inks[curve->field->index % G_N_ELEMENTS(inks)];
  cairo_set_source_rgb(cr, ink[0], ink[1], ink[2]);
  for (int i = 0; i <= STEPS; i++)
    line_to(curve, cr, i / STEPS, clfx_pchip_at(points, i / STEPS));
  cairo_set_line_width(cr, 1.5);
  cairo_stroke(cr);
  for (int i = 0; i < points->height; i++) {
    const ClfxPoint at = to_graph(curve, clfx_point_x(points, i), clfx_point_y(points, i));
    cairo_arc(cr, at.x, at.y, POINT_RADIUS, 0, 2 * G_PI);
    cairo_fill(cr);
  }
}

/* Replaces `removed` points from `index` on by `added`, if any. The entry makes the edit. */
static void splice(const CurveField *curve, int index, int removed, const ClfxPoint *added) {
  const ClfxMatrix *old = curve->field->value->matrix;
  const int count = added != NULL;
  g_autoptr(ClfxMatrix) points = clfx_matrix_new(2, old->height - removed + count);
  for (size_t i = 0; i < (size_t)points->height; i++) {
    const int from = (int)i < index ? (int)i : (int)i - count + removed;
    const gboolean is_new = added && (int)i == index;
    points->cells[2 * i] = is_new ? added->x : clfx_point_x(old, from);
    points->cells[2 * i + 1] = is_new ? added->y : clfx_point_y(old, from);
  }
  g_autofree char *text = clfx_matrix_to_text(points, CLFX_MATRIX_LINE);
  gtk_entry_set_text(GTK_ENTRY(curve->field->control), text);
}

static int point_near(const CurveField *curve, double x, double y) {
  const ClfxMatrix *points = curve->field->value->matrix;
  double nearest = GRAB_REACH;
  int found = -1;
  for (int i = 0; i < points->height; i++) {
    const ClfxPoint at = to_graph(curve, clfx_point_x(points, i), clfx_point_y(points, i));
    /* A point straight above or below counts too: no second one can share its input. */
    const double distance =
        fabs(at.x - x) <= POINT_RADIUS ? fabs(at.x - x) : hypot(at.x - x, at.y - y);
    found = distance < nearest ? i : found;
    nearest = MIN(distance, nearest);
  }
  return found;
}

static gboolean on_press(CurveField *curve, const GdkEventButton *event) {
  const ClfxMatrix *points = curve->field->value->matrix;
  const int near = point_near(curve, event->x, event->y);
  if (event->button == 3 && near >= 0 && points->height > 2)
    splice(curve, near, 1, NULL);
  if (event->button != 1)
    return TRUE;
  curve->dragged = near;
  curve->pointer = (ClfxPoint){event->x, event->y};
  if (near < 0 && points->height < CLFX_MAX_CURVE_POINTS) {
    const ClfxPoint point = from_graph(curve, event->x, event->y);
    for (curve->dragged = 0;
         curve->dragged < points->height && clfx_point_x(points, curve->dragged) < point.x;)
      curve->dragged++;
    splice(curve, curve->dragged, 0, &point);
  }
  return TRUE;
}

/* A point stays between its neighbours. */
static void drag_to(CurveField *curve, double x, double y) {
  const ClfxMatrix *points = curve->field->value->matrix;
  const int index = curve->dragged;
  if (index < 0 || index >= points->height || (x == curve->pointer.x && y == curve->pointer.y))
    return;
  curve->pointer = (ClfxPoint){x, y};
  ClfxPoint point = from_graph(curve, x, y);
  if ((index > 0 && point.x < clfx_point_x(points, index - 1) + 0.5 / STEPS) ||
      (index < points->height - 1 && point.x > clfx_point_x(points, index + 1) - 0.5 / STEPS))
    point.x = clfx_point_x(points, index);
  splice(curve, index, 1, &point);
}

static gboolean on_motion(CurveField *curve, const GdkEventMotion *event) {
  drag_to(curve, event->x, event->y);
  gdk_event_request_motions(event);
  return TRUE;
}

/* A busy program is not sent every motion. */
static gboolean on_release(CurveField *curve, const GdkEventButton *event) {
  drag_to(curve, event->x, event->y);
  curve->dragged = -1;
  return TRUE;
}

void clfx_curve_field_show_histogram(const ClfxField *field, const ClfxHistogram *histogram) {
  CurveField *curve = clfx_widget_owned(field->row);
  memcpy(curve->counts, histogram->counts[field->index % G_N_ELEMENTS(histogram->counts)],
         sizeof curve->counts);
  gtk_widget_queue_draw(curve->graph);
}

GtkWidget *clfx_curve_field_new(ClfxField *field) {
  GtkWidget *box = clfx_column_new(CLFX_SPACING);
  CurveField *curve = clfx_widget_own(box, g_new(CurveField, 1), g_free);
  *curve = (CurveField){
      .field = field, .graph = clfx_pack(box, gtk_drawing_area_new(), FALSE), .dragged = -1};
  gtk_widget_set_size_request(curve->graph, -1, GRAPH_HEIGHT);
  gtk_widget_add_events(curve->graph,
                        GDK_BUTTON_PRESS_MASK | GDK_BUTTON_RELEASE_MASK | GDK_BUTTON1_MOTION_MASK);
  gtk_widget_set_tooltip_text(
      curve->graph, _("Click to add a point, drag to move it, and right-click to remove it"));
  clfx_widget_on_draw(curve->graph, draw, curve);
  g_signal_connect_swapped(curve->graph, "button-press-event", G_CALLBACK(on_press), curve);
  g_signal_connect_swapped(curve->graph, "motion-notify-event", G_CALLBACK(on_motion), curve);
  g_signal_connect_swapped(curve->graph, "button-release-event", G_CALLBACK(on_release), curve);
  clfx_pack(box, clfx_text_field_new(field), FALSE);
  g_signal_connect_swapped(field->control, "changed", G_CALLBACK(gtk_widget_queue_draw),
                           curve->graph);
  return box;
}
