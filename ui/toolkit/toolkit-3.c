#include "ui/toolkit/toolkit.h"

#include "plugin/gegl/properties.h"

/* At the theme's sizes, a laptop's screen has room for three of a step's controls. */
void clfx_toolkit_start(void) {
  g_autoptr(GtkCssProvider) style = gtk_css_provider_new();
  gtk_css_provider_load_from_data(style,
                                  "viewport scale { padding: 5px 10px; }"
                                  "viewport entry, viewport button, viewport spinbutton {"
                                  "  min-height: 24px; padding-top: 0; padding-bottom: 0; }"
                                  "viewport spinbutton button { min-width: 12px; padding: 0 3px; }",
                                  -1, NULL);
  gtk_style_context_add_provider_for_screen(gdk_screen_get_default(), GTK_STYLE_PROVIDER(style),
                                            GTK_STYLE_PROVIDER_PRIORITY_USER);
}

GtkWidget *clfx_row_new(int spacing) {
  return gtk_box_new(GTK_ORIENTATION_HORIZONTAL, spacing);
}

GtkWidget *clfx_column_new(int spacing) {
  return gtk_box_new(GTK_ORIENTATION_VERTICAL, spacing);
}

GtkWidget *clfx_rule_new(void) {
  return gtk_separator_new(GTK_ORIENTATION_HORIZONTAL);
}

GtkWidget *clfx_slider_new(GtkAdjustment *adjustment) {
  return gtk_scale_new(GTK_ORIENTATION_HORIZONTAL, adjustment);
}

GtkWidget *clfx_scrollbar_new(GtkOrientation orientation) {
  return gtk_scrollbar_new(orientation, NULL);
}

/* Unless it is set, a child's wish to widen would widen the whole panel. */
GtkWidget *clfx_grid_new(void) {
  return g_object_new(GTK_TYPE_GRID, "hexpand", FALSE, NULL);
}

void clfx_grid_attach(GtkWidget *grid, GtkWidget *child, GdkRectangle cells, gboolean widens) {
  gtk_widget_set_hexpand(child, widens);
  gtk_grid_attach(GTK_GRID(grid), child, cells.x, cells.y, cells.width, cells.height);
}

GtkListStore *clfx_int_store_new(void) {
  return g_object_new(GIMP_TYPE_INT_STORE, NULL);
}

GtkWidget *clfx_padded(GtkWidget *child, int top, int left, int right) {
  g_object_set(child, "margin-top", top, "margin-start", left, "margin-end", right, NULL);
  return child;
}

void clfx_label_align(GtkWidget *label, float y) {
  gtk_label_set_xalign(GTK_LABEL(label), 0);
  gtk_label_set_yalign(GTK_LABEL(label), y);
}

/* A label would otherwise ask for the width of its text on one line. */
void clfx_label_wrap(GtkWidget *label, int width) {
  gtk_label_set_line_wrap(GTK_LABEL(label), TRUE);
  gtk_label_set_max_width_chars(GTK_LABEL(label), 1);
  gtk_widget_set_size_request(label, width, -1);
}

void clfx_entry_set_bold(GtkWidget *entry, gboolean bold) {
  g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
  if (bold)
    pango_attr_list_insert(attributes, pango_attr_weight_new(PANGO_WEIGHT_BOLD));
  gtk_entry_set_attributes(GTK_ENTRY(entry), attributes);
}

void clfx_text_view_set_monospace(GtkWidget *view) {
  gtk_text_view_set_monospace(GTK_TEXT_VIEW(view), TRUE);
}

GtkWidget *clfx_scrolled_window_new(GtkPolicyType across) {
  return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", across, "overlay-scrolling",
                      FALSE, NULL);
}

/* A button that its mnemonic presses reports that later, when there is no event any more. */
void clfx_menu_pop_up(GtkWidget *menu, GtkWidget *button) {
  g_autoptr(GdkEvent) trigger = gtk_get_current_event();
  if (!trigger) {
    trigger = gdk_event_new(GDK_KEY_PRESS);
    trigger->any.window = g_object_ref(gtk_widget_get_window(button));
    gdk_event_set_device(trigger, gdk_seat_get_keyboard(gdk_display_get_default_seat(
                                      gtk_widget_get_display(button))));
  }
  gtk_menu_popup_at_widget(GTK_MENU(menu), button, GDK_GRAVITY_SOUTH_WEST, GDK_GRAVITY_NORTH_WEST,
                           trigger);
}

GtkWidget *clfx_color_button_new(const char *title, int width, int height, const double color[3]) {
  g_autoptr(GObject) shown = G_OBJECT(clfx_color_new(color));
  return gimp_color_button_new(title, width, height, GEGL_COLOR(shown), GIMP_COLOR_AREA_FLAT);
}

void clfx_color_button_get(GtkWidget *button, double color[3]) {
  g_autoptr(GObject) shown = G_OBJECT(gimp_color_button_get_color(GIMP_COLOR_BUTTON(button)));
  clfx_color_read(GEGL_COLOR(shown), color);
}

void clfx_color_button_set(GtkWidget *button, const double color[3]) {
  g_autoptr(GObject) shown = G_OBJECT(clfx_color_new(color));
  gimp_color_button_set_color(GIMP_COLOR_BUTTON(button), GEGL_COLOR(shown));
}

GtkWidget *clfx_color_area_new(const double color[3]) {
  g_autoptr(GObject) shown = G_OBJECT(clfx_color_new(color));
  return gimp_color_area_new(GEGL_COLOR(shown), GIMP_COLOR_AREA_FLAT, 0);
}

static gboolean on_draw(GtkWidget *widget, cairo_t *cr, void *data) {
  ((ClfxDraw)g_object_get_data(G_OBJECT(widget), "clfx-draw"))(data, cr);
  return FALSE;
}

void clfx_widget_on_draw(GtkWidget *widget, ClfxDraw draw, void *data) {
  g_object_set_data(G_OBJECT(widget), "clfx-draw", (void *)draw);
  g_signal_connect_after(widget, "draw", G_CALLBACK(on_draw), data);
}

void clfx_widget_set_cursor(GtkWidget *widget, GdkCursorType type) {
  g_autoptr(GdkCursor) cursor = gdk_cursor_new_for_display(gtk_widget_get_display(widget), type);
  gdk_window_set_cursor(gtk_widget_get_window(widget), cursor);
}

GtkRequisition clfx_widget_least_size(GtkWidget *widget) {
  GtkRequisition least;
  gtk_widget_get_preferred_size(widget, &least, NULL);
  return least;
}

/* A theme's background need not be a colour, so this goes by its text. */
guint8 clfx_widget_backdrop(GtkWidget *widget) {
  enum { IN_DARK_THEMES = 40, IN_LIGHT_THEMES = 160 };
  GtkStyleContext *style = gtk_widget_get_style_context(widget);
  GdkRGBA text;
  gtk_style_context_get_color(style, gtk_style_context_get_state(style), &text);
  return text.green > 0.5 ? IN_DARK_THEMES : IN_LIGHT_THEMES;
}

double clfx_zoom_step(GimpZoomType direction, double zoom) {
  return gimp_zoom_model_zoom_step(direction, zoom, 0);
}

GdkRectangle clfx_monitor_at(const GdkPoint *point) {
  GdkRectangle monitor;
  gdk_monitor_get_geometry(
      point ? gdk_display_get_monitor_at_point(gdk_display_get_default(), point->x, point->y)
            : gimp_get_monitor_at_pointer(),
      &monitor);
  return monitor;
}
