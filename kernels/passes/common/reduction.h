/* A few figures about a whole image. Cells on a grid are measured one by one, on every core, and
 * the figures are concluded from all the cells in their order. So they are the same for every
 * region, tiling and device. It always runs on the host. */
#pragma once

#include "kernels/pixel/lines.h"

typedef struct {
  const ClfxLines *rows; /* one for each of the cell's */
  int x;                 /* where the cell starts in them */
  int width, height;
} ClfxCell;

typedef struct {
  ClfxRect area;               /* of the input, and inside it */
  int cell_width, cell_height; /* the area may cut the last ones short */
  int step_x, step_y;          /* from one cell to the next */
  int cell_floats, figures;    /* `figures` is even, and at most CLFX_MOST_FIGURES */
  gboolean is_color;           /* the four figures are one pixel's red, green, blue and alpha */
  void (*measure)(ClfxCell cell, const void *data, float *floats);
  void (*conclude)(ClfxScratch *scratch, const float *cells, int columns, int rows,
                   const void *data, float *figures);
  /* Optional: sees the figures before any later pass runs, and may refuse the job. */
  void (*check)(const float *figures, const void *data, GError **error);
  const void *data;
  double cost; /* of measuring, for each pixel of a cell */
  guint64 key; /* not 0; differs wherever a setting changes what `measure` gives */
} ClfxReduction;

/* One row of pixels, each with two figures: as grey, and as alpha. A single pixel shows at every
 * position, by the edge rule. */
const ClfxNode *clfx_plan_reduction(ClfxGraph *graph, ClfxInput input, ClfxReduction reduction);

/* Copies every float of an input that a pass's window covers whole. */
const float *clfx_read_floats(ClfxTile *tile, int input);
