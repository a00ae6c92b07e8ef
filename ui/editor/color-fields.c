/* The fields of a colour and of a list of colours. Both hold sRGB, which may leave 0..1. */
#include "plugin/base/i18n.h"
#include "ui/editor/field.h"

#include <string.h>

#define SWATCH_WIDTH 64
#define SWATCH_HEIGHT 18
#define CHIP_SIDE 14
#define CHIPS_PER_ROW 6

static void pack_pipette(ClfxField *field, GtkWidget *row, const char *tooltip) {
  ClfxFieldGroup *group = field->group;
  if (!group->host)
    return;
  field->pipette = gtk_radio_button_new_from_widget(GTK_RADIO_BUTTON(group->pipette));
  group->pipette = clfx_pack(row, field->pipette, FALSE);
  gtk_container_add(GTK_CONTAINER(field->pipette),
                    gtk_image_new_from_icon_name(GIMP_ICON_TOOL_COLOR_PICKER, GTK_ICON_SIZE_MENU));
  gtk_widget_set_tooltip_text(field->pipette, tooltip);
  if (field->param->gesture == CLFX_GESTURE_PICK)
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(field->pipette), TRUE);
}

static void on_color_changed(ClfxField *field) {
  clfx_color_button_get(field->control, field->value->color);
  clfx_notify(field->group->edited);
}

GtkWidget *clfx_color_field_new(ClfxField *field) {
  const ClfxHost *host = field->group->host;
  g_autofree char *title = gimp_strip_uline(_(field->param->label));
  GtkWidget *button =
      clfx_color_button_new(title, SWATCH_WIDTH, SWATCH_HEIGHT, field->value->color);
  gimp_color_button_set_update(GIMP_COLOR_BUTTON(button), TRUE);
  gimp_color_button_set_color_config(GIMP_COLOR_BUTTON(button), host ? host->color_config : NULL);
  GtkWidget *row = clfx_field_row_new(field, button, "color-changed", G_CALLBACK(on_color_changed));
  pack_pipette(field, row, _("A click in the preview picks this colour"));
  return row;
}

static void show_chips(ClfxField *field);

static void on_chip_clicked(GObject *chip, ClfxField *field) {
  ClfxValue *value = field->value;
  value->n_colors--;
  for (int i = GPOINTER_TO_INT(g_object_get_data(chip, "index")); i < value->n_colors; i++)
    memcpy(value->colors[i], value->colors[i + 1], sizeof value->colors[i]);
  memset(value->colors[value->n_colors], 0, sizeof value->colors[0]);
  show_chips(field);
  clfx_notify(field->group->edited);
}

static GtkWidget *chip_new(ClfxField *field, int index) {
  GtkWidget *chip = gtk_button_new(), *area = clfx_color_area_new(field->value->colors[index]);
  gimp_color_area_set_color_config(GIMP_COLOR_AREA(area), field->group->host->color_config);
  gtk_widget_set_size_request(area, CHIP_SIDE, CHIP_SIDE);
  gtk_container_add(GTK_CONTAINER(chip), area);
  gtk_widget_set_tooltip_text(chip, _("Remove this colour"));
  g_object_set_data(G_OBJECT(chip), "index", GINT_TO_POINTER(index));
  g_signal_connect(chip, "clicked", G_CALLBACK(on_chip_clicked), field);
  return chip;
}

static void show_chips(ClfxField *field) {
  GtkWidget *rows = field->control, *row = NULL;
  clfx_container_clear(rows);
  if (field->value->n_colors == 0)
    gtk_widget_set_sensitive(clfx_pack(rows, clfx_label_new(C_("colours", "None"), NULL), TRUE),
                             FALSE);
  for (int i = 0; i < field->value->n_colors; i++) {
    if (i % CHIPS_PER_ROW == 0)
      row = clfx_pack(rows, clfx_row_new(0), FALSE);
    clfx_pack(row, chip_new(field, i), FALSE);
  }
  gtk_widget_show_all(rows);
}

GtkWidget *clfx_colors_field_new(ClfxField *field) {
  if (!field->group->host)
    return clfx_text_field_new(field);
  GtkWidget *row = clfx_field_row_new(field, clfx_column_new(0), NULL, NULL);
  pack_pipette(field, row, _("A click in the preview adds a colour to this list"));
  g_autoptr(GList) labels = gtk_widget_list_mnemonic_labels(field->control);
  gtk_label_set_mnemonic_widget(labels->data, field->pipette); /* a box cannot take the focus */
  show_chips(field);
  return row;
}

static void add_color(ClfxField *field, const double color[3]) {
  ClfxValue *value = field->value;
  if (value->n_colors == CLFX_MAX_COLORS) {
    clfx_show_error(field->row, _("This list is full. Click one of its colours to remove it."));
    return;
  }
  memcpy(value->colors[value->n_colors++], color, sizeof value->colors[0]);
  show_chips(field);
  clfx_notify(field->group->edited);
}

void clfx_field_take_color(ClfxField *field, const double color[3]) {
  if (field->param->type == CLFX_PARAM_COLORS)
    add_color(field, color);
  else
    clfx_color_button_set(field->control, color);
}
