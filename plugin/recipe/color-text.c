#include "plugin/recipe/color-text.h"

#include "plugin/recipe/input-error.h"
#include "plugin/recipe/number.h"
#include "plugin/recipe/spelling.h"

#include <math.h>
#include <string.h>

/* A fifteenth of a 16-bit step. */
#define ROUNDING 1e-6

/* With the values that CSS and GIMP give them. */
static const char *hex_of_name(const char *name) {
  static const char *const colors[][2] = {
      {"black", "#000000"},   {"white", "#ffffff"},  {"gray", "#808080"},   {"grey", "#808080"},
      {"red", "#ff0000"},     {"lime", "#00ff00"},   {"green", "#008000"},  {"blue", "#0000ff"},
      {"cyan", "#00ffff"},    {"yellow", "#ffff00"}, {"orange", "#ffa500"}, {"purple", "#800080"},
      {"magenta", "#ff00ff"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(colors); i++)
    if (g_str_equal(name, colors[i][0]))
      return colors[i][1];
  return name;
}

static gboolean read_hex(const char *text, double color[3]) {
  /* GIMP's colour dialog shows six digits without a #. */
  const gboolean marked = text[0] == '#';
  text += marked;
  const size_t length = strlen(text), digits = length / 3;
  if (strspn(text, "0123456789abcdef") != length ||
      !(length == 6 || (marked && (length == 3 || length == 12))))
    return FALSE;
  for (int channel = 0; channel < 3; channel++) {
    int level = 0;
    for (size_t i = 0; i < digits; i++)
      level = level * 16 + g_ascii_xdigit_value(*text++);
    color[channel] = level / (double)((1 << (4 * digits)) - 1);
  }
  return TRUE;
}

static gboolean read_triple(const char *text, const char *opening, double color[3]) {
  if (!g_str_has_prefix(text, opening) || !g_str_has_suffix(text, ")"))
    return FALSE;
  g_autofree char *inside = g_strndup(text + strlen(opening), strlen(text) - strlen(opening) - 1);
  char *rest = NULL;
  int count = 0;
  for (char *word = strtok_r(inside, ", ", &rest); word; word = strtok_r(NULL, ", ", &rest))
    if (count == 3 || !clfx_number_parse(word, &color[count++], NULL))
      return FALSE;
  return count == 3;
}

gboolean clfx_color_parse(const char *text, double color[3], GError **error) {
  g_autofree char *plain = clfx_plain_name(text);
  if (read_hex(hex_of_name(plain), color) || read_triple(plain, "srgb(", color))
    return TRUE;
  if (!read_triple(plain, "rgb(", color))
    return clfx_refuse_text(error, _("“%s” is not a colour. Write one as #rrggbb."), text);
  const double brightest = fmax(color[0], fmax(color[1], color[2]));
  if (brightest > 0 && brightest <= 1)
    return clfx_refuse_text(error,
                            _("“%s” could be out of 1 or out of 255. Write #rrggbb, or "
                              "srgb(R G B) with values from 0 to 1."),
                            text);
  if (brightest > 255 || fmin(color[0], fmin(color[1], color[2])) < 0)
    return clfx_refuse_text(error, _("“%s” is outside the range 0 to 255."), text);
  for (int channel = 0; channel < 3; channel++)
    color[channel] /= 255;
  return TRUE;
}

char *clfx_color_to_text(const double color[3]) {
  char numbers[3][G_ASCII_DTOSTR_BUF_SIZE];
  unsigned levels[3];
  gboolean exact = TRUE;
  for (int channel = 0; channel < 3; channel++) {
    levels[channel] = (unsigned)lround(fmin(fmax(color[channel], 0), 1) * 255);
    exact = exact && fabs(levels[channel] / 255.0 - color[channel]) <= ROUNDING;
    clfx_number_format(color[channel], numbers[channel]);
  }
  return exact ? g_strdup_printf("#%02x%02x%02x", levels[0], levels[1], levels[2])
               : g_strdup_printf("srgb(%s %s %s)", numbers[0], numbers[1], numbers[2]);
}

gboolean clfx_color_equal(const double a[3], const double b[3]) {
  return fabs(a[0] - b[0]) <= ROUNDING && fabs(a[1] - b[1]) <= ROUNDING &&
         fabs(a[2] - b[2]) <= ROUNDING;
}

GPtrArray *clfx_color_list_split(const char *text) {
  static const char dividers[] = " \t\n,;[]";
  g_autofree char *plain = clfx_plain_text(text);
  GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
  for (const char *at = plain; *(at += strspn(at, dividers));) {
    const char *start = at;
    for (int depth = 0; *at && (depth > 0 || !strchr(dividers, *at)); at++)
      depth += (*at == '(') - (*at == ')');
    g_ptr_array_add(words, g_strndup(start, (gsize)(at - start)));
  }
  return words;
}
