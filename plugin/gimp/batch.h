/* Runs a recipe over many files, with GIMP's own loaders and savers and its progress bar. */
#pragma once

#include "plugin/batch/settings.h"
#include "plugin/runner/policy/runner.h"

typedef struct {
  int done, failed, skipped;
  GString *failures; /* a line per failed file: its name, a colon and the cause */
} ClfxBatchReport;

void clfx_batch_report_clear(ClfxBatchReport *report);

/* Fails only where no file could be done: a bad recipe, no such input, an output folder that cannot
 * be made. A bad file is counted in the report, and the rest go on. */
gboolean clfx_batch_run(ClfxRunner *runner, const ClfxBatchSettings *settings,
                        ClfxBatchReport *report, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClfxBatchReport, clfx_batch_report_clear)
