#include "plugin/recipe/matrix.h"

#include "plugin/base/i18n.h"
#include "plugin/recipe/number.h"
#include "plugin/recipe/text.h"

ClfxMatrix *clfx_matrix_new(int width, int height) {
  ClfxMatrix *matrix =
      g_atomic_rc_box_alloc0(sizeof(ClfxMatrix) + sizeof(double) * (size_t)width * (size_t)height);
  matrix->width = width;
  matrix->height = height;
  return matrix;
}

ClfxMatrix *clfx_matrix_ref(ClfxMatrix *matrix) {
  return g_atomic_rc_box_acquire(matrix);
}

void clfx_matrix_unref(ClfxMatrix *matrix) {
  g_atomic_rc_box_release(matrix);
}

ClfxMatrix *clfx_matrix_resize(const ClfxMatrix *matrix, int width, int height) {
  ClfxMatrix *resized = clfx_matrix_new(width, height);
  const int left = (matrix->width - width) / 2, top = (matrix->height - height) / 2;
  for (int y = MAX(-top, 0); y < MIN(height, matrix->height - top); y++)
    for (int x = MAX(-left, 0); x < MIN(width, matrix->width - left); x++)
      resized->cells[y * width + x] = matrix->cells[(y + top) * matrix->width + x + left];
  return resized;
}

static gboolean has_cells(const ClfxMatrix *matrix, int width, int height, const double *cells) {
  if (matrix->width != width || matrix->height != height)
    return FALSE;
  for (int i = 0; i < width * height; i++)
    if (matrix->cells[i] != cells[i])
      return FALSE;
  return TRUE;
}

gboolean clfx_matrix_equal(const ClfxMatrix *a, const ClfxMatrix *b) {
  return a == b || (a && b && has_cells(a, b->width, b->height, b->cells));
}

const ClfxNamedMatrix *clfx_named_matrices(void) {
  static const ClfxNamedMatrix matrices[] = {
      {"identity", N_("Identity"), {0, 0, 0, 0, 1, 0, 0, 0, 0}},
      {"shadow", N_("Shadow"), {-1, -1, 0, -1, 0, 1, 0, 1, 1}},
      {"emboss", N_("Emboss"), {-2, -1, 0, -1, 1, 1, 0, 1, 2}},
      {"sharpen", N_("Sharpen"), {0, -1, 0, -1, 5, -1, 0, -1, 0}},
      {"box", N_("Box blur"), {1, 1, 1, 1, 1, 1, 1, 1, 1}},
      {"laplace", N_("Laplace"), {0, 1, 0, 1, -4, 1, 0, 1, 0}},
      {NULL, NULL, {0}},
  };
  return matrices;
}

const ClfxNamedMatrix *clfx_matrix_find_name(const ClfxMatrix *matrix) {
  for (const ClfxNamedMatrix *named = clfx_named_matrices(); named->name; named++)
    if (has_cells(matrix, 3, 3, named->cells))
      return named;
  return NULL;
}

char *clfx_matrix_to_text(const ClfxMatrix *matrix, ClfxMatrixStyle style) {
  static const char *const between_cells[] = {" ", "\t", ","};
  GString *text = g_string_new(NULL);
  char number[G_ASCII_DTOSTR_BUF_SIZE];
  for (int y = 0; y < matrix->height; y++) {
    for (int x = 0; x < matrix->width; x++) {
      g_string_append(text, x ? between_cells[style] : "");
      g_string_append(text, clfx_number_format(matrix->cells[y * matrix->width + x], number));
    }
    if (style != CLFX_MATRIX_LINE)
      g_string_append_c(text, '\n');
    else if (y + 1 < matrix->height)
      g_string_append(text, "; ");
  }
  return g_string_free(text, FALSE);
}

gboolean clfx_matrix_save(const ClfxMatrix *matrix, const char *path, GError **error) {
  g_autofree char *lower = g_ascii_strdown(path, -1);
  g_autofree char *text = clfx_matrix_to_text(
      matrix, g_str_has_suffix(lower, ".csv") ? CLFX_MATRIX_CSV : CLFX_MATRIX_TABS);
  return clfx_text_save(path, text, error);
}
