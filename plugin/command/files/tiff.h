/* What libvips cannot do with a TIFF: tell pages from thumbnails, give their names, read tiles
 * in separate planes, and write pages that differ in size or depth. */
#pragma once

#include "plugin/command/files/header.h"
#include "plugin/command/files/metadata.h"

typedef struct {
  int index;  /* of its directory, which libvips calls its page */
  char *name; /* as GIMP names the layer */
  gboolean is_grey;
  gboolean has_planar_tiles; /* of plain samples, which clfx_tiff_read_planar_tiles() takes */
} ClfxTiffPage;

/* The ClfxTiffPages that are not thumbnails. It notes in the header what would be lost, and takes
 * away its loader if only GIMP can read these samples. */
GArray *clfx_tiff_list_pages(const char *path, ClfxHeader *header, GError **error);

/* The pixels of such a page. `header` is what libvips has made of it. */
VipsImage *clfx_tiff_read_planar_tiles(const char *path, int index, const VipsImage *header,
                                       GError **error);

/* Writes decoded pages. `resolution` is in pixels a millimetre, and `metadata` may be NULL. */
gboolean clfx_tiff_write_pages(const char *path, const GPtrArray *pages, const double resolution[2],
                               const ClfxMetadata *metadata, GError **error);

/* Whether the pages may need more than the 4 GiB of a classic TIFF. */
gboolean clfx_tiff_is_big(const GPtrArray *pages);
