/* The plug-in's procedures: how they are registered, and how they run. */
#pragma once

#include "kernels/api/filter.h"
#include "plugin/gimp/procedures/call.h"

#define CLFX_PROCEDURE_PREFIX "plug-in-clfx-"
#define CLFX_FIRST_SETTING 3 /* after the run mode, the image and the drawable */
#define CLFX_BATCH_ARGUMENTS 6
#define CLFX_EXPORT_ARGUMENTS 13

/* Registers every procedure and menu entry, in the current language. */
void clfx_procedures_install(void);

/* A filter's own procedure; for NULL, the chain. */
gboolean clfx_run_filter_procedure(const ClfxFilter *filter, ClfxCall *call, GError **error);

/* plug-in-clfx-batch; with `exports`, plug-in-clfx-export, which has more arguments and results. */
gboolean clfx_run_batch_procedure(ClfxCall *call, gboolean exports, GError **error);
