/* brightness-contrast's point operation. */
#ifndef CLFX_BRIGHTNESS_CONTRAST_H
#define CLFX_BRIGHTNESS_CONTRAST_H

#include "kernels/passes/points/operation.h"

typedef struct {
  float gain, offset;
} Line;

POINT_OPERATION(brightness_contrast, Line) {
  return (Rgba){pixel.r * by->gain + by->offset, pixel.g * by->gain + by->offset,
                pixel.b * by->gain + by->offset, pixel.a};
}

#endif
