#define MARK_WEAK 128
#define MARK_STRONG 255 /* the only odd mark */

/* A work-item takes this many pixels, counted along the rows as if they were one. */
#define MARKS_PER_ITEM 4

#ifdef __OPENCL_VERSION__
#include "kernels/pixel/surface.cl"

/* Union-find over the weak pixels. Pixel p is set p + 1 and set 0 is everything strong. A parent is
 * never larger than its child, and only ever decreases, so no order of work-items is wrong. */
INLINE uint find(volatile __global uint *parents, uint set) {
  uint parent = set ? atomic_or(parents + set, 0) : 0;
  while (parent != set && parent) {
    const uint grandparent = atomic_or(parents + parent, 0);
    if (grandparent != parent)
      atomic_min(parents + set, grandparent);
    set = parent;
    parent = grandparent;
  }
  return parent;
}

INLINE void unite(volatile __global uint *parents, uint a, uint b) {
  for (;;) {
    a = find(parents, a);
    b = find(parents, b);
    if (a == b)
      return;
    const uint high = max(a, b), low = min(a, b);
    a = atomic_cmpxchg(parents + high, high, low);
    if (a == high)
      return;
    b = low;
  }
}

INLINE uint first_pixel(RECT) {
  return (get_global_id(1) * rect.z + get_global_id(0)) * MARKS_PER_ITEM;
}

INLINE uint pixel_count(const ClfxLayout layout) {
  return (uint)layout.width * layout.height;
}

/* This item's marks, the first lowest; 0 past the end. */
INLINE uint load_marks(RECT, INPUT(marks)) {
  const uint first = first_pixel(rect), count = pixel_count(marks_layout);
  if (!inside(rect, item_corner(rect, 1)))
    return 0;
  uchar4 four = 0;
  if (first + MARKS_PER_ITEM <= count)
    four = *(__global const uchar4 *)(marks + first);
  else if (first < count)
    four.xyz = (uchar3)(marks[first], first + 1 < count ? marks[first + 1] : 0,
                        first + 2 < count ? marks[first + 2] : 0);
  return four.x | four.y << 8 | four.z << 16 | (uint)four.w << 24;
}

#define FOR_WEAK_PIXELS(pixel, loaded)                                                             \
  for (uint rest = (loaded), pixel = first_pixel(rect); rest; rest >>= 8, pixel++)                 \
    if ((rest & 255) == MARK_WEAK)

__kernel void hysteresis_seed(RECT, INPUT(marks), __global uint *parents) {
  FOR_WEAK_PIXELS(pixel, load_marks(rect, SURFACE(marks)))
  parents[pixel + 1] = pixel + 1;
}

__kernel void hysteresis_join(RECT, INPUT(marks), volatile __global uint *parents) {
  const int width = marks_layout.width, height = marks_layout.height;
  FOR_WEAK_PIXELS(pixel, load_marks(rect, SURFACE(marks))) {
    const int x = pixel % width, y = pixel / width;
    for (int dy = y > 0 ? -1 : 0; dy <= (y < height - 1); dy++)
      for (int dx = x > 0 ? -1 : 0; dx <= (x < width - 1); dx++) {
        const uint other = pixel + dy * width + dx;
        if (marks[other] == MARK_STRONG || (marks[other] == MARK_WEAK && other < pixel))
          unite(parents, pixel + 1, marks[other] == MARK_STRONG ? 0 : other + 1);
      }
  }
}

__kernel void hysteresis_mark(RECT, OUTPUT(out), INPUT(marks), volatile __global uint *parents) {
  const uint first = first_pixel(rect), count = pixel_count(marks_layout);
  uint result = load_marks(rect, SURFACE(marks));
  FOR_WEAK_PIXELS(pixel, result)
  if (find(parents, pixel + 1) == 0)
    result |= (uint)MARK_STRONG << 8 * (pixel - first);
  if (!inside(rect, item_corner(rect, 1)))
    return;
  if (first + MARKS_PER_ITEM <= count)
    *(__global uchar4 *)(out + first) = (uchar4)(result, result >> 8, result >> 16, result >> 24);
  else
    for (uint pixel = first; pixel < count; pixel++, result >>= 8)
      out[pixel] = result;
}
#endif
