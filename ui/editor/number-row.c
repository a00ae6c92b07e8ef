#include "ui/editor/number-row.h"

#include "plugin/base/i18n.h"
#include "ui/toolkit/widgets.h"

#include <math.h>

#define SPIN_CHARS 7
#define SLIDER_STEPS 100

typedef struct {
  const ClfxParam *param;
  GtkAdjustment *value;
  GtkAdjustment *slider; /* 0..1 */
  GtkWidget *zero;       /* where 0 is special */
  gboolean syncing;
} Row;

/* Lengths matter most where they are small, so those get most of the slider. */
static double curve_of(const ClfxParam *param) {
  return param->in_pixels ? 2 : 1;
}

static void show_value(Row *row) {
  const ClfxParam *param = row->param;
  const double value = gtk_adjustment_get_value(row->value);
  const double share = (value - param->slider_min) / (param->slider_max - param->slider_min);
  const gboolean from_slider = row->syncing;
  row->syncing = TRUE;
  if (!from_slider)
    gtk_adjustment_set_value(row->slider, pow(CLAMP(share, 0, 1), 1 / curve_of(param)));
  if (row->zero)
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(row->zero), value == 0);
  row->syncing = from_slider;
}

static void on_slid(Row *row) {
  if (row->syncing)
    return;
  const ClfxParam *param = row->param;
  const double share = pow(gtk_adjustment_get_value(row->slider), curve_of(param));
  const double value = param->slider_min + share * (param->slider_max - param->slider_min);
  const double unit = pow(10, param->digits); /* the value is exactly the one shown */
  row->syncing = TRUE;
  gtk_adjustment_set_value(row->value, round(value * unit) / unit + 0.0);
  row->syncing = FALSE;
}

static void on_zero_toggled(Row *row) {
  if (!row->syncing)
    gtk_adjustment_set_value(row->value,
                             gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(row->zero)) ? 0 : 1);
}

static GtkWidget *spin_new(Row *row, double value) {
  const ClfxParam *param = row->param;
  const double span = param->slider_max - param->slider_min;
  const double fine = param->in_pixels ? 0.1 : pow(10, floor(log10(span / SLIDER_STEPS)));
  const double step = MAX(fine, pow(10, -param->digits));
  row->value =
      GTK_ADJUSTMENT(gtk_adjustment_new(value, param->min, param->max, step, 10 * step, 0));
  GtkWidget *spin = gimp_spin_button_new(row->value, step, (guint)param->digits);
  gtk_spin_button_set_numeric(GTK_SPIN_BUTTON(spin), TRUE);
  gtk_entry_set_width_chars(GTK_ENTRY(spin), SPIN_CHARS);
  return spin;
}

GtkWidget *clfx_number_row_new(const ClfxParam *param, double value, GtkAdjustment **adjustment) {
  GtkWidget *box = gtk_vbox_new(FALSE, 0);
  Row *row = clfx_widget_own(box, g_new0(Row, 1), g_free);
  row->param = param;

  GtkWidget *top = clfx_pack(box, gtk_hbox_new(FALSE, CLFX_SPACING), FALSE);
  GtkWidget *spin = spin_new(row, value);
  clfx_pack(top, clfx_label_new(_(param->label), spin), TRUE);
  if (param->zero_label) {
    row->zero = clfx_pack(top, gtk_check_button_new_with_mnemonic(_(param->zero_label)), FALSE);
    g_signal_connect_swapped(row->zero, "toggled", G_CALLBACK(on_zero_toggled), row);
  }
  clfx_pack(top, spin, FALSE);

  const double step = param->type == CLFX_PARAM_COUNT ? 1 / (param->slider_max - param->slider_min)
                                                      : 1.0 / SLIDER_STEPS;
  row->slider = GTK_ADJUSTMENT(gtk_adjustment_new(0, 0, 1, step, MAX(step, 0.1), 0));
  GtkWidget *slider = clfx_pack(box, gtk_hscale_new(row->slider), FALSE);
  gtk_scale_set_draw_value(GTK_SCALE(slider), FALSE);
  gtk_range_set_round_digits(GTK_RANGE(slider), -1);

  show_value(row);
  g_signal_connect_swapped(row->value, "value-changed", G_CALLBACK(show_value), row);
  g_signal_connect_swapped(row->slider, "value-changed", G_CALLBACK(on_slid), row);
  *adjustment = row->value;
  return box;
}
