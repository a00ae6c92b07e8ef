#include "plugin/base/script-string.h"

#include <string.h>

/* Script-Fu reads no literal over 1,023 bytes. Escapes can double a piece. */
#define PIECE_BYTES 500

void clfx_script_append_string(GString *script, const char *text) {
  const gboolean is_long = strlen(text) > PIECE_BYTES;
  g_string_append(script, is_long ? "(string-append \"" : "\"");
  for (const char *at = text, *piece = text; *at; at++) {
    const gboolean starts_character = (*at & 0xc0) != 0x80;
    if (at - piece >= PIECE_BYTES && starts_character) {
      g_string_append(script, "\" \"");
      piece = at;
    }
    if (strchr("\"\\\n", *at))
      g_string_append_c(script, '\\');
    g_string_append_c(script, *at == '\n' ? 'n' : *at);
  }
  g_string_append(script, is_long ? "\")" : "\"");
}
