/* Fetches a file with libcurl, which is loaded only for that. */
#pragma once

#include <gio/gio.h>

/* Gets the body piece by piece. */
typedef gboolean (*ClfxHttpTaker)(void *data, const void *bytes, size_t length, GError **error);

gboolean clfx_http_get(const char *address, ClfxHttpTaker take, void *data,
                       GCancellable *cancellable, GError **error);
