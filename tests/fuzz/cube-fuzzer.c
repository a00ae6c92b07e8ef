/* Whatever parses must be a table that a helper accepts, with every entry within the limit. */
#include "plugin/recipe/lut-table.h"
#include "plugin/recipe/text.h"
#include "tests/fuzz/fuzzer.h"

#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  g_autoptr(GError) error = NULL;
  g_autofree char *text = clfx_text_decode(bytes, length, &error);
  g_autoptr(ClfxLut) lut = text ? clfx_cube_parse(text, &error) : NULL;
  fuzzer_check_outcome(lut, error);
  if (!lut)
    return 0;
  g_autoptr(ClfxLut) sent = clfx_lut_from_bytes(lut, clfx_lut_bytes(lut));
  g_assert_nonnull(sent);
  for (size_t i = 0; i < 3 * clfx_lut_entries(lut->shaper, lut->cube); i++)
    g_assert_true(fabsf(lut->entries[i / 3][i % 3]) <= CLFX_MAX_LUT_VALUE);
  return 0;
}
