/* How kernels read and store images: the device's counterpart of reader.c and writer.c.
 * Coordinates are the image's. Every kernel starts with RECT, and INPUT(name) declares the pair
 * that SURFACE(name) passes on. */
#include "kernels/pixel/curves.h"
#include "kernels/pixel/samples.cl"

#define RECT const int4 rect

#ifdef CLFX_IMAGES
#define AND_IMAGE(name) , __read_only image2d_t name##_image
#define SURFACE(name) name, name##_layout, name##_image
/* The hardware's own interpolation has weights of 8 bits, which is too coarse for any filter. */
__constant sampler_t nearest =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
#else
#define AND_IMAGE(name)
#define SURFACE(name) name, name##_layout
#endif

#define INPUT(name)                                                                                \
  __global const uchar *restrict name, const ClfxLayout name##_layout AND_IMAGE(name)
#define OUTPUT(name) __global uchar *restrict name, const ClfxLayout name##_layout AND_IMAGE(name)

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

INLINE float4 apply_view(const ClfxLayout layout, float4 pixel) {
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

INLINE float4 load(INPUT(image), int2 at) {
  const ClfxLayout layout = image_layout;
  if ((uint)at.x >= (uint)layout.image_width || (uint)at.y >= (uint)layout.image_height) {
    if (layout.edge == CLFX_EDGE_ZERO)
      return (float4)(0, 0, 0, !layout.alpha);
    at.x = clfx_edge_position(at.x, layout.image_width, layout.edge);
    at.y = clfx_edge_position(at.y, layout.image_height, layout.edge);
  }
  const int2 held = (int2)(held_position(at.x, layout.x, layout.width, layout.image_width),
                           held_position(at.y, layout.y, layout.height, layout.image_height));
#ifdef CLFX_IMAGES
  if (layout.in_image)
    return read_imagef(image_image, nearest, held);
#endif
  const uint index = (uint)held.y * layout.width + held.x;
  return apply_view(layout, load_pixel(image, layout.type, layout.colors, layout.alpha, index));
}

INLINE void store(OUTPUT(image), int2 at, float4 pixel) {
  const ClfxLayout layout = image_layout;
  if (layout.finish.clamp && layout.type > CLFX_U32)
    pixel = fmin(fmax(pixel, 0), 1);
  store_pixel(image, layout.type, layout.colors, layout.alpha, index_of(layout, at),
              curve_pixel(pixel, layout.colors, layout.curve));
}

INLINE float original_alpha(INPUT(image), int2 at) {
  const uint index = index_of(image_layout, at) * (image_layout.colors + 1) + image_layout.colors;
  return image_layout.type == CLFX_U8
             ? load_sample(image, CLFX_U8, index)
             : finite_or_zero(load_sample(image, image_layout.type, index));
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
    pixel.w = original_alpha(SURFACE(original), at);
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

INLINE int2 cell_at(uint index, int2 size) {
  return (int2)(index % (uint)size.x, index / (uint)size.x);
}

/* Runs what follows for each index below `count`, shared evenly among the work-group. */
#define FOR_GROUP(index, count)                                                                    \
  for (int index = get_local_id(1) * get_local_size(0) + get_local_id(0); index < (count);         \
       index += (int)(get_local_size(1) * get_local_size(0)))

/* cell_at() without its division, for grids that fit in local memory. */
INLINE int2 small_cell_at(int index, int width) {
  const int row = (int)((index + 0.5f) * (1.0f / width));
  return (int2)(index - row * width, row);
}

/* The pixels of a work-group whose items have `size` each. */
INLINE int2 group_size(int2 size) {
  return (int2)(get_local_size(0), get_local_size(1)) * size;
}

/* Whether a rectangle is 8-bit and needs no edge rule. Most are, and they get loops with no
 * branches, whose loads can be in flight together. */
INLINE bool is_plain_bytes(const ClfxLayout layout, int2 corner, int2 size) {
  return layout.type == CLFX_U8 && corner.x >= layout.x && corner.y >= layout.y &&
         corner.x + size.x <= min(layout.x + layout.width, layout.image_width) &&
         corner.y + size.y <= min(layout.y + layout.height, layout.image_height);
}

INLINE void stage_bytes(INPUT(image), int2 corner, int2 size, __local float4 *staged, int alpha) {
#pragma unroll 4
  FOR_GROUP (i, size.x * size.y)
    staged[i] = load_pixel(image, CLFX_U8, 3, alpha,
                           index_of(image_layout, corner + small_cell_at(i, size.x)));
}

/* The whole work-group decodes a rectangle into local memory, once. Returns its stride. */
INLINE int stage(INPUT(image), int2 corner, int2 size, __local float4 *staged) {
  const ClfxLayout layout = image_layout;
  if (layout.colors == 3 && is_plain_bytes(layout, corner, size)) {
    if (layout.alpha)
      stage_bytes(SURFACE(image), corner, size, staged, 1);
    else
      stage_bytes(SURFACE(image), corner, size, staged, 0);
    if (layout.curve || layout.view == CLFX_VIEW_LUMINANCE ||
        (layout.alpha && layout.view == CLFX_VIEW_PREMULTIPLIED))
      FOR_GROUP (i, size.x * size.y)
        staged[i] = apply_view(layout, staged[i]);
  } else {
    FOR_GROUP (i, size.x * size.y)
      staged[i] = load(SURFACE(image), corner + small_cell_at(i, size.x));
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return size.x;
}

/* Stores the first `rows` of four pixels, from `at` downwards. Only 8-bit RGB without a curve gets
 * an unrolled path, to keep the kernel small. */
INLINE void store_column(OUTPUT(image), INPUT(original), int2 at, int rows, float4 first,
                         float4 second, float4 third, float4 fourth) {
  const ClfxLayout layout = image_layout;
  const ClfxFinish finish = layout.finish;
  if (rows == 4 && layout.type == CLFX_U8 && layout.colors == 3 && !layout.curve &&
      finish.alpha != CLFX_ALPHA_DIVIDE && !(finish.keep_x | finish.keep_y)) {
    float4 pixels[] = {first, second, third, fourth};
#pragma unroll
    for (int row = 0; row < 4 && finish.alpha == CLFX_ALPHA_ORIGINAL; row++)
      pixels[row].w = original_alpha(SURFACE(original), at + (int2)(0, row));
#pragma unroll
    for (int row = 0; row < 4; row++)
      store_pixel(image, CLFX_U8, 3, layout.alpha, index_of(layout, at) + row * layout.width,
                  (float4)(pixels[row].xyz * finish.gain + finish.offset, pixels[row].w));
    return;
  }
#pragma unroll 1
  for (int row = 0; row < rows; row++, at.y++) {
    store_finished(SURFACE(image), SURFACE(original), at, first);
    first = second;
    second = third;
    third = fourth;
  }
}
