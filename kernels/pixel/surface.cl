/* How kernels read and store images: the device's counterpart of reader.c and writer.c.
 * Coordinates are the image's. Every kernel starts with RECT, and INPUT(name) declares the pair
 * that SURFACE(name) passes on. */
#include "kernels/pixel/curves.h"
#include "kernels/pixel/samples.cl"

#define RECT const int4 rect
#define INPUT(name) __global const uchar *restrict name, const ClfxLayout name##_layout
#define OUTPUT(name) __global uchar *restrict name, const ClfxLayout name##_layout
#define SURFACE(name) name, name##_layout

/* The first pixel of this work-item, and of its group, where each item has `size` pixels. */
INLINE int2 item_corner(RECT, int2 size) {
  return rect.xy + (int2)(get_global_id(0), get_global_id(1)) * size;
}

INLINE int2 group_corner(RECT, int2 size) {
  return rect.xy +
         (int2)(get_group_id(0) * get_local_size(0), get_group_id(1) * get_local_size(1)) * size;
}

INLINE bool inside(RECT, int2 at) {
  return at.x < rect.x + rect.z && at.y < rect.y + rect.w;
}

INLINE Rgba as_rgba(float4 pixel) {
  return (Rgba){pixel.x, pixel.y, pixel.z, pixel.w};
}

INLINE float4 from_rgba(Rgba pixel) {
  return (float4)(pixel.r, pixel.g, pixel.b, pixel.a);
}

INLINE float4 curve_pixel(float4 pixel, int colors, int curve) {
  if (curve == CLFX_CURVE_NONE)
    return pixel;
  pixel.x = apply_curve(pixel.x, curve);
  if (colors == 1)
    return pixel.xxxw;
  return (float4)(pixel.x, apply_curve(pixel.y, curve), apply_curve(pixel.z, curve), pixel.w);
}

/* Work-items past the end of the rectangle may ask for more than is held: they get some pixel. */
INLINE uint held_position(int at, int start, int held, int size) {
  at -= start;
  return min((uint)(at < 0 ? at + size : at), (uint)held - 1);
}

INLINE uint index_of(const ClfxLayout layout, int2 at) {
  return (at.y - layout.y) * layout.width + (at.x - layout.x);
}

INLINE float4 load(INPUT(image), int2 at) {
  const ClfxLayout layout = image_layout;
  if ((uint)at.x >= (uint)layout.image_width || (uint)at.y >= (uint)layout.image_height) {
    if (layout.edge == CLFX_EDGE_ZERO)
      return (float4)(0, 0, 0, !layout.alpha);
    at.x = clfx_edge_position(at.x, layout.image_width, layout.edge);
    at.y = clfx_edge_position(at.y, layout.image_height, layout.edge);
  }
  const uint index =
      held_position(at.y, layout.y, layout.height, layout.image_height) * layout.width +
      held_position(at.x, layout.x, layout.width, layout.image_width);
  float4 pixel = load_pixel(image, layout.type, layout.colors, layout.alpha, index);
  if (layout.type > CLFX_U32 && layout.view != CLFX_VIEW_RAW)
    pixel = (float4)(finite_or_zero(pixel.x), finite_or_zero(pixel.y), finite_or_zero(pixel.z),
                     finite_or_zero(pixel.w));
  pixel = curve_pixel(pixel, layout.colors, layout.curve);
  if (layout.view == CLFX_VIEW_PREMULTIPLIED)
    pixel.xyz *= pixel.w;
  if (layout.view == CLFX_VIEW_LUMINANCE && layout.colors == 3)
    pixel.xyz = perceptual_luminance(pixel.x, pixel.y, pixel.z);
  return pixel;
}

INLINE void store(OUTPUT(image), int2 at, float4 pixel) {
  const ClfxLayout layout = image_layout;
  if (layout.finish.clamp && layout.type > CLFX_U32)
    pixel = fmin(fmax(pixel, 0), 1);
  store_pixel(image, layout.type, layout.colors, layout.alpha, index_of(layout, at),
              curve_pixel(pixel, layout.colors, layout.curve));
}

/* For passes that clfx_node_finish() may complete. */
INLINE void store_finished(OUTPUT(image), INPUT(original), int2 at, float4 pixel) {
  const ClfxFinish finish = image_layout.finish;
  const bool kept = (finish.keep_x | finish.keep_y) &&
                    (min(at.x, image_layout.image_width - 1 - at.x) < finish.keep_x ||
                     min(at.y, image_layout.image_height - 1 - at.y) < finish.keep_y);
  const bool clear = finish.alpha == CLFX_ALPHA_DIVIDE && pixel.w < CLFX_LEAST_ALPHA;
  const float gain = finish.alpha == CLFX_ALPHA_DIVIDE ? finish.gain / pixel.w : finish.gain;
  pixel.xyz = pixel.xyz * gain + finish.offset;
  if (kept || clear) {
    pixel = load(SURFACE(original), at);
    pixel.w = kept ? pixel.w : 0;
  } else if (finish.alpha == CLFX_ALPHA_ORIGINAL) {
    const ClfxLayout layout = original_layout;
    const uint index = index_of(layout, at) * (layout.colors + 1) + layout.colors;
    pixel.w = finite_or_zero(load_sample(original, layout.type, index));
  }
  store(SURFACE(image), at, pixel);
}

/* Scratch surfaces hold plain floats, one or four to a pixel. */
INLINE float4 load_scratch(INPUT(image), uint index) {
  return image_layout.alpha ? ((__global const float4 *)image)[index]
                            : (float4)(((__global const float *)image)[index]);
}

INLINE void store_scratch(OUTPUT(image), int2 at, float4 pixel) {
  const uint index = index_of(image_layout, at);
  if (image_layout.alpha)
    ((__global float4 *)image)[index] = pixel;
  else
    ((__global float *)image)[index] = pixel.x;
}

/* Runs what follows for each `cell` of a grid of `size`, shared evenly among the work-group. */
#define FOR_GROUP_CELLS(cell, size)                                                                \
  for (int2 cell = cell_at(get_local_id(1) * get_local_size(0) + get_local_id(0), size),           \
            step = cell_at(get_local_size(1) * get_local_size(0), size);                           \
       cell.y < (size).y;                                                                          \
       cell += step + (cell.x + step.x >= (size).x ? (int2)(-(size).x, 1) : (int2)(0)))

INLINE int2 cell_at(uint index, int2 size) {
  return (int2)(index % (uint)size.x, index / (uint)size.x);
}

/* The pixels of a work-group whose items have `size` each. */
INLINE int2 group_size(int2 size) {
  return (int2)(get_local_size(0), get_local_size(1)) * size;
}

/* The whole work-group decodes a rectangle into local memory, once. Returns its stride. */
INLINE int stage(INPUT(image), int2 corner, int2 size, __local float4 *staged) {
  FOR_GROUP_CELLS(cell, size)
  staged[cell.y * size.x + cell.x] = load(SURFACE(image), corner + cell);
  barrier(CLK_LOCAL_MEM_FENCE);
  return size.x;
}

/* The first `rows` of four pixels, downwards. A loop, so that the code to store is there once. */
INLINE void store_column(OUTPUT(image), INPUT(original), int2 at, int rows, float4 first,
                         float4 second, float4 third, float4 fourth) {
#pragma unroll 1
  for (int row = 0; row < rows; row++, at.y++) {
    store_finished(SURFACE(image), SURFACE(original), at, first);
    first = second;
    second = third;
    third = fourth;
  }
}
