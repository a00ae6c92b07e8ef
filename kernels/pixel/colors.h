/* Arithmetic on whole colours, the same on every back end. Alpha passes through. */
#ifndef CLFX_COLORS_H
#define CLFX_COLORS_H

#include "kernels/pixel/curves.h"

INLINE Rgba transform(Rgba pixel, ClfxColorMatrix by) {
  return (Rgba){by.cells[0] * pixel.r + by.cells[1] * pixel.g + by.cells[2] * pixel.b,
                by.cells[3] * pixel.r + by.cells[4] * pixel.g + by.cells[5] * pixel.b,
                by.cells[6] * pixel.r + by.cells[7] * pixel.g + by.cells[8] * pixel.b, pixel.a};
}

INLINE Rgba curve_color(Rgba pixel, int curve) {
  return (Rgba){apply_curve(pixel.r, curve), apply_curve(pixel.g, curve),
                apply_curve(pixel.b, curve), pixel.a};
}

/* For x from the least normal number up. The result stops near the ends of a float's range. */
INLINE Real power_of(Real x, float exponent) {
  return exp2_precise(vclamp(exponent * log2_precise(x), -125, 126));
}

/* The table's values at `at` and after it, mixed by the fraction. `at` is within 0..`last`. */
INLINE Real interpolate(GLOBAL const float *table, int stride, Real at, int last) {
  const Real below = vmin(vfloor(at), splat((float)(last - 1))), fraction = at - below;
  const Ints index = to_ints(below) * stride;
  return vgather(table, index) * (1.0f - fraction) + vgather(table + stride, index) * fraction;
}

/* Added to linear light before a gain is applied, so that a near-black pixel brightens towards
 * grey and its stray colour is not amplified. */
#define BLACK_LEVEL 0.002f

/* Adds this share of the pixel's light, which keeps its hue and its saturation. */
INLINE Rgba brighten(Rgba pixel, Real share) {
  return (Rgba){pixel.r + share * (pixel.r + BLACK_LEVEL),
                pixel.g + share * (pixel.g + BLACK_LEVEL),
                pixel.b + share * (pixel.b + BLACK_LEVEL), pixel.a};
}

/* CIELAB's cube root. L* is 116 times that of Y, less 16; a* and b* are multiples of the
 * differences between those of X and Y, and of Y and Z. */
INLINE Real lab_root(Real value) {
  const float knee = 216.0f / 24389;
  return pick(value > knee, power_of(vmax(value, splat(knee)), 1.0f / 3),
              value * (841.0f / 108) + 4.0f / 29);
}

INLINE Real lab_cube(Real root) {
  return pick(root > 6.0f / 29, root * root * root, (root - 4.0f / 29) * (108.0f / 841));
}

/* L* / 100, from the root of Y. */
INLINE Real lightness_of(Real root) {
  return root * 1.16f - 0.16f;
}

/* From linear light to the roots of X, Y and Z, in r, g and b; and back. */
INLINE Rgba to_lab_roots(Rgba pixel, ClfxColorMatrix to_xyz) {
  const Rgba xyz = transform(pixel, to_xyz);
  return (Rgba){lab_root(xyz.r), lab_root(xyz.g), lab_root(xyz.b), pixel.a};
}

INLINE Rgba from_lab_roots(Rgba roots, ClfxColorMatrix from_xyz) {
  return transform((Rgba){lab_cube(roots.r), lab_cube(roots.g), lab_cube(roots.b), roots.a},
                   from_xyz);
}

#endif
