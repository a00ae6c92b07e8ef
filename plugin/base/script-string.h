/* Text on its way into Script-Fu. */
#pragma once

#include <glib.h>

/* Appends an expression whose value is `text`, which is UTF-8 of any length. */
void clfx_script_append_string(GString *script, const char *text);
