/* The row of controls under a preview's picture. */
#include "ui/preview/canvas.h"

#include "plugin/base/i18n.h"

#include <math.h>

static void zoom_to(ClfxCanvas *canvas, double zoom) {
  ClfxViewport *viewport = &canvas->viewport;
  clfx_viewport_zoom(viewport, zoom, viewport->width / 2.0, viewport->height / 2.0);
  clfx_canvas_update(canvas);
}

static void zoom_in(ClfxCanvas *canvas) {
  zoom_to(canvas, clfx_zoom_step(GIMP_ZOOM_IN, canvas->viewport.zoom));
}

static void zoom_out(ClfxCanvas *canvas) {
  zoom_to(canvas, clfx_zoom_step(GIMP_ZOOM_OUT, canvas->viewport.zoom));
}

static void zoom_actual(ClfxCanvas *canvas) {
  zoom_to(canvas, 1);
}

static void zoom_fit(ClfxCanvas *canvas) {
  clfx_viewport_fit(&canvas->viewport, canvas->viewport.drawable, INFINITY);
  clfx_canvas_update(canvas);
}

static void on_preview_toggled(GtkToggleButton *button, const ClfxToolbar *toolbar) {
  toolbar->canvas->filtered = gtk_toggle_button_get_active(button);
  clfx_canvas_update(toolbar->canvas);
  clfx_notify(toolbar->switched);
}

static void on_split_toggled(GtkToggleButton *button, const ClfxToolbar *toolbar) {
  toolbar->canvas->split = gtk_toggle_button_get_active(button);
  clfx_canvas_update(toolbar->canvas);
}

static GtkWidget *pack_switch(ClfxToolbar *toolbar, const char *label, const char *tooltip,
                              gboolean active, GCallback toggled) {
  GtkWidget *button = gtk_check_button_new_with_mnemonic(label);
  gtk_widget_set_tooltip_text(button, tooltip);
  gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(button), active);
  g_signal_connect(button, "toggled", toggled, toolbar);
  return clfx_pack(toolbar->widget, button, FALSE);
}

ClfxToolbar *clfx_toolbar_new(ClfxCanvas *canvas, ClfxListener switched) {
  GtkWidget *box = clfx_row_new(CLFX_SPACING);
  ClfxToolbar *toolbar = clfx_widget_own(box, g_new(ClfxToolbar, 1), g_free);
  *toolbar = (ClfxToolbar){box, gtk_label_new(NULL), canvas, switched};

  GtkWidget *preview = pack_switch(
      toolbar, _("Previe_w"),
      _("Show the result. Hold the right mouse button on the picture to see the original."),
      canvas->filtered, G_CALLBACK(on_preview_toggled));
  GtkWidget *split =
      pack_switch(toolbar, _("Split _view"),
                  _("Show the original and the result on either side of a line that you can drag."),
                  canvas->split, G_CALLBACK(on_split_toggled));
  g_object_bind_property(preview, "active", split, "sensitive", G_BINDING_DEFAULT);
  clfx_pack(box, gtk_label_new(NULL), TRUE);
  clfx_pack_button(box, GIMP_ICON_ZOOM_OUT, NULL, _("Zoom out"), G_CALLBACK(zoom_out), canvas);
  gtk_label_set_width_chars(GTK_LABEL(clfx_pack(box, toolbar->zoom, FALSE)), 6);
  clfx_pack_button(box, GIMP_ICON_ZOOM_IN, NULL, _("Zoom in"), G_CALLBACK(zoom_in), canvas);
  clfx_pack_button(box, NULL, _("Fit"), _("Show the whole layer"), G_CALLBACK(zoom_fit), canvas);
  clfx_pack_button(box, NULL, _("_100%"), _("Show the actual pixels"), G_CALLBACK(zoom_actual),
                   canvas);
  return toolbar;
}

void clfx_toolbar_show_zoom(const ClfxToolbar *toolbar) {
  const double percent = toolbar->canvas->viewport.zoom * 100;
  /* Translators: a zoom factor, in per cent. */
  g_autofree char *text = g_strdup_printf(_("%.*f%%"), percent < 10 ? 1 : 0, percent);
  gtk_label_set_text(GTK_LABEL(toolbar->zoom), text);
}
