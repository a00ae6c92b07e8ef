/* Numbers to and from text, independent of the locale. */
#pragma once

#include <glib.h>

/* A finite number: 1.5, 1,5, -2e-3 or 1/9. Refuses 1,500, which could be 1.5 or 1500. The error
 * (CLFX_ERROR_INPUT) quotes the text. */
gboolean clfx_number_parse(const char *text, double *number, GError **error);

/* The shortest text that parses back exactly. Returns `buffer`. */
const char *clfx_number_format(double number, char buffer[G_ASCII_DTOSTR_BUF_SIZE]);

/* Whether the text begins like 1,500. */
gboolean clfx_number_is_ambiguous(const char *text);
