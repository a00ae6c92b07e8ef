/* What the user asked for, through the CLFX_* variables and the saved choice. */
#pragma once

#include <glib.h>

/* In place of a device's index: whichever is best, or no device in particular. */
#define CLFX_ANY_DEVICE (-1)

#define CLFX_MAX_SECONDS 86400

typedef enum { CLFX_USE_AUTO, CLFX_USE_CPU, CLFX_USE_OPENCL } ClfxUse;

typedef struct {
  ClfxUse use;
  int index;            /* the N of opencl:N, or CLFX_ANY_DEVICE */
  size_t device_memory; /* bytes; 0 leaves it to the engine */
  double timeout, idle; /* seconds */
} ClfxSettings;

/* A bad variable counts as unset, and adds a message to `complaints`, which may be NULL. */
ClfxSettings clfx_settings_read(GPtrArray *complaints);

/* Sets `use` and `index` from "auto", "cpu", "opencl" or "opencl:N", in any letter case. */
gboolean clfx_settings_parse_choice(const char *text, ClfxSettings *settings);
