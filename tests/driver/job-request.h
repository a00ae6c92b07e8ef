/* A job from command-line words, with its pixels in files. It knows no back end, and it holds
 * whatever runs the job to the contract of job.h. */
#pragma once

#include "plugin/engine/engine.h"

typedef gboolean (*JobRunner)(void *data, const ClfxJob *job, GCancellable *cancellable,
                              ClfxStatistics *statistics, GError **error);

/* Runs the job that `words` describe (see the options in job-request.c), saves its result, and adds
 * its statistics to `answer`. */
gboolean job_request_run(char ***words, JobRunner run, void *data, GString *answer, GError **error);
