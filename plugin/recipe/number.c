#include "plugin/recipe/number.h"

#include "plugin/recipe/input-error.h"
#include "plugin/recipe/spelling.h"

#include <math.h>
#include <string.h>

#define DIGITS "0123456789"

gboolean clfx_number_is_ambiguous(const char *text) {
  text += strspn(text, "+-");
  const size_t whole = strspn(text, DIGITS);
  return whole >= 1 && whole <= 3 && text[0] != '0' && text[whole] == ',' &&
         strspn(text + whole + 1, DIGITS) == 3 && !g_ascii_isalnum(text[whole + 4]);
}

/* Decimal notation only: strtod() alone would also take "nan", "inf" and hexadecimal. */
static gboolean read_decimal(char *text, double *number) {
  g_strdelimit(g_strstrip(text), ",", '.');
  char *end = NULL;
  *number = g_ascii_strtod(text, &end);
  return end != text && *end == '\0' && text[strspn(text, DIGITS "+-.eE")] == '\0';
}

gboolean clfx_number_parse(const char *text, double *number, GError **error) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  g_autofree char *top = g_strstrip(clfx_plain_text(valid));
  char *bottom = strchr(top, '/');
  if (bottom)
    *bottom++ = '\0';
  if (clfx_number_is_ambiguous(top) || (bottom && clfx_number_is_ambiguous(g_strchug(bottom))))
    return clfx_refuse_text(error,
                            _("The comma in “%s” could mark decimals or thousands. Write a "
                              "point for decimals, and nothing for thousands."),
                            text);
  double numerator = 0, denominator = 1;
  if (!read_decimal(top, &numerator) || (bottom && !read_decimal(bottom, &denominator)))
    return clfx_refuse_text(error, _("“%s” is not a number."), text);
  if (!isfinite(denominator) || !isfinite(numerator / denominator))
    return clfx_refuse_text(error, _("“%s” is not a finite number."), text);
  *number = numerator / denominator;
  return TRUE;
}

const char *clfx_number_format(double number, char buffer[G_ASCII_DTOSTR_BUF_SIZE]) {
  static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
  for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
    g_ascii_formatd(buffer, G_ASCII_DTOSTR_BUF_SIZE, formats[i], number);
    if (g_ascii_strtod(buffer, NULL) == number)
      break;
  }
  return buffer;
}
