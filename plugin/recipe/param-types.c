/* One row for each type of parameter: how it is read, written, checked, described and carried. */
#include "plugin/recipe/value.h"

#include "plugin/recipe/color-text.h"
#include "plugin/recipe/curve-text.h"
#include "plugin/recipe/input-error.h"
#include "plugin/recipe/lut-store.h"
#include "plugin/recipe/matrix.h"
#include "plugin/recipe/number.h"
#include "plugin/recipe/spelling.h"
#include "plugin/recipe/text.h"

#include <math.h>
#include <string.h>

/* In sRGB, whose curve goes on straight below 0, ProPhoto's primaries reach from -9.5 to 1.4. */
#define LEAST_CHANNEL (-16.0)
#define MOST_CHANNEL 4.0

/* A value that is being read. */
typedef struct {
  const ClfxParam *param;
  const char *text;
  ClfxOrigin origin;
} Reading;

typedef struct {
  const char *name;
  ClfxForm form;
  gboolean (*read)(const Reading *reading, ClfxValue *value, GError **error);
  char *(*write)(const ClfxParam *param, const ClfxValue *value);
  gboolean (*check)(const ClfxParam *param, const ClfxValue *value, GError **error); /* optional */
  char *(*describe)(const ClfxParam *param); /* or, where every parameter is alike: */
  const char *description;
} ParamType;

static gboolean check_range(double number, double min, double max, GError **error) {
  char texts[3][G_ASCII_DTOSTR_BUF_SIZE];
  return (number >= min && number <= max) ||
         clfx_refuse(error, _("%s is outside the range %s to %s."),
                     clfx_number_format(number, texts[0]), clfx_number_format(min, texts[1]),
                     clfx_number_format(max, texts[2]));
}

/* Numbers. */

static gboolean read_number(const Reading *reading, ClfxValue *value, GError **error) {
  return clfx_number_parse(reading->text, &value->number, error);
}

static gboolean read_angle(const Reading *reading, ClfxValue *value, GError **error) {
  const size_t sign = g_str_has_suffix(reading->text, "°") ? strlen("°") : 0;
  g_autofree char *number = g_strndup(reading->text, strlen(reading->text) - sign);
  return clfx_number_parse(number, &value->number, error);
}

static char *write_number(G_GNUC_UNUSED const ClfxParam *param, const ClfxValue *value) {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  return g_strdup(clfx_number_format(value->number, text));
}

static gboolean check_number(const ClfxParam *param, const ClfxValue *value, GError **error) {
  return check_range(value->number, param->min, param->max, error);
}

static gboolean check_count(const ClfxParam *param, const ClfxValue *value, GError **error) {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  return check_number(param, value, error) &&
         (value->number == floor(value->number) ||
          clfx_refuse(error, _("%s is not a whole number."),
                      clfx_number_format(value->number, text)));
}

static char *describe_number(const ClfxParam *param) {
  char min[G_ASCII_DTOSTR_BUF_SIZE], max[G_ASCII_DTOSTR_BUF_SIZE];
  return g_strconcat(clfx_number_format(param->min, min), "..", clfx_number_format(param->max, max),
                     param->link ? " (" : NULL, param->link, "=)", NULL);
}

/* Choices and booleans. */

static GPtrArray *choice_names(const ClfxParam *param) {
  GPtrArray *names = g_ptr_array_new();
  for (const ClfxChoice *choice = param->choices; choice->name; choice++)
    g_ptr_array_add(names, (gpointer)choice->name);
  return names;
}

static gboolean read_choice(const Reading *reading, ClfxValue *value, GError **error) {
  g_autofree char *name = clfx_plain_name(reading->text);
  g_autoptr(GPtrArray) names = choice_names(reading->param);
  guint index = 0;
  if (g_ptr_array_find_with_equal_func(names, name, g_str_equal, &index)) {
    value->choice = (int)index;
    return TRUE;
  }
  clfx_refuse_text(error, _("“%s” is not a choice here."), reading->text);
  clfx_list_choices(error, names);
  const char *nearest = clfx_nearest_name(name, names);
  return nearest && clfx_suggest_name(error, nearest);
}

static char *write_choice(const ClfxParam *param, const ClfxValue *value) {
  return g_strdup(param->choices[value->choice].name);
}

static gboolean check_choice(const ClfxParam *param, const ClfxValue *value, GError **error) {
  g_autoptr(GPtrArray) names = choice_names(param);
  return check_range(value->choice, 0, names->len - 1, error);
}

