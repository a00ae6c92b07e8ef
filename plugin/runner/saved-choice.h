/* The device that the user chose in Devices: "auto", "cpu", "opencl" or "opencl:N". */
#pragma once

#include <glib.h>

/* "auto" where nothing is saved or the file is damaged. g_free it. */
char *clfx_saved_choice(void);

/* Atomic. Runners made afterwards follow it. */
gboolean clfx_save_choice(const char *choice, GError **error);

/* The value of CLFX_DEVICE if that overrides the saved choice, or NULL. g_free it. */
char *clfx_overriding_choice(void);
