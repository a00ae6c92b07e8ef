#include "kernels/passes/point.h"
#include "kernels/pixel/curves.h"

#define NO_DEPTH (-FLT_MAX)
#define EXTREMES_SIDE 16 /* of the square that one pixel of extremes stands for */

typedef struct {
  int has_span; /* the last input is one pixel: the least depth, with the greatest as alpha */
  float focus, focus_range, knees_per_depth, per_log2, last;
} Slicing;

INLINE Rgba grey_pixel(Real value) {
  return (Rgba){value, value, value, splat(1)};
}

INLINE Rgba guide_depth_of(Rgba pixel, UNUSED Rgba same, UNUSED NoParams none) {
  const Real depth = pixel.r + ((pixel.g - pixel.r) + (pixel.b - pixel.r)) * (1.0f / 3);
  const Mask known = is_finite(depth) & is_finite(pixel.a) & (pixel.a > 0.0f);
  return grey_pixel(pick(known, depth, splat(NO_DEPTH)));
}

INLINE Rgba slice_of(Rgba pixel, Rgba span, Slicing by) {
  Real depth = pixel.r;
  if (by.has_span) {
    const Real scaled =
        (0.5f * depth - 0.5f * span.r) / vmax(0.5f * span.a - 0.5f * span.r, splat(FLT_MIN));
    depth = pick((span.r < 0.0f) | (span.a > 1.0f), scaled, depth);
  }
  depth = pick(pixel.r == NO_DEPTH, splat(0), depth);
  const Real beyond = vmax(vabs(depth - by.focus) - by.focus_range, splat(0));
  const Real exact =
      vclamp(log2_precise(1.0f + beyond * by.knees_per_depth) * by.per_log2, 0, by.last);
  /* A light that is shared between two slices shows two rims, so only a third of depths are. */
  const Real whole = vfloor(exact), slice = whole + vclamp(3.0f * (exact - whole) - 1.0f, 0, 1);
  return grey_pixel(pick(depth > by.focus, -slice, slice));
}

POINT_PASS("depth", guide_depth, NoParams, guide_depth_of)
POINT_PASS("depth", depth_slices, Slicing, slice_of)

#ifdef __OPENCL_VERSION__
/* The input is either depths, or extremes already. */
__kernel void depth_extremes(RECT, OUTPUT(out), INPUT(in)) {
  const int2 at = item_corner(rect, 1);
  if (!inside(rect, at))
    return;
  float least = FLT_MAX, most = NO_DEPTH;
  for (int i = 0; i < EXTREMES_SIDE * EXTREMES_SIDE; i++) {
    const float4 pixel = load(SURFACE(in), at * EXTREMES_SIDE + cell_at(i, EXTREMES_SIDE));
    least = pixel.x == NO_DEPTH ? least : fmin(least, pixel.x);
    most = fmax(most, in_layout.alpha ? pixel.w : pixel.x);
  }
  store(SURFACE(out), at, (float4)((float3)(least), most));
}
#endif
