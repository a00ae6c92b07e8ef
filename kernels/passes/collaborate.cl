/* The planes are scratch over the pass's window, one channel after another. Sums are integers, so
 * that the order in which work-items add to them changes nothing. */
#include "kernels/passes/collaborate.h"

/* A block in local memory, with a float4 more so that a group's blocks use different banks. */
#define LOCAL_BLOCK (SIDE * SIDE + 4)

typedef struct {
  Collaboration by;
  int groups_x, groups_y, groups_width; /* as clfx_groups_over() gives them */
} Grouping;

#ifdef __OPENCL_VERSION__
#include "kernels/pixel/surface.cl"

#define PLANES(name) __global const float *restrict name, const ClfxLayout name##_layout
#define NOISE __global const Noise *restrict noise

/* Fixed-point scales. Noise is summed in its channel's standard deviations, clamped so that the
 * 1,600 blocks that may cover a pixel cannot overflow 32 bits. */
#define MOST_DEVIATIONS 32.0f
#define NOISE_STEPS 32768.0f
#define WEIGHT_STEPS 1048576.0f

INLINE uint plane_size(const ClfxLayout layout) {
  return layout.width * layout.height;
}

INLINE float deviation_of(NOISE, const Collaboration *by, int channel) {
  float most = 0;
  for (int band = 0; band < BANDS; band++)
    most = fmax(most, variance_of(noise, by, channel, band));
  return sqrt(most);
}

/* Also clears the sums, which have twice the planes. */
__kernel void collaborate_decode(RECT, __global float *restrict planes, const ClfxLayout layout,
                                 INPUT(in), __global int *restrict sums) {
  const int2 at = item_corner(rect, 1);
  if (!inside(rect, at))
    return;
  const Rgba pixel = as_rgba(load(SURFACE(in), at)),
             turned = in_layout.colors == 3 ? to_opponent(pixel) : pixel;
  for (int channel = 0; channel < in_layout.colors; channel++) {
    const uint index = channel * plane_size(layout) + index_of(layout, at);
    planes[index] = channel == 0 ? turned.r : channel == 1 ? turned.g : turned.b;
    sums[index] = sums[index + in_layout.colors * plane_size(layout)] = 0;
  }
}

/* An item is a group. */
__kernel void collaborate_match(RECT, PLANES(guide), NOISE, __global float *restrict matches,
                                const Grouping grouping) {
  const int2 at = item_corner(rect, 1);
  if (!inside(rect, at))
    return;
  const Collaboration by = grouping.by;
  const float nearness = NEARNESS * match_unit(noise, &by);
  const int stride = guide_layout.width;
  __global const float *corner =
      guide + index_of(guide_layout, (at + (int2)(grouping.groups_x, grouping.groups_y)) * GRID);
  Row own[SIDE];
  float best[GROUP];
  UNROLLED for (int y = 0; y < SIDE; y++) own[y] = vload8(0, corner + y * stride);
  UNROLLED for (int i = 0; i < GROUP; i++) best[i] = FLT_MAX;
  for (int dy = -by.search; dy <= by.search; dy++)
    for (int dx = -by.search; dx <= by.search; dx++) {
      Row sum = 0;
      UNROLLED for (int y = 0; y < SIDE; y++) {
        const Row difference = own[y] - vload8(0, corner + (dy + y) * stride + dx);
        sum += difference * difference;
      }
      keep_nearest(best, match_of(dot(sum.lo + sum.hi, (float4)(1)), dx, dy, nearness));
    }
  UNROLLED for (int i = 0; i < GROUP; i++)
      matches[(at.y * grouping.groups_width + at.x) * GROUP + i] = best[i];
}

INLINE void transform_into(__global const float *corner, int stride, __local float *own) {
  Row block[SIDE];
  UNROLLED for (int y = 0; y < SIDE; y++) block[y] = vload8(0, corner + y * stride);
  transform_block(block);
  UNROLLED for (int y = 0; y < SIDE; y++) vstore8(block[y], y, own);
}

/* This item's slice of every block of the group. */
INLINE void take_slices(__local const float *blocks, int member, Slice *slices) {
  barrier(CLK_LOCAL_MEM_FENCE);
  UNROLLED for (int i = 0; i < GROUP; i++) slices[i] = vload4(member, blocks + i * LOCAL_BLOCK);
}

INLINE Frequencies frequencies_of(NOISE, const Collaboration *by, int channel, int member,
                                  float gain) {
  const int order = member / 2 + member % 2 * 4;
  return (Frequencies){gain * (Slice)(variance_of(noise, by, channel, band_of(order)),
                                      variance_of(noise, by, channel, band_of(order + 1)),
                                      variance_of(noise, by, channel, band_of(order + 2)),
                                      variance_of(noise, by, channel, band_of(order + 3))),
                       (Slice)(member == 0, 0, 0, 0)};
}