static char *describe_choice(const ClfxParam *param) {
  g_autoptr(GPtrArray) names = choice_names(param);
  g_ptr_array_add(names, NULL);
  return g_strjoinv(" | ", (char **)names->pdata);
}

static gboolean read_boolean(const Reading *reading, ClfxValue *value, GError **error) {
  static const char *const words[] = {"no", "yes", "false", "true", "off", "on", "0", "1", NULL};
  g_autofree char *word = clfx_plain_name(reading->text);
  for (int i = 0; words[i]; i++)
    if (g_str_equal(word, words[i])) {
      value->choice = i % 2;
      return TRUE;
    }
  return clfx_refuse_text(error, _("“%s” is neither “yes” nor “no”."), reading->text);
}

static char *write_boolean(G_GNUC_UNUSED const ClfxParam *param, const ClfxValue *value) {
  return g_strdup(value->choice ? "yes" : "no");
}

static gboolean check_boolean(G_GNUC_UNUSED const ClfxParam *param, const ClfxValue *value,
                              GError **error) {
  return check_range(value->choice, 0, 1, error);
}

/* Colours. */

static gboolean read_color(const Reading *reading, ClfxValue *value, GError **error) {
  return clfx_color_parse(reading->text, value->color, error);
}

static char *write_color(G_GNUC_UNUSED const ClfxParam *param, const ClfxValue *value) {
  return clfx_color_to_text(value->color);
}

static gboolean check_channels(const double color[3], GError **error) {
  for (int channel = 0; channel < 3; channel++)
    if (!check_range(color[channel], LEAST_CHANNEL, MOST_CHANNEL, error))
      return FALSE;
  return TRUE;
}

static gboolean check_color(G_GNUC_UNUSED const ClfxParam *param, const ClfxValue *value,
                            GError **error) {
  return check_channels(value->color, error);
}

static gboolean read_colors(const Reading *reading, ClfxValue *value, GError **error) {
  g_autoptr(GPtrArray) words = clfx_color_list_split(reading->text);
  if (words->len > CLFX_MAX_COLORS)
    return clfx_refuse(error, _("A list holds at most %d colours."), CLFX_MAX_COLORS);
  for (guint i = 0; i < words->len; i++)
    if (!clfx_color_parse(words->pdata[i], value->colors[value->n_colors++], error))
      return FALSE;
  return TRUE;
}

static char *write_colors(G_GNUC_UNUSED const ClfxParam *param, const ClfxValue *value) {
  GString *text = g_string_new(NULL);
  for (int i = 0; i < value->n_colors; i++) {
    g_autofree char *color = clfx_color_to_text(value->colors[i]);
    g_string_append_printf(text, "%s%s", i ? " " : "", color);
  }
  return g_string_free(text, FALSE);
}

static gboolean check_colors(G_GNUC_UNUSED const ClfxParam *param, const ClfxValue *value,
                             GError **error) {
  for (int i = 0; i < value->n_colors; i++)
    if (!check_channels(value->colors[i], error))
      return FALSE;
  return TRUE;
}

/* Matrices. */

static gboolean read_matrix(const Reading *reading, ClfxValue *value, GError **error) {
  const char *text = reading->text + strspn(reading->text, " \t");
  if (*text != '@') {
    value->matrix = clfx_matrix_parse(reading->text, error);
  } else if (clfx_origin_check(reading->origin, error)) {
    g_autofree char *path = clfx_origin_resolve(reading->origin, text + 1);
    value->matrix = clfx_matrix_load(path, error);
  }
  return value->matrix != NULL;
}

static char *write_matrix(G_GNUC_UNUSED const ClfxParam *param, const ClfxValue *value) {
  const ClfxNamedMatrix *named = clfx_matrix_find_name(value->matrix);
  return named ? g_strdup(named->name) : clfx_matrix_to_text(value->matrix, CLFX_MATRIX_LINE);
}

static gboolean check_matrix(G_GNUC_UNUSED const ClfxParam *param, const ClfxValue *value,
                             GError **error) {
  return value->matrix || clfx_refuse(error, _("The matrix has no numbers."));
}

/* Curves, strokes, points and boxes. */

static gboolean read_curve(const Reading *reading, ClfxValue *value, GError **error) {
  value->matrix = clfx_curve_parse(reading->text, error);
  return value->matrix != NULL;
}

