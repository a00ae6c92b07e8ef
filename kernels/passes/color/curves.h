/* curves' point operation. */
#ifndef CLFX_CURVES_OPERATION_H
#define CLFX_CURVES_OPERATION_H

#include "kernels/passes/points/operation.h"

/* Between two points the curve rises by a cubic in the distance from the first. */
typedef struct {
  float start, length;
  float linear, square, cube;
} Segment;

typedef struct {
  int n_segments; /* 0 where the curve changes nothing */
  float first;    /* the value up to the first point */
  Segment segments[CLFX_MAX_CURVE_POINTS - 1];
} Curve;

typedef struct {
  Curve all, channels[3];
} Curves;

/* A curve has few points, so adding up every segment's rise is quicker than finding the one. */
INLINE Real follow_curve(Real value, GLOBAL const Curve *curve) {
  if (!curve->n_segments)
    return value;
  Real result = curve->first + (value - vclamp(value, 0, 1));
  for (int i = 0; i < curve->n_segments; i++) {
    GLOBAL const Segment *segment = &curve->segments[i];
    const Real t = vclamp(value - segment->start, 0, segment->length);
    result += t * (segment->linear + t * (segment->square + t * segment->cube));
  }
  return result;
}

POINT_OPERATION(curves, Curves) {
  return (Rgba){follow_curve(follow_curve(pixel.r, &by->channels[0]), &by->all),
                follow_curve(follow_curve(pixel.g, &by->channels[1]), &by->all),
                follow_curve(follow_curve(pixel.b, &by->channels[2]), &by->all), pixel.a};
}

#endif
