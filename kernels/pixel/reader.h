/* Reads a tile's window on one input as lines: edge rule, light and view applied. */
#pragma once

#include "kernels/pixel/lines.h"

typedef struct ClfxRun ClfxRun;

typedef struct {
  ClfxRect window;
  ClfxLines lines; /* a ring of rows; its channels are the stored ones */
  int channels;    /* those that the pass sees, which come first */
  int rows;
  /* private */
  const ClfxInput *input;
  ClfxBlocks held;
  ClfxRun *runs;
  int n_runs;
  int *row_in_slot;
} ClfxReader;

/* Keeps the last `rows` rows that were asked for; 0 keeps the whole window. */
ClfxReader clfx_reader_new(ClfxTile *tile, int input, int rows);

/* The row that is `row` below the window's top. The lines start at the window's left. */
ClfxLines clfx_reader_row(ClfxReader *reader, int row);

/* The whole window at once. The lines have the stored channels; the pass sees the first ones. */
ClfxLines clfx_read_window(ClfxTile *tile, int input);
