/* What the engine gives a pass on a device: one rectangle to compute with one or more kernels.
 * After a failure every call does nothing, so a pass need not check for errors. */
#pragma once

#include "kernels/api/graph.h"
#include "kernels/api/product.h"

typedef struct {
  void *buffer;
  ClfxLayout layout;
} ClfxSurface;

/* The kernel's arguments are, in order: an int4 with the rectangle, a pointer and a layout for each
 * surface, the buffers, the params, and the local memory. Those left zero are not passed.
 * A call with an image object runs the program as built with CLFX_IMAGES. Each layout is then
 * followed by an image, and the buffers by the volume. */
typedef struct {
  const char *program; /* the .cl file's name, without its ending */
  const char *kernel;
  ClfxRect rect;
  const ClfxSurface *surfaces[CLFX_MAX_INPUTS + 1];
  void *buffers[4];
  void *volume; /* from launch->volume(), or NULL */
  const void *params;
  size_t params_bytes;
  double cost;                 /* in a paced pass: operations for each pixel of the rectangle */
  int cell_width;              /* in a paced pass: launches are cut at multiples of this */
  int item_width, item_height; /* pixels for each work-item; 0 is 1 */
  gboolean wide_groups;        /* rows of work-items serve better than squares */
  /* Local memory: so many bytes for each of a work-group's pixels and of a halo round them. */
  size_t local_pixel_bytes;
  int halo_width, halo_height; /* both sides together */
} ClfxKernelCall;

#define CLFX_PARAMS(pointer) .params = (pointer), .params_bytes = sizeof *(pointer)

struct ClfxLaunch {
  const ClfxNode *node;
  ClfxRect rect;
  ClfxSurface output;
  ClfxSurface inputs[CLFX_MAX_INPUTS];
  const ClfxSurface *original; /* the last input, for store_finished() */

  void (*run)(ClfxLaunch *launch, const ClfxKernelCall *call);
  /* A buffer for this launch alone, within what the node's scratch fields announce. */
  void *(*scratch)(ClfxLaunch *launch, size_t bytes);
  /* A buffer with `data`, which the graph owns: it is uploaded once a job. */
  void *(*table)(ClfxLaunch *launch, const void *data, size_t bytes);
  /* The same for data that lasts as long as the process: it is uploaded once. */
  void *(*constant)(ClfxLaunch *launch, const void *data, size_t bytes);
  /* An input behind an image object, which kernels read as any other. Returns the plain input where
   * image objects are switched off, the device has none or the size is past its limit. Only the
   * latest result is valid. */
  const ClfxSurface *(*image)(ClfxLaunch *launch, int input);
  /* A cube of float4 as a 3-D image object, uploaded once a job; NULL in the same cases. */
  void *(*volume)(ClfxLaunch *launch, const void *data, int side);
  /* Transforms `planes` squares of complex floats in place, unscaled. */
  void (*fft)(ClfxLaunch *launch, void *buffer, int side, int planes, gboolean inverse);
  /* For a paced pass that `multiplies`. It is one launch, so the pass keeps it short. */
  void (*multiply)(ClfxLaunch *launch, const ClfxProduct *product);
  /* Ends the job with this error, which it takes. */
  void (*refuse)(ClfxLaunch *launch, GError *error);
};

/* A scratch surface of floats for `rect`, which may leave the image: no edge rule applies to it.
 * It has one channel for grey without alpha, and otherwise four. */
static inline ClfxSurface clfx_launch_surface(ClfxLaunch *launch, ClfxRect rect,
                                              ClfxFormat format) {
  const gboolean single = clfx_format_channels(format) == 1;
  return (ClfxSurface){
      .buffer = launch->scratch(launch, clfx_rect_area(rect) * sizeof(float) * (single ? 1 : 4)),
      .layout = {.x = rect.x,
                 .y = rect.y,
                 .width = rect.width,
                 .height = rect.height,
                 .type = CLFX_FLOAT,
                 .colors = single ? 1 : 3,
                 .alpha = !single}};
}
