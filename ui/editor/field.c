#include "ui/editor/field.h"

#include "plugin/base/i18n.h"
#include "plugin/recipe/matrix.h"
#include "ui/render/tones.h"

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
  GString *text = g_string_new("#");
  for (int channel = 0; channel < 3; channel++)
    g_string_append_printf(text, "%02x", clfx_quantize((float)value->color[channel], G_MAXUINT8));
  return g_string_free(text, FALSE);
}

static char *describe_colors(G_GNUC_UNUSED const ClfxParam *param, const ClfxValue *value) {
  return value->n_colors ? g_strdup_printf("×%d", value->n_colors) : NULL;
}

static char *describe_matrix(G_GNUC_UNUSED const ClfxParam *param, const ClfxValue *value) {
  const ClfxNamedMatrix *named = clfx_matrix_find_name(value->matrix);
  return named ? g_strdup(_(named->label))
               : g_strdup_printf("%d×%d", value->matrix->width, value->matrix->height);
}

static char *describe_curve(const ClfxParam *param, const ClfxValue *value) {
  return clfx_value_to_text(param, value);
}

static char *describe_rows(G_GNUC_UNUSED const ClfxParam *param, const ClfxValue *value) {
  return value->matrix ? g_strdup_printf("×%d", value->matrix->height) : NULL;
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
    [CLFX_PARAM_BOOLEAN] = {clfx_boolean_field_new, describe_boolean},
    [CLFX_PARAM_CHOICE] = {clfx_choice_field_new, describe_choice},
    [CLFX_PARAM_COLOR] = {clfx_color_field_new, describe_color},
    [CLFX_PARAM_COLORS] = {clfx_colors_field_new, describe_colors},
    [CLFX_PARAM_MATRIX] = {clfx_matrix_field_new, describe_matrix},
    [CLFX_PARAM_GUIDE] = {clfx_guide_field_new, describe_text},
    [CLFX_PARAM_TEXT] = {clfx_text_field_new, describe_text},
    [CLFX_PARAM_CURVE] = {clfx_curve_field_new, describe_curve},
    [CLFX_PARAM_STROKES] = {clfx_strokes_field_new, describe_rows},
    [CLFX_PARAM_POINTS] = {clfx_marks_field_new, describe_rows},
    [CLFX_PARAM_BOX] = {clfx_marks_field_new, describe_rows},
    [CLFX_PARAM_NAME] = {clfx_name_field_new, describe_text},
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
    g_string_append_printf(line, "%s%s%s%s %s", line->len ? " · " : "",
                           param->page ? _(param->page) : "", param->page ? " " : "", label, text);
}

static char *describe_from(const ClfxStep *step, int first) {
  g_autoptr(ClfxStep) defaults = clfx_step_new(step->filter);
  GString *line = g_string_new(NULL);
  for (int i = first; i < clfx_step_n_params(step); i++) {
    const ClfxParam *param = clfx_step_param(step, i);
    const gboolean is_changed = !clfx_value_equal(&step->values[i], &defaults->values[i]);
    if (i < step->filter->n_params && !param->page ? param->main : is_changed)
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
