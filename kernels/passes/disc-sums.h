/* The bilateral filter's sums, on the CPU. */
#pragma once

#include "kernels/passes/disc.h"

/* For each pixel of the tile: its neighbours' weighted colour, then their weight. `image` and
 * `guide` are the tile's windows. A neighbour also counts by its alpha. */
ClfxLines clfx_disc_sums(ClfxTile *tile, const ClfxDisc *disc, const ClfxLines *image,
                         const ClfxLines *guide);
