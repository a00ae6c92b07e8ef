/* What `auto` weighs: a job's cost on the CPU against the cost of reaching a device. */
#pragma once

#include "plugin/engine/engine.h"

typedef struct {
  double cpu_seconds; /* on all of this machine's processors, roughly */
  gboolean preview;
} ClfxWorth;

/* FALSE for a bad job, and for one with nothing for a device to do. */
gboolean clfx_worth_weigh(const ClfxJob *job, ClfxWorth *worth);

/* Whether a warm device would save more than it costs to reach. */
gboolean clfx_worth_a_device(const ClfxWorth *worth);

/* Seconds to wait for a helper's first answer. */
double clfx_worth_patience(const ClfxWorth *worth);

/* Whether the job is long enough for a cold device to get ready while the CPU works on it. */
gboolean clfx_worth_a_race(const ClfxWorth *worth);

/* Whether to start again on a warm device, with this much done in this time. */
gboolean clfx_worth_restarting(double fraction, double seconds);

/* Whether the device's run shows it to be the slower for these passes. */
gboolean clfx_worth_was_slow(const ClfxWorth *worth, const ClfxStatistics *statistics);