static gboolean read_table(const Reading *reading, ClfxValue *value, GError **error) {
  return !*reading->text || (value->matrix = clfx_table_parse(reading->text, error)) != NULL;
}

static gboolean check_strokes(G_GNUC_UNUSED const ClfxParam *param, const ClfxValue *value,
                              GError **error) {
  const ClfxMatrix *strokes = value->matrix;
  if (strokes && strokes->width != CLFX_STROKE_NUMBERS)
    return clfx_refuse(error, _("A stroke has five numbers: x and y of each end, and a radius."));
  for (int i = 0; strokes && i < CLFX_STROKE_NUMBERS * strokes->height; i++) {
    const gboolean is_radius = (i + 1) % CLFX_STROKE_NUMBERS == 0;
    if (!check_range(strokes->cells[i], is_radius ? 0 : -1, is_radius ? 1 : 2, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean check_fractions(const ClfxMatrix *table, GError **error) {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  for (int i = 0; i < table->width * table->height; i++)
    if (!(table->cells[i] >= 0 && table->cells[i] <= 1))
      return clfx_refuse(error, _("%s is no fraction of the picture: its sides are at 0 and 1."),
                         clfx_number_format(table->cells[i], text));
  return TRUE;
}

static gboolean check_points(G_GNUC_UNUSED const ClfxParam *param, const ClfxValue *value,
                             GError **error) {
  const ClfxMatrix *points = value->matrix;
  if (points && points->width != 2)
    return clfx_refuse(error, _("A point has two numbers, x and y. Put “;” between points."));
  if (points && points->height > CLFX_MAX_POINTS)
    return clfx_refuse(error, _("A list holds at most %d points."), CLFX_MAX_POINTS);
  return !points || check_fractions(points, error);
}

static gboolean check_box(G_GNUC_UNUSED const ClfxParam *param, const ClfxValue *value,
                          GError **error) {
  const ClfxMatrix *box = value->matrix;
  if (box && (box->width != 4 || box->height != 1 || box->cells[0] >= box->cells[2] ||
              box->cells[1] >= box->cells[3]))
    return clfx_refuse(error, _("A box has four numbers: its left, top, right and bottom."));
  return !box || check_fractions(box, error);
}

static char *write_table(G_GNUC_UNUSED const ClfxParam *param, const ClfxValue *value) {
  return value->matrix ? clfx_matrix_to_text(value->matrix, CLFX_MATRIX_LINE) : g_strdup("");
}

/* Text, and what is named by text. */

static gboolean read_text(const Reading *reading, ClfxValue *value, G_GNUC_UNUSED GError **error) {
  value->text = *reading->text ? g_strdup(reading->text) : NULL;
  return TRUE;
}

static char *write_text(G_GNUC_UNUSED const ClfxParam *param, const ClfxValue *value) {
  return g_strdup(value->text ? value->text : "");
}

/* -1 is GIMP's ID for no drawable. */
static gboolean read_guide(const Reading *reading, ClfxValue *value, GError **error) {
  return g_str_equal(reading->text, "-1") || read_text(reading, value, error);
}

/* As a mask or a guide, a number is a drawable's ID. */
static gboolean check_name(G_GNUC_UNUSED const ClfxParam *param, const ClfxValue *value,
                           GError **error) {
  const char *name = value->text;
  return !name || !clfx_guide_is_id(name + (*name == '-')) ||
         clfx_refuse(error, _("A number cannot be a name."));
}

static gboolean read_file(const Reading *reading, ClfxValue *value, GError **error) {
  if (reading->origin.reach == CLFX_REACH_NOTHING)
    return read_text(reading, value, error);
  value->lut = clfx_lut_find(reading->text, reading->origin, &value->text, error);
  return value->lut != NULL;
}

/* clang-format off */
static const ParamType types[CLFX_PARAM_TYPES] = {
  [CLFX_PARAM_NUMBER] =
    {"number", CLFX_FORM_REAL, read_number, write_number, check_number, describe_number, NULL},
  [CLFX_PARAM_COUNT] =
    {"count", CLFX_FORM_INTEGER, read_number, write_number, check_count, describe_number, NULL},
  [CLFX_PARAM_ANGLE] =
    {"angle", CLFX_FORM_REAL, read_angle, write_number, check_number, describe_number, NULL},
  [CLFX_PARAM_POSITION] =
    {"position", CLFX_FORM_REAL, read_number, write_number, check_number, describe_number, NULL},
  [CLFX_PARAM_CHOICE] =
    {"choice", CLFX_FORM_CHOICE, read_choice, write_choice, check_choice, describe_choice, NULL},
  [CLFX_PARAM_BOOLEAN] =
    {"boolean", CLFX_FORM_BOOLEAN, read_boolean, write_boolean, check_boolean, NULL, "yes | no"},
  [CLFX_PARAM_COLOR] =
    {"color", CLFX_FORM_COLOR, read_color, write_color, check_color, NULL, "#rrggbb"},
  [CLFX_PARAM_COLORS] =
    {"colors", CLFX_FORM_TEXT, read_colors, write_colors, check_colors, NULL,
     "\"#rrggbb #rrggbb\""},
  [CLFX_PARAM_MATRIX] =
    {"matrix", CLFX_FORM_TEXT, read_matrix, write_matrix, check_matrix, NULL,
     N_("a name, \"1 2 1; 2 4 2; 1 2 1\" or @FILE")},
  [CLFX_PARAM_CURVE] =
    {"curve", CLFX_FORM_TEXT, read_curve, write_table, check_matrix, NULL,
     "\"0 0; 0.25 0.2; 1 1\""},
  [CLFX_PARAM_STROKES] =
    {"strokes", CLFX_FORM_TEXT, read_table, write_table, check_strokes, NULL,
     "\"x1 y1 x2 y2 radius; …\""},
  [CLFX_PARAM_POINTS] =
    {"points", CLFX_FORM_TEXT, read_table, write_table, check_points, NULL, "\"x y; x y; …\""},
  [CLFX_PARAM_BOX] =
    {"box", CLFX_FORM_TEXT, read_table, write_table, check_box, NULL, "\"x1 y1 x2 y2\""},
  [CLFX_PARAM_NAME] =
    {"name", CLFX_FORM_TEXT, read_text, write_text, check_name, NULL, N_("a name")},
  [CLFX_PARAM_TEXT] =
    {"text", CLFX_FORM_TEXT, read_text, write_text, NULL, NULL, N_("any text")},
  [CLFX_PARAM_GUIDE] =
    {"guide", CLFX_FORM_DRAWABLE, read_guide, write_text, NULL, NULL,
     N_("the name of a layer in the file")},
  [CLFX_PARAM_FILE] =
    {"file", CLFX_FORM_TEXT, read_file, write_text, NULL, NULL,
     N_("a look's name, a .cube file or a Hald CLUT")},
};
/* clang-format on */

ClfxForm clfx_param_form(const ClfxParam *param) {
  return types[param->type].form;
}

const char *clfx_param_type_name(const ClfxParam *param) {
  return types[param->type].name;
}

char *clfx_param_describe(const ClfxParam *param) {
  const ParamType *type = &types[param->type];
  return type->describe ? type->describe(param) : g_strdup(_(type->description));
}

gboolean clfx_value_check(const ClfxParam *param, const ClfxValue *value, GError **error) {
  return !types[param->type].check || types[param->type].check(param, value, error);
}

char *clfx_value_to_text(const ClfxParam *param, const ClfxValue *value) {
  return types[param->type].write(param, value);
}

gboolean clfx_value_read(const ClfxParam *param, const char *text, ClfxOrigin origin,
                         ClfxValue *value, GError **error) {
  g_auto(ClfxValue) parsed = {0};
  if (!types[param->type].read(&(Reading){param, text, origin}, &parsed, error) ||
      !clfx_value_check(param, &parsed, error))
    return FALSE;
  clfx_value_assign(value, &parsed);
  return TRUE;
}

static gboolean decode_and_read(const ClfxParam *param, const char *text, ClfxReach reach,
                                ClfxValue *value, GError **error) {
  /* A path is bytes, and decoding it could name another file. */
  const gboolean is_path = param->type == CLFX_PARAM_MATRIX && text[strspn(text, " \t")] == '@';
  g_autofree char *decoded = is_path ? g_strdup(text) : clfx_text_decode(text, strlen(text), error);
  return decoded && clfx_value_read(param, decoded, (ClfxOrigin){reach, NULL}, value, error);
}

gboolean clfx_value_parse(const ClfxParam *param, const char *text, ClfxValue *value,
                          GError **error) {
  return decode_and_read(param, text, CLFX_REACH_FILES, value, error);
}

gboolean clfx_value_parse_without_tables(const ClfxParam *param, const char *text, ClfxValue *value,
                                         GError **error) {
  return decode_and_read(param, text, CLFX_REACH_NOTHING, value, error);
}
