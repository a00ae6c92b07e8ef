/* What a node's steps have measured in its input. The figures outlast a change of settings and a
 * few brush strokes, so that neither makes the node read its whole input again. */
#pragma once

#include "plugin/engine/engine.h"

#include <gegl.h>

enum { CLFX_CHANGE_CELLS = 32 };

/* All zeros: there are none. */
typedef struct {
  ClfxFigures by_step[CLFX_MAX_STEPS];
  /* What has changed since, in each cell of a grid, so that no pixel counts twice. */
  GeglRectangle changed[CLFX_CHANGE_CELLS][CLFX_CHANGE_CELLS];
  gboolean outlines_fit; /* the node's outlines have been checked against this input */
} ClfxKeptFigures;

gboolean clfx_figures_are_kept(const ClfxKeptFigures *kept);
void clfx_figures_forget(ClfxKeptFigures *kept);

/* Returns whether the job had measured anything. */
gboolean clfx_figures_take(ClfxKeptFigures *kept, const ClfxStatistics *statistics);

/* Returns whether the figures still describe the input, which lies in `bounds`. */
gboolean clfx_figures_survive(ClfxKeptFigures *kept, GeglRectangle bounds, GeglRectangle change);
