/* One job's image objects. They hold four floats a pixel, which every device with images supports.
 */
#pragma once

#include "plugin/opencl/context.h"

typedef struct {
  const ClfxDevice *device;
  size_t room; /* the bytes that they may take; 0: the job uses none */
  cl_mem plane;
  int width, height;
  GHashTable *volumes; /* by their data */
} ClfxImages;

/* Both return NULL, with no error, for what is past the room or the device's limits. */

/* The job's one 2-D image, made at least this large. Enlarging it discards its pixels. */
cl_mem clfx_images_plane(ClfxImages *images, int width, int height, GError **error);
cl_mem clfx_images_volume(ClfxImages *images, const void *data, int side, GError **error);

void clfx_images_clear(ClfxImages *images);
