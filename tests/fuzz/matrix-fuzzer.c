/* Whatever parses must be a valid matrix, and come back unchanged from every style of text. */
#include "plugin/recipe/matrix.h"
#include "plugin/recipe/text.h"
#include "tests/fuzz/fuzzer.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  g_autoptr(GError) error = NULL;
  g_autofree char *text = clfx_text_decode(bytes, length, &error);
  g_autoptr(ClfxMatrix) matrix = text ? clfx_matrix_parse(text, &error) : NULL;
  fuzzer_check_outcome(matrix, error);
  if (!matrix)
    return 0;
  g_assert_true(matrix->width % 2 == 1 && matrix->width <= CLFX_MAX_MATRIX_SIDE);
  g_assert_true(matrix->height % 2 == 1 && matrix->height <= CLFX_MAX_MATRIX_SIDE);
  for (ClfxMatrixStyle style = CLFX_MATRIX_LINE; style <= CLFX_MATRIX_CSV; style++) {
    g_autofree char *written = clfx_matrix_to_text(matrix, style);
    g_autoptr(ClfxMatrix) again = clfx_matrix_parse(written, &error);
    g_assert_no_error(error);
    g_assert_true(clfx_matrix_equal(matrix, again));
  }
  return 0;
}
