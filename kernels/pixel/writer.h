/* Stores a tile's rows: the node's finish, blend, light and format applied. */
#pragma once

#include "kernels/pixel/reader.h"

typedef struct {
  ClfxLines row; /* for the pass to fill: the channels that it computes */
  /* private */
  ClfxTile *tile;
  ClfxReader original, before, mask;
} ClfxWriter;

ClfxWriter clfx_writer_new(ClfxTile *tile);

/* Stores writer->row as the row that is `row` below the tile's top, and spoils it. */
void clfx_writer_store(ClfxWriter *writer, int row);

/* A ClfxPass's `cpu` function that stores what it reads of its first input. */
void clfx_copy_tile(ClfxTile *tile);
