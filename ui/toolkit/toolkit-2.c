#include "ui/toolkit/toolkit.h"

void clfx_toolkit_start(void) {
}

GtkWidget *clfx_row_new(int spacing) {
  return gtk_hbox_new(FALSE, spacing);
}

GtkWidget *clfx_column_new(int spacing) {
  return gtk_vbox_new(FALSE, spacing);
}

GtkWidget *clfx_rule_new(void) {
  return gtk_hseparator_new();
}

GtkWidget *clfx_slider_new(GtkAdjustment *adjustment) {
  return gtk_hscale_new(adjustment);
}

GtkWidget *clfx_scrollbar_new(GtkOrientation orientation) {
  return orientation == GTK_ORIENTATION_HORIZONTAL ? gtk_hscrollbar_new(NULL)
                                                   : gtk_vscrollbar_new(NULL);
}

GtkWidget *clfx_grid_new(void) {
  return gtk_table_new(1, 1, FALSE);
}

void clfx_grid_attach(GtkWidget *grid, GtkWidget *child, GdkRectangle cells, gboolean widens) {
  gtk_table_attach(GTK_TABLE(grid), child, (guint)cells.x, (guint)(cells.x + cells.width),
                   (guint)cells.y, (guint)(cells.y + cells.height),
                   widens ? GTK_EXPAND | GTK_FILL : GTK_FILL, GTK_FILL, 0, 0);
}

GtkListStore *clfx_int_store_new(void) {
  return gimp_int_store_new();
}

GtkWidget *clfx_padded(GtkWidget *child, int top, int left, int right) {
  GtkWidget *frame = gtk_alignment_new(0, 0, 1, 1);
  gtk_alignment_set_padding(GTK_ALIGNMENT(frame), (guint)top, 0, (guint)left, (guint)right);
  gtk_container_add(GTK_CONTAINER(frame), child);
  return frame;
}

void clfx_label_align(GtkWidget *label, float y) {
  gtk_misc_set_alignment(GTK_MISC(label), 0, y);
}

void clfx_label_wrap(GtkWidget *label, int width) {
  gtk_label_set_line_wrap(GTK_LABEL(label), TRUE);
  gtk_widget_set_size_request(label, width, -1);
}

static void set_font(GtkWidget *widget, const char *name) {
  g_autoptr(PangoFontDescription) font = name ? pango_font_description_from_string(name) : NULL;
  gtk_widget_modify_font(widget, font);
}

void clfx_entry_set_bold(GtkWidget *entry, gboolean bold) {
  set_font(entry, bold ? "Bold" : NULL);
}

void clfx_text_view_set_monospace(GtkWidget *view) {
  set_font(view, "Monospace");
}

GtkWidget *clfx_scrolled_window_new(GtkPolicyType across) {
  return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hadjustment", NULL, "vadjustment", NULL,
                      "hscrollbar-policy", across, "vscrollbar-policy", GTK_POLICY_AUTOMATIC, NULL);
}

static void place_menu(G_GNUC_UNUSED GtkMenu *menu, int *x, int *y, gboolean *push_in,
                       void *button) {
  GtkAllocation allocation;
  gtk_widget_get_allocation(button, &allocation);
  gdk_window_get_origin(gtk_widget_get_window(button), x, y);
  *x += allocation.x;
  *y += allocation.y + allocation.height;
  *push_in = TRUE;
}

void clfx_menu_pop_up(GtkWidget *menu, GtkWidget *button) {
  gtk_menu_popup(GTK_MENU(menu), NULL, NULL, place_menu, button, 0, gtk_get_current_event_time());
}

#define RGB_OF(color) (&(GimpRGB){(color)[0], (color)[1], (color)[2], 1})

GtkWidget *clfx_color_button_new(const char *title, int width, int height, const double color[3]) {
  return gimp_color_button_new(title, width, height, RGB_OF(color), GIMP_COLOR_AREA_FLAT);
}

void clfx_color_button_get(GtkWidget *button, double color[3]) {
  GimpRGB rgb;
  gimp_color_button_get_color(GIMP_COLOR_BUTTON(button), &rgb);
  color[0] = rgb.r;
  color[1] = rgb.g;
  color[2] = rgb.b;
}

void clfx_color_button_set(GtkWidget *button, const double color[3]) {
  gimp_color_button_set_color(GIMP_COLOR_BUTTON(button), RGB_OF(color));
}

GtkWidget *clfx_color_area_new(const double color[3]) {
  return gimp_color_area_new(RGB_OF(color), GIMP_COLOR_AREA_FLAT, 0);
}

static gboolean on_expose(GtkWidget *widget, const GdkEventExpose *event, void *data) {
  cairo_t *cr = gdk_cairo_create(gtk_widget_get_window(widget));
  gdk_cairo_region(cr, event->region);
  cairo_clip(cr);
  ((ClfxDraw)g_object_get_data(G_OBJECT(widget), "clfx-draw"))(data, cr);
  cairo_destroy(cr);
  return FALSE;
}

void clfx_widget_on_draw(GtkWidget *widget, ClfxDraw draw, void *data) {
  g_object_set_data(G_OBJECT(widget), "clfx-draw", (void *)draw);
  g_signal_connect_after(widget, "expose-event", G_CALLBACK(on_expose), data);
}

void clfx_widget_set_cursor(GtkWidget *widget, GdkCursorType type) {
  GdkCursor *cursor = gdk_cursor_new_for_display(gtk_widget_get_display(widget), type);
  gdk_window_set_cursor(gtk_widget_get_window(widget), cursor);
  gdk_cursor_unref(cursor);
}

GtkRequisition clfx_widget_least_size(GtkWidget *widget) {
  GtkRequisition least;
  gtk_widget_size_request(widget, &least);
  return least;
}

guint8 clfx_widget_backdrop(GtkWidget *widget) {
  return (guint8)(gtk_widget_get_style(widget)->dark[GTK_STATE_NORMAL].green >> 8);
}

double clfx_zoom_step(GimpZoomType direction, double zoom) {
  return gimp_zoom_model_zoom_step(direction, zoom);
}

GdkRectangle clfx_monitor_at(const GdkPoint *point) {
  GdkScreen *screen = NULL;
  const int at_pointer = gimp_get_monitor_at_pointer(&screen);
  GdkRectangle monitor;
  gdk_screen_get_monitor_geometry(
      screen, point ? gdk_screen_get_monitor_at_point(screen, point->x, point->y) : at_pointer,
      &monitor);
  return monitor;
}