/* GROUP items side by side are a group. Each transforms one block, and filters one slice of all. */
__kernel void collaborate_filter(RECT, PLANES(image), PLANES(guide), NOISE,
                                 __global const float *restrict matches,
                                 __global int *restrict sums, const Grouping grouping,
                                 __local float *shared) {
  const Collaboration by = grouping.by;
  const int2 item = item_corner(rect, 1);
  const int member = item.x % GROUP, stride = image_layout.width;
  /* Items past the end must reach the barriers too. They repeat the first group, and add nothing.
   */
  const bool is_real = inside(rect, item);
  const int2 place = is_real ? item : rect.xy, at = (int2)(place.x / GROUP, place.y);
  __local float *blocks =
      shared + (get_local_id(1) * get_local_size(0) + get_local_id(0) - member) * LOCAL_BLOCK;
  __local float *extras = blocks + SIDE * SIDE, *own_block = blocks + member * LOCAL_BLOCK;
  matches += (at.y * grouping.groups_width + at.x) * GROUP;
  const int2 origin = (at + (int2)(grouping.groups_x, grouping.groups_y)) * GRID;
  const int bits = as_int(matches[member]);
  const uint own = index_of(image_layout, origin + (int2)(MATCH_X(bits), MATCH_Y(bits)));
  const float window[SIDE] = {WINDOW};
  float gain = 1;
  for (int channel = 0; channel < by.colors; channel++) {
    const uint plane = channel * plane_size(image_layout);
    Slice shares[GROUP], group[GROUP], kept = 0;
    transform_into(guide + plane + own, stride, own_block);
    take_slices(blocks, member, shares);
    if (channel == 0)
      gain = gain_at(noise, blocks[0] * (by.colors == 3 ? ROOT_THIRD : 1) / SIDE);
    const Frequencies of = frequencies_of(noise, &by, channel, member, gain);
    find_noise_shares(shares, &of, &by, &kept);
    barrier(CLK_LOCAL_MEM_FENCE);

    /* Without a pilot, the blocks that are there already are the image's. */
    if (by.has_pilot)
      transform_into(image + plane + own, stride, own_block);
    take_slices(blocks, member, group);
    isolate_noise(group, shares);
    UNROLLED for (int i = 0; i < GROUP; i++) vstore4(group[i], member, blocks + i * LOCAL_BLOCK);
    extras[member * LOCAL_BLOCK] = dot(kept, (float4)(1));
    barrier(CLK_LOCAL_MEM_FENCE);

    if (is_real) {
      float all_kept = 0;
      for (int i = 0; i < GROUP; i++)
        all_kept += extras[i * LOCAL_BLOCK];
      const float weight = group_weight(all_kept),
                  per_deviation = 1 / deviation_of(noise, &by, channel);
      Row block[SIDE];
      UNROLLED for (int y = 0; y < SIDE; y++) block[y] = vload8(y, own_block);
      restore_block(block);
      UNROLLED for (int y = 0; y < SIDE; y++)
          vstore8(clamp(block[y] * per_deviation, -MOST_DEVIATIONS, MOST_DEVIATIONS) *
                      (Row)(WINDOW) * (weight * window[y] * NOISE_STEPS),
                  y, own_block);
      atomic_add(sums + by.colors * plane_size(image_layout) + plane + own,
                 convert_int_rte(weight * WEIGHT_STEPS));
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    /* Neighbouring items add to neighbouring pixels. */
    for (int i = 0; i < GROUP && is_real; i++) {
      const int offset = as_int(matches[i]);
      __global int *corner =
          sums + plane + index_of(image_layout, origin + (int2)(MATCH_X(offset), MATCH_Y(offset)));
      for (int pixel = member; pixel < SIDE * SIDE; pixel += GROUP)
        atomic_add(corner + pixel / SIDE * stride + pixel % SIDE,
                   convert_int_rte(blocks[i * LOCAL_BLOCK + pixel]));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

__kernel void collaborate_resolve(RECT, OUTPUT(out), PLANES(image), NOISE,
                                  __global const int *restrict sums, const Grouping grouping) {
  const int2 at = item_corner(rect, 1);
  if (!inside(rect, at))
    return;
  const Collaboration by = grouping.by;
  const float window[SIDE] = {WINDOW};
  float pixel[3] = {0}, removed[3] = {0};
  UNROLLED for (int channel = 0; channel < 3; channel++) if (channel < by.colors) {
    const uint index = channel * plane_size(image_layout) + index_of(image_layout, at);
    __global const int *corners = sums + by.colors * plane_size(image_layout) + index - (SIDE - 1);
    Row weights = 0;
    UNROLLED for (int y = 0; y < SIDE; y++) weights +=
        window[y] * convert_float8(vload8(0, corners - y * image_layout.width));
    weights *= (Row)(WINDOW);
    pixel[channel] = image[index];
    removed[channel] = sums[index] * deviation_of(noise, &by, channel) *
                       (WEIGHT_STEPS / NOISE_STEPS) / dot(weights.lo + weights.hi, (float4)(1));
  }
  store(SURFACE(out), at,
        from_rgba(result_of((Rgba){pixel[0], pixel[1], pixel[2], 1},
                            (Rgba){removed[0], removed[1], removed[2], 1}, noise, &by)));
}
#endif
