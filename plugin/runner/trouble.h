/* Why a device did not do a job, and how to say so. */
#pragma once

#include <glib.h>

/* What the helper is doing for a client. */
typedef enum {
  CLFX_PHASE_NONE,
  CLFX_PHASE_STARTING,
  CLFX_PHASE_LISTING,
  CLFX_PHASE_OPENING,
  CLFX_PHASE_BUILDING,
  CLFX_PHASE_RUNNING,
  CLFX_PHASE_COUNT
} ClfxPhase;

typedef enum {
  CLFX_TROUBLE_NONE,
  CLFX_TROUBLE_NO_DEVICE,
  /* These may pass: `auto` leaves the device alone for a few minutes. */
  CLFX_TROUBLE_NO_HELPER,
  CLFX_TROUBLE_ERROR,
  /* These bar the device until the user retries it. */
  CLFX_TROUBLE_CRASH,
  CLFX_TROUBLE_HANG,
  CLFX_TROUBLE_WRONG_PIXELS,
  CLFX_TROUBLE_COUNT
} ClfxTroubleKind;

typedef struct {
  ClfxTroubleKind kind;
  ClfxPhase phase;
  int index;    /* of the device, or CLFX_ANY_DEVICE before one was chosen */
  char *detail; /* UTF-8, maybe empty */
} ClfxTrouble;

/* Replaces what `trouble` held. `detail` may be NULL. Returns FALSE, for a caller that fails. */
gboolean clfx_trouble_set(ClfxTrouble *trouble, ClfxTroubleKind kind, ClfxPhase phase, int index,
                          const char *detail);
void clfx_trouble_clear(ClfxTrouble *trouble);

static inline gboolean clfx_trouble_bars(ClfxTroubleKind kind) {
  return kind >= CLFX_TROUBLE_CRASH;
}

/* The cause, on one line. */
char *clfx_trouble_describe(const ClfxTrouble *trouble);

/* The cause, and what became of the job. */
char *clfx_trouble_notice(const ClfxTrouble *trouble);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClfxTrouble, clfx_trouble_clear)
