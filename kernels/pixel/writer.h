/* Stores a tile's rows: the node's finish, light and format applied. */
#pragma once

#include "kernels/pixel/reader.h"

typedef struct {
  ClfxLines row; /* for the pass to fill: the channels that it computes */
  /* private */
  ClfxTile *tile;
  ClfxReader original;
} ClfxWriter;

ClfxWriter clfx_writer_new(ClfxTile *tile);

/* Stores writer->row as the row that is `row` below the tile's top, and spoils it. */
void clfx_writer_store(ClfxWriter *writer, int row);
