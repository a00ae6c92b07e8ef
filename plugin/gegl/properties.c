#include "plugin/gegl/properties.h"

#include "plugin/gegl/choices.h"
#include "plugin/recipe/input-error.h"
#include "plugin/recipe/recipe-text.h"
#include "plugin/recipe/value.h"

#include <gegl-plugin.h>
#include <math.h>

#define COLOR_FORMAT "R'G'B'A double"

char *clfx_plain_label(const char *label) {
  g_auto(GStrv) pieces = g_strsplit(_(label), "_", 2);
  return g_strjoinv("", pieces);
}

static char *label_of(const ClfxParam *param) {
  /* Translators: a tab's name, and a setting on it, as in "Hue: Red". */
  return param->page ? g_strdup_printf(_("%s: %s"), _(param->page), _(param->label))
                     : clfx_plain_label(param->label);
}

gboolean clfx_param_is_property(const ClfxParam *param) {
  return clfx_param_form(param) != CLFX_FORM_DRAWABLE;
}

static GParamSpec *with_key(GParamSpec *property, const char *key, const char *value) {
  gegl_param_spec_set_property_key(property, key, value);
  return property;
}

static GParamSpec *new_choice(GType owner, const ClfxParam *param, const char *name,
                              const char *label, int initial) {
  GArray *values = g_array_new(TRUE, TRUE, sizeof(GEnumValue));
  for (const ClfxChoice *choice = param->choices; choice->name; choice++)
    g_array_append_vals(
        values, &(GEnumValue){(int)values->len, clfx_plain_label(choice->label), choice->name}, 1);
  return clfx_choice_property_new(owner, name, label, _(param->help),
                                  (GEnumValue *)g_array_free(values, FALSE), initial);
}

static GParamSpec *new_real(const ClfxParam *param, const char *label, double initial) {
  /* An XCF rounds a number to single precision, which may take it just past its limit. */
  const double min = fmin(param->min, (float)param->min), max = fmax(param->max, (float)param->max);
  const double span = param->slider_max - param->slider_min;
  const double step = fmax(pow(10, floor(log10(span)) - 2), pow(10, -param->digits));
  /* Dragging never reaches a 0 that means "measure it". */
  GParamSpec *property =
      gegl_param_spec_double(param->name, label, _(param->help), min, max, initial,
                             param->is_measured ? step : param->slider_min, param->slider_max,
                             clfx_param_slider_curve(param), G_PARAM_READWRITE);
  gegl_param_spec_double_set_steps(GEGL_PARAM_SPEC_DOUBLE(property), step, 10 * step);
  gegl_param_spec_double_set_digits(GEGL_PARAM_SPEC_DOUBLE(property), param->digits);
  return property;
}

GeglColor *clfx_color_new(const double *samples) {
  GeglColor *color = gegl_color_new(NULL);
  const double pixel[] = {samples[0], samples[1], samples[2], 1};
  gegl_color_set_pixel(color, babl_format(COLOR_FORMAT), pixel);
  return color;
}

static GParamSpec *new_color(const ClfxParam *param, const char *label, const double *initial) {
  g_autoptr(GObject) color = G_OBJECT(clfx_color_new(initial));
  return gegl_param_spec_color(param->name, label, _(param->help), GEGL_COLOR(color),
                               G_PARAM_READWRITE);
}

GParamSpec *clfx_twin_property_new(GType owner, const ClfxFilter *filter, int index) {
  const ClfxParam *param = &filter->params[index];
  if (!g_str_equal(param->name, "output"))
    return NULL;
  g_autoptr(ClfxStep) defaults = clfx_step_new(filter);
  g_autofree char *label = label_of(param);
  return new_choice(owner, param, CLFX_OUTPUT_TWIN, label, defaults->values[index].choice);
}

static GParamSpec *new_property(GType owner, const ClfxParam *param, const ClfxValue *initial) {
  g_autofree char *label = label_of(param);
  const char *name = param->name, *help = _(param->help);
  switch (clfx_param_form(param)) {
  case CLFX_FORM_REAL:
    return new_real(param, label, initial->number);
  case CLFX_FORM_INTEGER:
    return gegl_param_spec_int(name, label, help, (int)param->min, (int)param->max,
                               (int)initial->number, (int)param->slider_min, (int)param->slider_max,
                               clfx_param_slider_curve(param), G_PARAM_READWRITE);
  case CLFX_FORM_BOOLEAN:
    return g_param_spec_boolean(name, label, help, initial->choice, G_PARAM_READWRITE);
  case CLFX_FORM_CHOICE:
    return new_choice(owner, param, name, label, initial->choice);
  case CLFX_FORM_COLOR:
    return new_color(param, label, initial->color);
  default:
    return g_param_spec_string(name, label, help, param->initial ? param->initial : "",
                               G_PARAM_READWRITE);
  }
}

static gboolean are_a_pair(const ClfxParam *x, const ClfxParam *y) {
  return (x->type == CLFX_PARAM_POSITION && y->type == CLFX_PARAM_POSITION) ||
         (x->link && g_strcmp0(x->link, y->link) == 0);
}

