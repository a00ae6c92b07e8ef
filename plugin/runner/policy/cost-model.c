#include "plugin/runner/policy/cost-model.h"

#include "plugin/base/system/machine.h"

#include <math.h>

/* A new connection pays for its queues and shared memory. A preview's frames and a GEGL host's
 * chunks have them already, and pay only for the messages and the driver's calls. */
#define LEAST_JOB_SECONDS 0.02
#define LEAST_FRAME_SECONDS 0.003
#define LEAST_CHUNK_SECONDS 0.0015

/* A helper that is running answers in well under a millisecond, unless the machine is busy. */
#define LEAST_PATIENCE_SECONDS 0.01
#define PATIENCE_SHARE 0.05

/* About twice what a context and a kernel build take. */
#define RACE_SECONDS 1.0
#define LATEST_RESTART 0.5

/* The forecast is rough, and the clock is noisy. */
#define SLOW_FACTOR 1.5
#define SLOW_MARGIN_SECONDS 0.005

/* Filters share the memory bus, so n processors are less than n times one. */
#define SCALING_EXPONENT 0.75

/* About one tile: a smaller share of a job keeps no further processor busy. */
#define PIXELS_PER_PROCESSOR 65536.0

/* For one thread, between shared memory and the driver's. */
#define STAGING_BYTES_PER_SECOND 3.3e9

gboolean clfx_cost_estimate(const ClfxJob *job, ClfxCost *cost) {
  ClfxForecast forecast = {0};
  if (!clfx_job_forecast(job, &forecast, NULL))
    return FALSE;
  const double pixels = (double)clfx_rect_area(job->wants_outline ? forecast.needed : job->region);
  const double processors = CLAMP(pixels / PIXELS_PER_PROCESSOR, 1, clfx_usable_processors());
  const double speed_up = pow(processors, SCALING_EXPONENT);
  /* A transport on one thread leaves the other processors free for the staging. */
  const double staged = job->any_thread ? 2 * pixels * clfx_pixel_bytes(job->source.format) : 0;
  const double least = job->keep         ? LEAST_FRAME_SECONDS
                       : job->any_thread ? LEAST_CHUNK_SECONDS
                                         : LEAST_JOB_SECONDS;
  *cost = (ClfxCost){.cpu_seconds = forecast.cpu_seconds / speed_up,
                     .overhead_seconds = least + staged / STAGING_BYTES_PER_SECOND / speed_up};
  return !forecast.neutral;
}

gboolean clfx_cost_justifies_device(const ClfxCost *cost) {
  return cost->cpu_seconds >= cost->overhead_seconds;
}

double clfx_cost_patience(const ClfxCost *cost) {
  return MAX(LEAST_PATIENCE_SECONDS, PATIENCE_SHARE * cost->cpu_seconds);
}

gboolean clfx_cost_justifies_race(const ClfxCost *cost) {
  return cost->cpu_seconds >= RACE_SECONDS;
}

gboolean clfx_cost_justifies_restart(double fraction, double seconds) {
  return fraction < LATEST_RESTART && seconds * (1 - fraction) > RACE_SECONDS * fraction;
}

gboolean clfx_cost_device_was_slower(const ClfxCost *cost, const ClfxStatistics *statistics) {
  return statistics->kernel_seconds > SLOW_FACTOR * cost->cpu_seconds + SLOW_MARGIN_SECONDS;
}
