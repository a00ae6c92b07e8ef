#include "ui/editor/field.h"

#include "plugin/base/i18n.h"
#include "plugin/recipe/matrix.h"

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
  GtkWidget *row = gtk_hbox_new(FALSE, CLFX_SPACING);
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

static GtkWidget *choice_field_new(ClfxField *field) {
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

static GtkWidget *boolean_field_new(ClfxField *field) {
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

static char *describe_number(const ClfxParam *param, const ClfxValue *value) {
  if (param->zero_label && value->number == 0)
    return gimp_strip_uline(_(param->zero_label));
  return g_strdup_printf("%.4g%s", value->number, param->type == CLFX_PARAM_ANGLE ? "°" : "");
}

static char *describe_choice(const ClfxParam *param, const ClfxValue *value) {
  return g_strdup(_(param->choices[value->choice].label));
}

static char *describe_boolean(G_GNUC_UNUSED const ClfxParam *param, const ClfxValue *value) {
  return value->choice ? g_strdup("✓") : NULL;
}

static char *describe_color(G_GNUC_UNUSED const ClfxParam *param, const ClfxValue *value) {
  GimpRGB rgb = {value->color[0], value->color[1], value->color[2], 1};
  guchar red = 0, green = 0, blue = 0;
  gimp_rgb_clamp(&rgb);
  gimp_rgb_get_uchar(&rgb, &red, &green, &blue);
  return g_strdup_printf("#%02x%02x%02x", red, green, blue);
}

static char *describe_colors(G_GNUC_UNUSED const ClfxParam *param, const ClfxValue *value) {
  return value->n_colors ? g_strdup_printf("×%d", value->n_colors) : NULL;
}

static char *describe_matrix(G_GNUC_UNUSED const ClfxParam *param, const ClfxValue *value) {
  const ClfxNamedMatrix *named = clfx_matrix_find_name(value->matrix);
  return named ? g_strdup(_(named->label))
               : g_strdup_printf("%d×%d", value->matrix->width, value->matrix->height);
}

static char *describe_text(G_GNUC_UNUSED const ClfxParam *param, const ClfxValue *value) {
  /* Translators: a name in quotation marks. */
  return value->text ? g_strdup_printf(_("“%s”"), value->text) : NULL;
}

static char *describe_file(G_GNUC_UNUSED const ClfxParam *param, const ClfxValue *value) {
  return value->text ? g_path_get_basename(value->text) : NULL;
}

static const struct {
  GtkWidget *(*build)(ClfxField *field);
  char *(*describe)(const ClfxParam *param, const ClfxValue *value); /* NULL for "none" */
} field_types[CLFX_PARAM_TYPES] = {
    [CLFX_PARAM_NUMBER] = {clfx_number_field_new, describe_number},
    [CLFX_PARAM_COUNT] = {clfx_number_field_new, describe_number},
    [CLFX_PARAM_ANGLE] = {clfx_number_field_new, describe_number},
    [CLFX_PARAM_POSITION] = {clfx_number_field_new, describe_number},
    [CLFX_PARAM_BOOLEAN] = {boolean_field_new, describe_boolean},
    [CLFX_PARAM_CHOICE] = {choice_field_new, describe_choice},
    [CLFX_PARAM_COLOR] = {clfx_color_field_new, describe_color},
    [CLFX_PARAM_COLORS] = {clfx_colors_field_new, describe_colors},
    [CLFX_PARAM_MATRIX] = {clfx_matrix_field_new, describe_matrix},
    [CLFX_PARAM_GUIDE] = {clfx_guide_field_new, describe_text},
    [CLFX_PARAM_TEXT] = {clfx_text_field_new, describe_text},
    [CLFX_PARAM_FILE] = {clfx_file_field_new, describe_file},
};

GtkWidget *clfx_field_build(ClfxField *field) {
  field->row = field_types[field->param->type].build(field);
  gtk_widget_set_tooltip_text(field->row, _(field->param->help));
  return field->row;
}

static void append_setting(GString *line, const ClfxParam *param, const ClfxValue *value) {
  g_autofree char *label = gimp_strip_uline(_(param->label));
  g_autofree char *text = field_types[param->type].describe(param, value);
  if (text)
    g_string_append_printf(line, "%s%s %s", line->len ? " · " : "", label, text);
}

static char *describe_from(const ClfxStep *step, int first) {
  g_autoptr(ClfxStep) defaults = clfx_step_new(step->filter);
  GString *line = g_string_new(NULL);
  for (int i = first; i < clfx_step_n_params(step); i++) {
    const ClfxParam *param = clfx_step_param(step, i);
    if (i < step->filter->n_params ? param->main
                                   : !clfx_value_equal(&step->values[i], &defaults->values[i]))
      append_setting(line, param, &step->values[i]);
  }
  return g_string_free(line, FALSE);
}

char *clfx_describe_step(const ClfxStep *step) {
  return describe_from(step, 0);
}

char *clfx_describe_blend(const ClfxStep *step) {
  return describe_from(step, step->filter->n_params);
}
