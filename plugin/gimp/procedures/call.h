/* One call of one of the plug-in's procedures. */
#pragma once

#include <libgimp/gimp.h>

#define CLFX_MAX_RESULTS 6

typedef struct {
  GimpRunMode mode;
  int n_arguments;
  const GimpParam *arguments; /* the run mode is the first */
  int n_results;
  GimpParam results[CLFX_MAX_RESULTS]; /* the status is the first; strings are never freed */
} ClfxCall;

/* GIMP checks the types of the arguments that it is given, but not how many there are. */
gboolean clfx_call_require(const ClfxCall *call, int n_arguments, GError **error);

/* A string argument; "" for a null one. */
const char *clfx_call_string(const ClfxCall *call, int index);

void clfx_call_return_int(ClfxCall *call, int value);
void clfx_call_return_string(ClfxCall *call, const char *text);

/* For a dialog that was cancelled: sets G_IO_ERROR_CANCELLED, and returns FALSE. */
gboolean clfx_call_cancel(GError **error);
