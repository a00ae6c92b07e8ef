/* A level of a hole's pyramid, as the search for patches sees it. All of it is whole numbers, so
 * that every device finds the same patches. Valid as C and as OpenCL C. */
#ifndef CLFX_PATCHES_H
#define CLFX_PATCHES_H

#include "kernels/pixel/real.h"

/* Each block of 2×2 pixels in and round the hole is the middle of a patch. */
#define PATCH 8
/* The depth of a pixel of a hole that is not being filled, and of a block that needs no patch. */
#define IGNORED 255

typedef struct {
  int dx, dy; /* from the patch to its source */
  int cost;   /* the mean squared difference, in sixteenths */
  int depth;  /* of the block */
} Match;

/* The first fields are places in the pyramid's memory, in units of 16 bytes. */
typedef struct {
  int features; /* for each pixel: red, green, blue and the strength of the texture, as bytes */
  int depths;   /* for each pixel: its distance from the nearest known one */
  int usable;   /* for each pixel: whether the patch that starts there can be a source */
  int sources;  /* some of those pixels, as pairs of int */
  int matches;  /* for each block */
  int n_sources;
  int width, height;
  int left, top, columns, rows; /* the blocks that have a match */
} Level;

#define LEVEL_PART(Type, memory, place) ((GLOBAL Type *)((memory) + (size_t)(place)*16))

/* NULL for a block that has none. */
INLINE GLOBAL Match *match_at(GLOBAL unsigned char *memory, Level level, int column, int row) {
  column -= level.left;
  row -= level.top;
  if (column < 0 || row < 0 || column >= level.columns || row >= level.rows)
    return 0;
  GLOBAL Match *match =
      LEVEL_PART(Match, memory, level.matches) + ((size_t)row * level.columns + column);
  return match->depth == IGNORED ? 0 : match;
}

#endif
