/* The many ways to type one thing. All text is valid UTF-8. */
#pragma once

#include <glib.h>

/* ' ' for any space but a tab, '\n' for any line end, '-' for any minus or dash, '"' or '\'' for
 * any quote; otherwise the character itself. */
gunichar clfx_plain_character(gunichar character);

/* With plain characters, CRLF as one line end, and no zero-width characters. */
char *clfx_plain_text(const char *text);

/* A name as declarations spell it: lower case, '-' for '_', "color" for "colour". */
char *clfx_plain_name(const char *name);

/* The one of `names` (strings) that `name` is a slip for, or a part of. NULL if none is near. */
const char *clfx_nearest_name(const char *name, const GPtrArray *names);

/* Whether `name` is one of the space-separated `words`, which may be NULL. */
gboolean clfx_is_among(const char *name, const char *words);

/* "a, b, c". */
char *clfx_list_names(const GPtrArray *names);
