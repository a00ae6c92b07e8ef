/* What the user asked for, through the CLFX_* variables and the saved choice. */
#pragma once

#include "plugin/runner/client/client.h"

typedef enum { CLFX_USE_AUTO, CLFX_USE_CPU, CLFX_USE_OPENCL } ClfxUse;

typedef struct {
  ClfxUse use;
  int index;            /* the N of opencl:N, or CLFX_ANY_DEVICE */
  size_t device_memory; /* bytes; 0 leaves it to the engine */
  double timeout, idle; /* seconds */
} ClfxSettings;

/* A bad variable counts as unset, and adds a message to `complaints`, which may be NULL. */
ClfxSettings clfx_settings_read(GPtrArray *complaints);

ClfxClient *clfx_settings_new_client(const ClfxSettings *settings);

/* The choice that Devices saved: "auto", "cpu", "opencl" or "opencl:N". It is "auto" where nothing
 * is saved or the file is damaged. g_free it. */
char *clfx_saved_choice(void);

/* Atomic. Runners made afterwards follow it. */
gboolean clfx_save_choice(const char *choice, GError **error);

/* The value of CLFX_DEVICE if that overrides the saved choice, or NULL. g_free it. */
char *clfx_overriding_choice(void);
