/* The field of a number, a count, an angle or a coordinate: a label and a spin button, above a
 * slider as wide as both. */
#include "plugin/base/i18n.h"
#include "ui/editor/field.h"

#include <gdk/gdkkeysyms.h>
#include <math.h>

#define SPIN_CHARS 7
#define SLIDER_STEPS 100

typedef struct {
  const ClfxParam *param;
  GtkAdjustment *value;
  GtkAdjustment *slider; /* 0..1 */
  GtkWidget *zero;       /* a check box that stands for 0, where 0 is special */
  gboolean syncing;      /* while one control is being set from another */
} Row;

static void show_value(Row *row) {
  const ClfxParam *param = row->param;
  const double value = gtk_adjustment_get_value(row->value);
  const double share = (value - param->slider_min) / (param->slider_max - param->slider_min);
  const gboolean from_slider = row->syncing;
  row->syncing = TRUE;
  if (!from_slider)
    gtk_adjustment_set_value(row->slider,
                             pow(CLAMP(share, 0, 1), 1 / clfx_param_slider_curve(param)));
  if (row->zero)
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(row->zero), value == 0);
  row->syncing = from_slider;
}

/* So that the value is exactly the one shown. Adding 0 turns -0 into 0. */
static double round_to_digits(double value, int digits) {
  const double unit = pow(10, digits);
  return round(value * unit) / unit + 0.0;
}

static void on_slid(Row *row) {
  if (row->syncing)
    return;
  const ClfxParam *param = row->param;
  const double share = pow(gtk_adjustment_get_value(row->slider), clfx_param_slider_curve(param));
  const double value = param->slider_min + share * (param->slider_max - param->slider_min);
  row->syncing = TRUE;
  gtk_adjustment_set_value(row->value, round_to_digits(value, param->digits));
  row->syncing = FALSE;
}

static void on_zero_toggled(Row *row) {
  if (!row->syncing)
    gtk_adjustment_set_value(row->value, gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(row->zero))
                                             ? 0
                                             : row->param->instead_of_zero);
}

/* GIMP's spin button keeps Enter to itself, whatever "activates-default" says. */
static gboolean accept_on_enter(GtkWidget *spin, const GdkEventKey *event,
                                G_GNUC_UNUSED void *data) {
  if (event->keyval != GDK_KEY_Return && event->keyval != GDK_KEY_KP_Enter)
    return FALSE;
  gtk_spin_button_update(GTK_SPIN_BUTTON(spin));
  gtk_window_activate_default(GTK_WINDOW(gtk_widget_get_toplevel(spin)));
  return TRUE;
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
  g_signal_connect(spin, "key-press-event", G_CALLBACK(accept_on_enter), NULL);
  return spin;
}

/* Steps of 0.1 add up to noise, which would show in presets and scripts. */
static void on_value_changed(ClfxField *field) {
  field->value->number = round_to_digits(gtk_adjustment_get_value(field->adjustment),
                                         field->param->type == CLFX_PARAM_COUNT ? 0 : 9);
  field->group->number_changed(field);
  clfx_notify(field->group->edited);
}

void clfx_field_set_number(ClfxField *field, double number) {
  gtk_adjustment_set_value(field->adjustment, round_to_digits(number, field->param->digits));
}

static GtkWidget *unit_label_new(const ClfxParam *param) {
  const char *unit = param->type == CLFX_PARAM_ANGLE ? "°" : "";
  /* Translators: the unit of a length, pixels. */
  GtkWidget *label = clfx_label_new(param->in_pixels ? _("px") : unit, NULL);
  gtk_label_set_width_chars(GTK_LABEL(label), 2);
  return label;
}

static void on_retry(ClfxField *field) {
  clfx_field_set_number(field, field->value->number + 1);
}

GtkWidget *clfx_number_field_new(ClfxField *field) {
  const ClfxParam *param = field->param;
  GtkWidget *box = clfx_column_new(0);
  Row *row = clfx_widget_own(box, g_new0(Row, 1), g_free);
  row->param = param;

  GtkWidget *top = clfx_pack(box, clfx_row_new(CLFX_SPACING), FALSE);
  field->control = spin_new(row, field->value->number);
  field->adjustment = row->value;
  clfx_pack(top, clfx_field_label_new(field), TRUE);
  if (param->zero_label) {
    row->zero = clfx_pack(top, gtk_check_button_new_with_mnemonic(_(param->zero_label)), FALSE);
    g_signal_connect_swapped(row->zero, "toggled", G_CALLBACK(on_zero_toggled), row);
  }
  if (param->gesture == CLFX_GESTURE_RETRY)
    clfx_pack_button(top, NULL, _("Another _Try"), _(param->help), G_CALLBACK(on_retry), field);
  clfx_pack(top, field->control, FALSE);
  clfx_pack(top, unit_label_new(param), FALSE);

  const double step = param->type == CLFX_PARAM_COUNT ? 1 / (param->slider_max - param->slider_min)
                                                      : 1.0 / SLIDER_STEPS;
  row->slider = GTK_ADJUSTMENT(gtk_adjustment_new(0, 0, 1, step, MAX(step, 0.1), 0));
  GtkWidget *slider = clfx_pack(box, clfx_slider_new(row->slider), FALSE);
  gtk_scale_set_draw_value(GTK_SCALE(slider), FALSE);
  gtk_range_set_round_digits(GTK_RANGE(slider), -1);

  show_value(row);
  g_signal_connect_swapped(row->value, "value-changed", G_CALLBACK(show_value), row);
  g_signal_connect_swapped(row->slider, "value-changed", G_CALLBACK(on_slid), row);
  g_signal_connect_swapped(row->value, "value-changed", G_CALLBACK(on_value_changed), field);
  return box;
}
