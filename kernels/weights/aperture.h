/* A lens's aperture as a short list of taps. */
#pragma once

#include "kernels/api/graph.h"

/* A tap reads one of these planes, in which each value is the sum of a run of 1, 4 or 16 pixels
 * that starts there. The inside of an aperture then costs a few taps a row. Unlike running sums,
 * runs subtract nothing, so a lamp's rounding errors never reach the dark beside it. */
#define CLFX_APERTURE_PLANES 3

typedef struct {
  int dx, dy, plane;
  float weight;
} ClfxApertureTap;

typedef struct {
  int reach;
  int planes; /* that it uses */
  int count;
  ClfxApertureTap *taps; /* row by row */
} ClfxAperture;

/* Each pixel weighs the area that the shape covers of it. With fewer than 3 blades it is a disc.
 * Otherwise a point of light becomes a polygon with its corners at `radius`, one of them
 * `rotation` radians anticlockwise from straight up. */
ClfxAperture clfx_aperture_new(ClfxGraph *graph, double radius, int blades, double rotation);
