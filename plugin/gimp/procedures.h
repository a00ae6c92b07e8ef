/* The plug-in's procedures: how they are registered, and how they run. */
#pragma once

#include "kernels/api/filter.h"
#include "plugin/gimp/call.h"

#define CLFX_PROCEDURE_PREFIX "plug-in-clfx-"
#define CLFX_FIRST_SETTING 3 /* after the run mode, the image and the drawable */

/* Registers every procedure and menu entry, in the current language. */
void clfx_procedures_install(void);

/* A filter's own procedure; for NULL, the chain. */
gboolean clfx_run_filter_procedure(const ClfxFilter *filter, ClfxCall *call, GError **error);
gboolean clfx_run_batch_procedure(ClfxCall *call, GError **error);
