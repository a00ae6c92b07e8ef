/* select-object's stages. */
#pragma once

#include "kernels/api/graph.h"

/* Runs the network. The node holds the cells of a ClfxOutline. */
const ClfxNode *clfx_plan_outline(const ClfxPlanning *step);

/* In cells: distances go no farther. */
#define FARTHEST 10.0f

/* The distance to the edge of the step's outline, on the outline's grid. It is positive inside,
 * and its unit is the mean side of a cell. */
const ClfxNode *clfx_plan_outline_distance(const ClfxPlanning *step);

/* The cell under a row of x and y. */
static inline int clfx_outline_cell(const ClfxMatrix *points, int row) {
  const double *point = points->cells + (size_t)2 * row;
  return (int)MIN(point[1] * CLFX_OUTLINE_SIDE, CLFX_OUTLINE_SIDE - 1) * CLFX_OUTLINE_SIDE +
         (int)MIN(point[0] * CLFX_OUTLINE_SIDE, CLFX_OUTLINE_SIDE - 1);
}
