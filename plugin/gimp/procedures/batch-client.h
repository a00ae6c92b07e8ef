/* Has the clfx command run a batch, with this GIMP's preferences, drawables and progress bar. */
#pragma once

#include "plugin/batch/settings.h"

typedef struct {
  int done, failed, skipped;
  /* Each holds strings, which are a file's name, a colon, and what became of it. */
  GPtrArray *failures, *warnings, *results;
} ClfxBatchReport;

void clfx_batch_report_clear(ClfxBatchReport *report);

/* Whether the command runs. The error says how to get it. */
gboolean clfx_batch_check_command(GError **error);

/* Fails if the batch cannot start (a bad recipe, no such input, an output folder that cannot be
 * made), or if the command dies. A bad file is counted in the report, and the rest go on. */
gboolean clfx_batch_run(const ClfxBatchSettings *settings, ClfxBatchReport *report, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClfxBatchReport, clfx_batch_report_clear)
