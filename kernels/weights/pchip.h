/* The monotone cubic through a tone curve's points (Fritsch and Butland 1984). */
#pragma once

#include "kernels/api/filter.h"

/* From point `index` to the next, y rises by a·t + b·t² + c·t³ at a distance t. */
typedef struct {
  double a, b, c;
} ClfxCubic;

/* `points` has a row of x and y for each, with x rising. */
ClfxCubic clfx_pchip_segment(const ClfxMatrix *points, int index);

/* It is level before the first point and after the last. */
double clfx_pchip_at(const ClfxMatrix *points, double x);

static inline double clfx_point_x(const ClfxMatrix *points, int index) {
  return points->cells[(size_t)2 * index];
}

static inline double clfx_point_y(const ClfxMatrix *points, int index) {
  return points->cells[(size_t)2 * index + 1];
}
