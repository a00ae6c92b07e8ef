/* The arithmetic of a look, but for fetching the cube's entries. */
#ifndef CLFX_LUT_H
#define CLFX_LUT_H

#include "kernels/passes/points/operation.h"

/* An input v lies at (v − low) · scale along an axis of `last` + 1 entries. `last` is 0 where the
 * table lacks this part. */
typedef struct {
  int last;
  float low[3], scale[3];
} Axes;

typedef struct {
  Axes shaper, cube;
  int converts; /* the pass has the image's linear light, and the table is for sRGB values */
  int grey;
  int linear; /* the table takes and gives linear light */
  ClfxColorMatrix to_srgb, from_srgb;
  /* Where it converts, in linear sRGB: 1 over the distance from MID_GREY to the least and to the
   * greatest input, and the table's result for MID_GREY. */
  float per_low[3], per_high[3], grey_result[3];
} Lookup;

#define MID_GREY 0.18f

/* The four entries round a colour, as indices into the cube, and their weights. */
typedef struct {
  Ints corners[4];
  Real weights[4];
} Tetrahedron;

INLINE Real position(Real value, GLOBAL const Axes *axes, int channel) {
  return vclamp((value - axes->low[channel]) * axes->scale[channel], 0, (float)axes->last);
}

INLINE Real share_of_range(Real value, GLOBAL const Lookup *by, int channel) {
  return vmax((value - MID_GREY) * by->per_low[channel],
              (value - MID_GREY) * by->per_high[channel]);
}

/* A colour that the table lacks is moved towards mid-grey until the table has it, and the result is
 * moved as many times away from mid-grey's. So an identity changes nothing, and a black-and-white
 * look leaves no colour. `beyond` is the distance outside, over the distance inside. */
INLINE Rgba into_table(Rgba pixel, GLOBAL const Lookup *by, Real *beyond) {
  pixel = transform(pixel, by->to_srgb);
  const Real most = vmax(vmax(share_of_range(pixel.r, by, 0), share_of_range(pixel.g, by, 1)),
                         share_of_range(pixel.b, by, 2));
  *beyond = vclamp(most - 1.0f, 0, 1e30f);
  const Real own = 1.0f / (1.0f + *beyond), grey = *beyond * own * MID_GREY;
  return curve_color(
      (Rgba){own * pixel.r + grey, own * pixel.g + grey, own * pixel.b + grey, pixel.a},
      CLFX_CURVE_TO_PERCEPTUAL);
}

/* The values that the cube sees. */
INLINE Rgba before_cube(Rgba pixel, GLOBAL const float *shaper, GLOBAL const Lookup *by,
                        Real *beyond) {
  *beyond = splat(0);
  if (by->converts)
    pixel = into_table(pixel, by, beyond);
  const int last = by->shaper.last;
  if (!last)
    return pixel;
  return (Rgba){interpolate(shaper, 4, position(pixel.r, &by->shaper, 0), last),
                interpolate(shaper + 1, 4, position(pixel.g, &by->shaper, 1), last),
                interpolate(shaper + 2, 4, position(pixel.b, &by->shaper, 2), last), pixel.a};
}

/* The path from a cell's near corner to its far one goes first along the axis with the largest
 * fraction, and last along that with the smallest. Floats hold every index exactly. */
INLINE Tetrahedron locate(Rgba pixel, GLOBAL const Axes *cube) {
  const float side = (float)(cube->last + 1), plane = side * side;
  const Real x = position(pixel.r, cube, 0), y = position(pixel.g, cube, 1),
             z = position(pixel.b, cube, 2);
  const Real last_cell = splat(side - 2);
  const Real red = vmin(to_real(to_ints(x)), last_cell),
             green = vmin(to_real(to_ints(y)), last_cell),
             blue = vmin(to_real(to_ints(z)), last_cell);
  const Real r = x - red, g = y - green, b = z - blue;
  const Real most = vmax(vmax(r, g), b), least = vmin(vmin(r, g), b),
             middle = vmax(vmin(r, g), vmin(vmax(r, g), b));
  const Real start = red + green * side + blue * plane, end = start + (1 + side + plane);
  const Real first_step = pick(r == most, splat(1), pick(g == most, splat(side), splat(plane)));
  const Real last_step = pick(b == least, splat(plane), pick(g == least, splat(side), splat(1)));
  return (Tetrahedron){
      {to_ints(start), to_ints(start + first_step), to_ints(end - last_step), to_ints(end)},
      {1.0f - most, most - middle, middle - least, least}};
}

INLINE Rgba after_cube(Rgba pixel, Real beyond, GLOBAL const Lookup *by) {
  if (by->converts || (by->grey && !by->linear))
    pixel = curve_color(pixel, CLFX_CURVE_TO_LINEAR);
  pixel.r += beyond * (pixel.r - by->grey_result[0]);
  pixel.g += beyond * (pixel.g - by->grey_result[1]);
  pixel.b += beyond * (pixel.b - by->grey_result[2]);
  if (!by->grey)
    return by->converts ? transform(pixel, by->from_srgb) : pixel;
  const Real light = LUMINANCE_RED * pixel.r + LUMINANCE_GREEN * pixel.g + LUMINANCE_BLUE * pixel.b;
  const Real grey = by->converts || by->linear ? light : to_perceptual(light);
  return (Rgba){grey, grey, grey, pixel.a};
}

#endif
