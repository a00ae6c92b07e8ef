/* The stages of healing. holes.c finds the holes. For each, levels.c makes a pyramid of its
 * surroundings, patch-match.c finds where each part is to come from, and poisson.c makes the parts
 * meet. Coordinates are the picture's, except in a level. */
#pragma once

#include "kernels/api/tile.h"
#include "kernels/passes/heal/patches.h"
#include "kernels/pixel/real.h"

/* Red, green and blue, perceptual and premultiplied, and alpha. */
typedef float Quad __attribute__((vector_size(16)));

enum { HOLE_CELL = 16, MOST_LEVELS = 14, ROW_PIECE = 256 };

/* One of the pass's inputs, and where the picture's corner lies in it. */
typedef struct {
  int input; /* -1 for none */
  int x, y;
} Placed;

typedef struct {
  Placed hole, source;
  gboolean fills_transparency;
  const ClfxMatrix *strokes, *avoided; /* may be NULL */
  int grow, seed;
  int width, height; /* of the picture */
  ClfxRect changes;  /* holds every hole; the pass's output */
  ClfxRect context;  /* holds all that patches may come from */
} Healing;

/* A part of the holes that is filled by itself: its pixels in `rect` whose cell has its label. */
typedef struct {
  ClfxRect rect;
  int label;
  int radius; /* from its rim to its deepest point, roughly */
} Hole;

typedef struct {
  const Healing *by;
  const ClfxTile *tile;
  guint8 *is_hole; /* for each pixel of `changes` */
  int *labels;     /* for each of its cells; 0 where it has no hole */
  int columns, rows;
  GArray *list; /* of Hole */
} Holes;

/* How far from a hole its patches are taken, unless none are found there. */
static inline int clfx_heal_margin(int radius) {
  return MIN(2 * radius, 3 * radius / 2 + 64) + 56;
}

/* FALSE for lack of memory. */
gboolean clfx_holes_find(Holes *holes, const ClfxTile *tile);
void clfx_holes_clear(Holes *holes);

/* Sets the bytes of `map`, which covers `rect`, under the strokes. */
void clfx_strokes_paint(const Healing *by, const ClfxMatrix *strokes, int grow, guint8 *map,
                        ClfxRect rect);
ClfxRect clfx_strokes_bounds(const Healing *by, const ClfxMatrix *strokes);

/* rows.c. Each takes at most ROW_PIECE pixels, and may be called on any thread. */
void clfx_heal_read_pixels(const ClfxTile *tile, int x, int y, int count, Quad *pixels);
void clfx_heal_write_pixels(const ClfxTile *tile, int x, int y, int count, const Quad *pixels);
/* Sets 1 where the mask is at least half white, and 0 elsewhere. */
void clfx_heal_read_mask(const ClfxTile *tile, Placed mask, int x, int y, int count,
                         guint8 *is_set);
void clfx_heal_read_transparency(const ClfxTile *tile, int x, int y, int count, guint8 *is_clear);

/* A hole's surroundings, finest level first. */
typedef struct {
  ClfxRect window;
  Quad *pixels; /* of the window; 0 in any hole */
  guint8 *memory;
  size_t bytes;
  Level levels[MOST_LEVELS];
  int radii[MOST_LEVELS]; /* the hole's greatest depth in each */
  int n_levels;           /* 0 where there is no patch to take */
} Pyramid;

/* FALSE for lack of memory. */
gboolean clfx_pyramid_build(Pyramid *pyramid, const Holes *holes, const Hole *hole, ClfxRect window,
                            int threads);
void clfx_pyramid_clear(Pyramid *pyramid);

/* Fills in the matches of the finest level. `errands` may be NULL. */
gboolean clfx_patches_match(const Pyramid *pyramid, int seed, int threads,
                            const ClfxErrands *errands, const int *stop, GError **error);

/* Writes the hole's pixels to the tile. FALSE for lack of memory. */
gboolean clfx_poisson_fill(const Pyramid *pyramid, const Holes *holes, const Hole *hole,
                           int threads);
