/* A field's label and row, and the fields that are one stock control. */
#include "ui/editor/field.h"

#include "plugin/base/i18n.h"

/* The blend settings follow any filter's own, so they could not keep clear of its mnemonics. */
static char *label_text(const ClfxField *field) {
  const char *label = _(field->param->label);
  return field->is_blend ? gimp_strip_uline(label) : g_strdup(label);
}

GtkWidget *clfx_field_label_new(const ClfxField *field) {
  g_autofree char *text = label_text(field);
  return clfx_label_new(text, field->control);
}

GtkWidget *clfx_field_row_new(ClfxField *field, GtkWidget *control, const char *signal,
                              GCallback edited) {
  GtkWidget *row = clfx_row_new(CLFX_SPACING);
  field->control = control;
  gtk_size_group_add_widget(field->group->labels,
                            clfx_pack(row, clfx_field_label_new(field), FALSE));
  clfx_pack(row, control, TRUE);
  if (signal)
    g_signal_connect_swapped(control, signal, edited, field);
  return row;
}

static void on_chosen(ClfxField *field) {
  field->value->choice = gtk_combo_box_get_active(GTK_COMBO_BOX(field->control));
  clfx_notify(field->group->edited);
}

GtkWidget *clfx_choice_field_new(ClfxField *field) {
  GtkWidget *combo = gtk_combo_box_text_new();
  for (const ClfxChoice *choice = field->param->choices; choice->name; choice++)
    gtk_combo_box_text_append_text(GTK_COMBO_BOX_TEXT(combo), _(choice->label));
  gtk_combo_box_set_active(GTK_COMBO_BOX(combo), field->value->choice);
  return clfx_field_row_new(field, combo, "changed", G_CALLBACK(on_chosen));
}

static void on_toggled(ClfxField *field) {
  field->value->choice = gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(field->control)) ? 1 : 0;
  clfx_notify(field->group->edited);
}

GtkWidget *clfx_boolean_field_new(ClfxField *field) {
  g_autofree char *label = label_text(field);
  field->control = gtk_check_button_new_with_mnemonic(label);
  gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(field->control), field->value->choice);
  g_signal_connect_swapped(field->control, "toggled", G_CALLBACK(on_toggled), field);
  return field->control;
}

static void on_typed(ClfxField *field) {
  g_autoptr(GError) error = NULL;
  if (clfx_value_parse(field->param, gtk_entry_get_text(GTK_ENTRY(field->control)), field->value,
                       &error))
    clfx_notify(field->group->edited);
  clfx_entry_show_error(field->control, error);
}

/* It takes any type, as a recipe writes it. */
GtkWidget *clfx_text_field_new(ClfxField *field) {
  g_autofree char *text = clfx_value_to_text(field->param, field->value);
  GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "text", text, "width-chars", 8, NULL);
  return clfx_field_row_new(field, entry, "changed", G_CALLBACK(on_typed));
}
