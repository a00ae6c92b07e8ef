#include "kernels/passes/points/steps.h"
#include "kernels/pixel/surface.cl"

#ifdef CLFX_IMAGES
#define AND_VOLUME , __read_only image3d_t volume
#define ENTRY(index)                                                                               \
  read_imagef(volume, nearest,                                                                     \
              (int4)((index) % side, (index) / side % side, (index) / (side * side), 0))
#define PASS_VOLUME , volume
#else
#define AND_VOLUME
#define ENTRY(index) entries[(by->shaper.last ? by->shaper.last + 1 : 0) + (index)]
#define PASS_VOLUME
#endif

INLINE Rgba look_up(Rgba pixel, __global const Lookup *by,
                    __global const float4 *entries AND_VOLUME) {
  float beyond;
  pixel = before_cube(pixel, (__global const float *)entries, by, &beyond);
  if (by->cube.last) {
    const int side = by->cube.last + 1;
    const Tetrahedron t = locate(pixel, &by->cube);
    const float4 sum = t.weights[0] * ENTRY(t.corners[0]) + t.weights[1] * ENTRY(t.corners[1]) +
                       t.weights[2] * ENTRY(t.corners[2]) + t.weights[3] * ENTRY(t.corners[3]);
    pixel = (Rgba){sum.x, sum.y, sum.z, pixel.a};
  }
  return after_cube(pixel, beyond, by);
}

/* One loop serves both cases, since each copy of load() slows the build. */
INLINE float4 load_operand(INPUT(in), int2 at, int halvings) {
  const float2 place = (float2)(coarse_position(at.x, halvings), coarse_position(at.y, halvings));
  const float2 whole = floor(place), part = place - whole;
  float4 sum = 0;
#pragma unroll 1
  for (int tap = 0; tap < (halvings ? 4 : 1); tap++)
    sum += (tap & 1 ? part.x : 1 - part.x) * (tap & 2 ? part.y : 1 - part.y) *
           load(SURFACE(in), convert_int2(whole) + (int2)(tap & 1, tap >> 1));
  return sum;
}

/* An array with a computed index would be kept in memory. */
#define FETCH(index)                                                                               \
  as_rgba((index) < 4    ? (index) < 2    ? (index) == 0 ? r0 : r1                                 \
                           : (index) == 2 ? r2                                                     \
                                          : r3                                                     \
          : (index) < 6  ? (index) == 4 ? r4 : r5                                                  \
          : (index) == 6 ? r6                                                                      \
                         : r7)
#define PUT(number)                                                                                \
  case number:                                                                                     \
    r##number = result;                                                                            \
    break;
#define RUN(name, Params)                                                                          \
  case OPERATION_##name:                                                                           \
    pixel = name##_pixel(pixel, FETCH(step->operands[1]), FETCH(step->operands[2]),                \
                         convert_float2(at), curves, (__global const Params *)params);             \
    break;

__kernel void points(RECT, OUTPUT(out), INPUT(a), INPUT(b), INPUT(c), INPUT(d),
                     __global const PointStep *steps, __global const float *curves,
                     __global const float4 *entries AND_VOLUME, const PointCounts counts) {
  const int2 at = item_corner(rect, 1);
  if (!inside(rect, at))
    return;
  float4 r0 = 0, r1 = 0, r2 = 0, r3 = 0, r4 = 0, r5 = 0, r6 = 0, r7 = 0, result = 0;
  if (counts.n_inputs > 0)
    r0 = load_operand(SURFACE(a), at, counts.halvings[0]);
  if (counts.n_inputs > 1)
    r1 = load_operand(SURFACE(b), at, counts.halvings[1]);
  if (counts.n_inputs > 2)
    r2 = load_operand(SURFACE(c), at, counts.halvings[2]);
  if (counts.n_inputs > 3)
    r3 = load_operand(SURFACE(d), at, counts.halvings[3]);
#pragma unroll 1
  for (__global const PointStep *step = steps; step < steps + counts.n_steps; step++) {
    __global const float *params = (__global const float *)steps + step->params;
    Rgba pixel = FETCH(step->operands[0]);
    switch (step->operation) {
      POINT_OPERATIONS(RUN)
    case OPERATION_look_up:
      pixel = look_up(pixel, (__global const Lookup *)params, entries PASS_VOLUME);
      break;
    default:
      pixel = curve_color(pixel, step->params);
    }
    result = from_rgba(settle(pixel, step->clamp));
    result = step->colors == 1 ? result.xxxw : result;
    result.w = step->alpha ? result.w : 1;
    switch (step->target) { PUT(0) PUT(1) PUT(2) PUT(3) PUT(4) PUT(5) PUT(6) PUT(7) }
  }
  store(SURFACE(out), at, result);
}
