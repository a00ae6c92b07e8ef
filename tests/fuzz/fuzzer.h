/* What libFuzzer targets share. */
#pragma once

#include <glib.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

/* Either a result, or a message that a dialog can show. */
static inline void fuzzer_check_outcome(const void *result, const GError *error) {
  g_assert_true((result == NULL) == (error != NULL));
  g_assert_true(!error || (*error->message && g_utf8_validate(error->message, -1, NULL)));
}
