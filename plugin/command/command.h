/* The clfx command: a batch from the shell, in a headless GIMP. */
#pragma once

#include "plugin/batch/settings.h"

typedef enum {
  CLFX_EXIT_SUCCESS,
  CLFX_EXIT_FAILURE, /* a file failed, or GIMP did */
  CLFX_EXIT_USAGE,   /* nothing was tried */
} ClfxExitStatus;

/* Every filter with its parameters, for --help. */
char *clfx_command_describe_filters(void);

typedef struct {
  ClfxBatchSettings settings; /* the recipe is checked; `input` is not used */
  GPtrArray *inputs, *outputs;
  int timeout; /* seconds that GIMP may stay silent */
  gboolean quiet, verbose;
} ClfxCommand;

/* Prints a line per file and a summary. Starts GIMP again if it crashes or hangs on a file. */
int clfx_command_run(const ClfxCommand *command);
