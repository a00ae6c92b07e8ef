/* A device transforms squares of this side, with two channels to each complex plane. */
#define FOURIER_SIDE 512

typedef struct {
  int x, y, width, height; /* the window */
  int planes;
  int spectrum_stride; /* from column to column, in complex numbers */
} FourierTile;

#ifdef __OPENCL_VERSION__
#include "kernels/pixel/surface.cl"

#define PLANE (FOURIER_SIDE * FOURIER_SIDE)

/* Grey and alpha make the first plane, so grey images need no second. */
__kernel void fourier_gather(RECT, INPUT(in), __global float2 *planes, const FourierTile tile) {
  const int2 at = item_corner(rect, 1);
  if (!inside(rect, at))
    return;
  float4 pixel = 0;
  if (at.x < tile.width && at.y < tile.height)
    pixel = load(SURFACE(in), at + (int2)(tile.x, tile.y));
  planes[at.y * FOURIER_SIDE + at.x] = pixel.xw;
  if (tile.planes > 1)
    planes[PLANE + at.y * FOURIER_SIDE + at.x] = pixel.yz;
}

__kernel void fourier_multiply(RECT, __global float2 *planes,
                               __global const float2 *restrict spectrum, const FourierTile tile) {
  const int2 at = item_corner(rect, 1);
  if (!inside(rect, at))
    return;
  const float2 factor = spectrum[at.x * tile.spectrum_stride + at.y];
  for (int plane = 0; plane < tile.planes; plane++) {
    __global float2 *value = planes + plane * PLANE + at.y * FOURIER_SIDE + at.x;
    *value = factor.x * *value + factor.y * (float2)(-(*value).y, (*value).x);
  }
}

__kernel void fourier_scatter(RECT, OUTPUT(out), INPUT(original), __global const float2 *planes,
                              const FourierTile tile) {
  const int2 at = item_corner(rect, 1);
  if (!inside(rect, at))
    return;
  const int index = (at.y - rect.y) * FOURIER_SIDE + at.x - rect.x;
  float4 pixel = planes[index].xxxy;
  if (tile.planes > 1)
    pixel.yz = planes[PLANE + index];
  store_finished(SURFACE(out), SURFACE(original), at, pixel);
}
#endif
