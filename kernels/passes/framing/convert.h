/* The point operation that changes the light under a profile's own curve. */
#ifndef CLFX_CONVERT_H
#define CLFX_CONVERT_H

#include "kernels/passes/points/operation.h"

typedef struct {
  int steps; /* of the table; 0 where there is none */
  int table; /* where it starts in `curves` */
  int colors, has_matrix;
  ClfxColorMatrix matrix;
} Conversion;

/* `table` is a ClfxCurveTable. */
INLINE Real convert_value(Real value, GLOBAL const float *table, int channel, int steps) {
  const Real size = vabs(value), root = vsqrt(vsqrt(vmin(size, splat(1))));
  Real result = interpolate(table + channel * (steps + 1), 1, root * (float)steps, steps);
  if (any_lane(size > 1.0f))
    result =
        pick(size > 1.0f, power_of(vmax(size, splat(1)), table[3 * (steps + 1) + channel]), result);
  return pick(value < 0.0f, -result, result);
}

POINT_OPERATION(convert_light, Conversion) {
  GLOBAL const float *table = curves + by->table;
  if (by->steps)
    pixel.r = convert_value(pixel.r, table, 0, by->steps);
  if (by->steps && by->colors == 3) {
    pixel.g = convert_value(pixel.g, table, 1, by->steps);
    pixel.b = convert_value(pixel.b, table, 2, by->steps);
  }
  return by->has_matrix ? transform(pixel, by->matrix) : pixel;
}

#endif
