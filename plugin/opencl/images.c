#include "plugin/opencl/images.h"

#define PIXEL_BYTES (4 * sizeof(float))

static void release(void *image) {
  clfx_opencl()->ReleaseMemObject(image);
}

static cl_mem create(const ClfxImages *images, cl_image_desc shape, const void *data,
                     GError **error) {
  const cl_image_format format = {CL_RGBA, CL_FLOAT};
  const cl_mem_flags flags = data ? CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR : CL_MEM_READ_WRITE;
  cl_int status;
  cl_mem image = clfx_opencl()->CreateImage(images->device->context, flags, &format, &shape,
                                            (void *)data, &status);
  return clfx_opencl_check(status, "clCreateImage", error) ? image : NULL;
}

static gboolean has_room(const ClfxImages *images, size_t pixels) {
  return pixels * PIXEL_BYTES <= MIN(images->room, images->device->listed->largest_buffer);
}

cl_mem clfx_images_plane(ClfxImages *images, int width, int height, GError **error) {
  const size_t *most = images->device->listed->most_image;
  if (width <= images->width && height <= images->height)
    return images->plane;
  const cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                               .image_width = (size_t)MAX(width, images->width),
                               .image_height = (size_t)MAX(height, images->height)};
  if (shape.image_width > most[0] || shape.image_height > most[1] ||
      !has_room(images, shape.image_width * shape.image_height))
    return NULL;
  g_clear_pointer(&images->plane, release);
  images->plane = create(images, shape, NULL, error);
  images->width = images->plane ? (int)shape.image_width : 0;
  images->height = images->plane ? (int)shape.image_height : 0;
  return images->plane;
}

cl_mem clfx_images_volume(ClfxImages *images, const void *data, int side, GError **error) {
  cl_mem volume = images->volumes ? g_hash_table_lookup(images->volumes, data) : NULL;
  const size_t size = (size_t)side, pixels = size * size * size;
  /* A kernel with a volume also takes a 2-D image for each surface. */
  if (volume || side < 2 || size > images->device->listed->most_volume ||
      !has_room(images, pixels) || !clfx_images_plane(images, 1, 1, error))
    return volume;
  const cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE3D,
                               .image_width = size,
                               .image_height = size,
                               .image_depth = size};
  volume = create(images, shape, data, error);
  if (!images->volumes)
    images->volumes = g_hash_table_new_full(NULL, NULL, NULL, release);
  if (volume)
    g_hash_table_insert(images->volumes, (void *)data, volume);
  images->room -= pixels * PIXEL_BYTES;
  return volume;
}

void clfx_images_clear(ClfxImages *images) {
  g_clear_pointer(&images->plane, release);
  g_clear_pointer(&images->volumes, g_hash_table_unref);
}
