/* Runs a schedule's tasks on several threads, as far ahead as its allowance of memory permits. */
#pragma once

#include "plugin/engine/engine.h"
#include "plugin/engine/fit.h"

enum { CLFX_MOST_BUS_THREADS = 5 };

typedef struct {
  const ClfxEngineOptions *options;
  ClfxPool *const *pools; /* by side */
  ClfxScratch *scratches; /* one for each of clfx_most_workers() */
} ClfxResources;

static inline int clfx_most_workers(const ClfxEngineOptions *options) {
  return options->transfers_at_once + options->threads + 1 + CLFX_MOST_BUS_THREADS;
}

/* The part of the device's memory that is set aside for image objects. */
static inline size_t clfx_image_bytes(const ClfxEngineOptions *options) {
  return options->images ? options->device_memory / 4 : 0;
}

/* After a success, the stores that are meant for the cache keep their memory. All other memory that
 * the job took goes back to the pools. */
gboolean clfx_execute(const ClfxFit *fit, const ClfxResources *resources, GCancellable *cancellable,
                      ClfxStatistics *statistics, GError **error);
