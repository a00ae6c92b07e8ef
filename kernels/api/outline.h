/* What the network has found in a picture: a coarse mask, stretched to a square. */
#pragma once

#include <glib.h>

enum { CLFX_OUTLINE_SIDE = 256, CLFX_OUTLINE_CELLS = CLFX_OUTLINE_SIDE * CLFX_OUTLINE_SIDE };

/* The cells span the logits from minus this to this. The object is where they are above 0. */
#define CLFX_OUTLINE_LOGIT 8.0f

/* Immutable, and shared as a GAtomicRcBox. */
typedef struct {
  guint16 cells[CLFX_OUTLINE_CELLS];
  guint64 hash;    /* of the cells */
  char question[]; /* the settings that it answers, as text */
} ClfxOutline;
