#pragma once

#include <glib.h>

/* `clfx --get-model [FOLDER]`. It shows its progress on a terminal. */
gboolean clfx_get_model(const char *folder, gboolean quiet, GError **error);