/* GIMP gives two neighbours with the axes x and y a chain button, and a point a picker too. */
static const char *axis_of(const ClfxFilter *filter, int index) {
  for (int i = 0; i <= index && i + 1 < filter->n_params; i++) {
    if (!are_a_pair(&filter->params[i], &filter->params[i + 1]))
      continue;
    if (index <= i + 1)
      return index == i ? "x" : "y";
    i++;
  }
  return NULL;
}

static const char *unit_of(const ClfxParam *param) {
  if (param->type == CLFX_PARAM_ANGLE)
    return "degree";
  if (param->type == CLFX_PARAM_POSITION)
    return "relative-coordinate";
  return param->in_pixels ? "pixel-distance" : NULL;
}

GParamSpec *clfx_property_new(GType owner, const ClfxFilter *filter, int index,
                              gboolean has_guide) {
  const ClfxParam *param = &filter->params[index];
  g_autoptr(ClfxStep) defaults =
      param->needs_guide && has_guide ? clfx_step_new_for_dialog(filter) : clfx_step_new(filter);
  GParamSpec *property = new_property(owner, param, &defaults->values[index]);
  if (unit_of(param))
    with_key(property, "unit", unit_of(param));
  if (axis_of(filter, index))
    with_key(property, "axis", axis_of(filter, index));
  if (param->type == CLFX_PARAM_MATRIX)
    with_key(property, "multiline", "true");
  /* Only GIMP 3's dialog is known to drop `output`, and no dialog needs it beside its twin. */
  if ((param->needs_guide && !has_guide) || g_str_equal(param->name, "output"))
    with_key(property, "visible", "0");
  if (param->is_measured)
    with_key(property, "visible", CLFX_BY_HAND);
  return property;
}

GParamSpec *clfx_by_hand_property_new(void) {
  return g_param_spec_boolean(CLFX_BY_HAND, _("Set the noise by hand"),
                              _("Otherwise it is measured in the picture"), FALSE,
                              G_PARAM_READWRITE);
}

GParamSpec *clfx_hidden(GParamSpec *property) {
  return with_key(property, "visible", "0");
}

GParamSpec *clfx_hidden_flag_new(const char *name) {
  return clfx_hidden(g_param_spec_boolean(name, name, "", FALSE, G_PARAM_READWRITE));
}

/* The short decimal that an XCF rounded to `number`, so that a filter is the same once reloaded. */
static double as_typed(double number) {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  const double typed = g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.6g", number), NULL);
  return (float)typed == number ? typed : number;
}

/* GEGL may keep a colour in linear single precision, which moves an 8-bit level slightly. */
static double as_level(double sample) {
  const double level = round(255 * sample) / 255;
  return fabs(sample - level) < 2e-6 ? level : sample;
}

void clfx_color_read(GeglColor *color, double *samples) {
  double pixel[4];
  gegl_color_get_pixel(color, babl_format(COLOR_FORMAT), pixel);
  for (int i = 0; i < 3; i++)
    samples[i] = as_level(pixel[i]);
}

static gboolean read_text(const ClfxParam *param, const char *text, ClfxValue *value,
                          GError **error) {
  if (clfx_value_parse_without_tables(param, text ? text : "", value, error))
    return TRUE;
  g_autofree char *label = label_of(param);
  g_prefix_error(error, "%s: ", label);
  return FALSE;
}

gboolean clfx_property_read(const ClfxParam *param, const GValue *held, ClfxValue *value,
                            GError **error) {
  /* libgimp gives a choice by its name. */
  if (G_VALUE_HOLDS_STRING(held))
    return read_text(param, g_value_get_string(held), value, error);
  switch (clfx_param_form(param)) {
  case CLFX_FORM_REAL:
    value->number = CLAMP(as_typed(g_value_get_double(held)), param->min, param->max);
    return TRUE;
  case CLFX_FORM_INTEGER:
    value->number = g_value_get_int(held);
    return TRUE;
  case CLFX_FORM_BOOLEAN:
    value->choice = g_value_get_boolean(held);
    return TRUE;
  case CLFX_FORM_CHOICE:
    value->choice = g_value_get_enum(held);
    return TRUE;
  default:
    if (g_value_get_object(held))
      clfx_color_read(g_value_get_object(held), value->color);
    return TRUE;
  }
}

GParamSpec *clfx_recipe_property_new(void) {
  GParamSpec *property = g_param_spec_string(
      "recipe", _("Steps, one to a line, such as: unsharp-mask sigma=2 amount=0.8"),
      _("Each step is a filter's name, and then any of its settings as key=value"), "",
      G_PARAM_READWRITE);
  return with_key(property, "multiline", "true");
}

ClfxRecipe *clfx_recipe_property_read(const GValue *held, GError **error) {
  const char *text = g_value_get_string(held);
  g_autoptr(ClfxRecipe) recipe = clfx_recipe_parse_without_tables(text ? text : "", error);
  if (!recipe)
    return NULL;
  g_autoptr(GPtrArray) layers = clfx_recipe_guides(recipe);
  if (layers->len == 0)
    return g_steal_pointer(&recipe);
  clfx_refuse_text(error,
                   _("A step names the layer “%s”, but this chain sees only the layer that it is "
                     "on. Apply that step as a filter of its own."),
                   layers->pdata[0]);
  return NULL;
}
