#include "plugin/recipe/value.h"

#include "plugin/recipe/input-error.h"
#include "plugin/recipe/matrix.h"
#include "plugin/recipe/number.h"
#include "plugin/recipe/recipe.h"

#include <math.h>
#include <string.h>

void clfx_value_clear(ClfxValue *value) {
  g_clear_pointer(&value->matrix, clfx_matrix_unref);
  g_free(value->guide);
  *value = (ClfxValue){0};
}

void clfx_value_assign(ClfxValue *value, const ClfxValue *from) {
  ClfxValue copy = *from;
  copy.matrix = from->matrix ? clfx_matrix_ref(from->matrix) : NULL;
  copy.guide = g_strdup(from->guide);
  clfx_value_clear(value);
  *value = copy;
}

gboolean clfx_value_equal(const ClfxValue *a, const ClfxValue *b) {
  return a->number == b->number && a->choice == b->choice && a->color[0] == b->color[0] &&
         a->color[1] == b->color[1] && a->color[2] == b->color[2] &&
         clfx_matrix_equal(a->matrix, b->matrix) && g_strcmp0(a->guide, b->guide) == 0;
}

gboolean clfx_guide_is_id(const char *guide) {
  return guide && *guide && guide[strspn(guide, "0123456789")] == '\0';
}

static gboolean check_range(double number, double min, double max, GError **error) {
  char texts[3][G_ASCII_DTOSTR_BUF_SIZE];
  return (number >= min && number <= max) ||
         clfx_refuse(error, _("%s is outside the range %s to %s."),
                     clfx_number_format(number, texts[0]), clfx_number_format(min, texts[1]),
                     clfx_number_format(max, texts[2]));
}

gboolean clfx_value_check(const ClfxParam *param, const ClfxValue *value, GError **error) {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  int choices = 0;
  switch (param->type) {
  case CLFX_PARAM_NUMBER:
    return check_range(value->number, param->min, param->max, error);
  case CLFX_PARAM_COUNT:
    return check_range(value->number, param->min, param->max, error) &&
           (value->number == floor(value->number) ||
            clfx_refuse(error, _("%s is not a whole number."),
                        clfx_number_format(value->number, text)));
  case CLFX_PARAM_CHOICE:
    while (param->choices[choices].name)
      choices++;
    return check_range(value->choice, 0, choices - 1, error);
  case CLFX_PARAM_COLOR:
    return check_range(value->color[0], 0, 1, error) && check_range(value->color[1], 0, 1, error) &&
           check_range(value->color[2], 0, 1, error);
  case CLFX_PARAM_MATRIX:
    return value->matrix || clfx_refuse(error, _("The matrix has no numbers."));
  case CLFX_PARAM_GUIDE:
    break;
  }
  return TRUE;
}
