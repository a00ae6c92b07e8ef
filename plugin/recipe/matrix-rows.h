/* The first half of reading a matrix: which parts of a text are its rows. */
#pragma once

#include <glib.h>

/* The rows of `text` (plain: see spelling.h), as strings, without comments, titles, brackets and
 * blank rows. There is at least one. */
GPtrArray *clfx_matrix_split_rows(const char *text, GError **error);
