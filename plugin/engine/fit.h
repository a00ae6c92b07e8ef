/* Finds a way to run a plan within the memory that the host and the device can spare. */
#pragma once

#include "plugin/engine/schedule.h"

typedef struct {
  size_t device_bytes;   /* 0: there is no device */
  size_t largest_buffer; /* on the device */
  int threads;
  int block_size; /* as in ClfxEngineOptions */
  const ClfxCache *cache;
  gboolean (*multiplies)(void); /* as in ClfxBackEnd */
} ClfxLimits;

typedef struct {
  ClfxStages *stages;
  ClfxSchedule *schedule;
  size_t allowance[CLFX_SIDES];  /* the schedule's peak, and more so that tasks can overlap */
  size_t cache_room[CLFX_SIDES]; /* for all that is kept */
} ClfxFit;

gboolean clfx_fit(ClfxFit *fit, const ClfxPlan *plan, const ClfxLimits *limits, GError **error);
void clfx_fit_clear(ClfxFit *fit);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClfxFit, clfx_fit_clear)
