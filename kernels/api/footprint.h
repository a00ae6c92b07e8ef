/* The stored pixels that a window stands for, once the edge rule has been applied. */
#pragma once

#include "kernels/api/graph.h"

/* Under edge=wrap a footprint may run past the far side of the image, and so has up to 4 parts. */
typedef struct {
  ClfxRect rect;
  int n_parts;
  ClfxRect parts[4]; /* inside the image */
} ClfxFootprint;

ClfxFootprint clfx_footprint(const ClfxNode *node, int input, ClfxRect rect);
ClfxFootprint clfx_footprint_of_rect(ClfxRect rect);
ClfxRect clfx_footprint_bounds(const ClfxFootprint *footprint);
