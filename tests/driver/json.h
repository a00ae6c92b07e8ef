/* Just enough to answer the tests in JSON. */
#pragma once

#include <glib.h>

/* Each appends a member to those of an object. */
void json_add_text(GString *object, const char *key, const char *text);
void json_add_number(GString *object, const char *key, double number);
void json_add_object(GString *object, const char *key, const GString *members);

/* Carries out one request, and appends the members of its answer. */
typedef gboolean (*JsonHandler)(void *data, char ***words, GString *answer, GError **error);

/* Until standard input ends, reads requests (shell words, ending with a zero byte) and prints an
 * object on one line for each. A failure adds "error" and "code". */
void json_serve(JsonHandler handler, void *data);
