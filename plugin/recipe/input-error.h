/* Reporting bad input. */
#pragma once

#include "plugin/base/error.h"
#include "plugin/base/i18n.h"

/* Sets a CLFX_ERROR_INPUT and returns FALSE. */
gboolean clfx_refuse(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The same, where `format` has one %s: it quotes the start of `text`, which may be very long. */
gboolean clfx_refuse_text(GError **error, const char *format, const char *text);

/* Puts a file's name before the message. */
void clfx_prefix_path(GError **error, const char *path);

/* Each adds a sentence to the message, and returns FALSE. `names` are strings. clfx_suggest()
 * offers the name that is near to what was typed, or else lists them all. */
gboolean clfx_suggest(GError **error, const char *typed, const GPtrArray *names);
gboolean clfx_suggest_name(GError **error, const char *name);
gboolean clfx_list_choices(GError **error, const GPtrArray *names);
