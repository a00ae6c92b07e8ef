/* What GTK 2 with GIMP 2.10's widgets and GTK 3 with GIMP 3's do differently. toolkit-2.c and
 * toolkit-3.c each implement it, and no other file knows which is built. */
#pragma once

#include <gegl.h>
#include <gtk/gtk.h>

#include <libgimpbase/gimpbase.h>
#include <libgimpcolor/gimpcolor.h>
#include <libgimpconfig/gimpconfig.h>
#include <libgimpwidgets/gimpwidgets.h>

#if GTK_MAJOR_VERSION == 2 /* it is older than g_autoptr */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GtkAccelGroup, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GtkListStore, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GtkSizeGroup, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GtkTreePath, gtk_tree_path_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GtkWidget, g_object_unref)
#endif

/* Once, before the first dialog. */
void clfx_toolkit_start(void);

GtkWidget *clfx_row_new(int spacing);
GtkWidget *clfx_column_new(int spacing);
GtkWidget *clfx_rule_new(void);
GtkWidget *clfx_slider_new(GtkAdjustment *adjustment);
GtkWidget *clfx_scrollbar_new(GtkOrientation orientation);
GtkWidget *clfx_grid_new(void);
void clfx_grid_attach(GtkWidget *grid, GtkWidget *child, GdkRectangle cells, gboolean widens);
GtkListStore *clfx_int_store_new(void);

/* Returns what to pack in place of `child`. */
GtkWidget *clfx_padded(GtkWidget *child, int top, int left, int right);

/* Puts the text at the left, and at `y` (0 to 1) of the label's height. */
void clfx_label_align(GtkWidget *label, float y);
void clfx_label_wrap(GtkWidget *label, int width);
void clfx_entry_set_bold(GtkWidget *entry, gboolean bold);
void clfx_text_view_set_monospace(GtkWidget *view);

/* A scrolled window whose scroll bars never lie over its content. */
GtkWidget *clfx_scrolled_window_new(GtkPolicyType across);
void clfx_menu_pop_up(GtkWidget *menu, GtkWidget *button);

/* Colours are sRGB, and may leave 0..1. */
GtkWidget *clfx_color_button_new(const char *title, int width, int height, const double color[3]);
void clfx_color_button_get(GtkWidget *button, double color[3]);
void clfx_color_button_set(GtkWidget *button, const double color[3]);
GtkWidget *clfx_color_area_new(const double color[3]);

/* Calls `draw` after the widget has drawn itself. */
typedef void (*ClfxDraw)(void *data, cairo_t *cr);
void clfx_widget_on_draw(GtkWidget *widget, ClfxDraw draw, void *data);
void clfx_widget_set_cursor(GtkWidget *widget, GdkCursorType type);
GtkRequisition clfx_widget_least_size(GtkWidget *widget);

/* The theme's grey for what lies round a picture. */
guint8 clfx_widget_backdrop(GtkWidget *widget);

double clfx_zoom_step(GimpZoomType direction, double zoom);

/* The monitor at a point, or for NULL at the pointer. */
GdkRectangle clfx_monitor_at(const GdkPoint *point);
