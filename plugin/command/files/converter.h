/* The formats that libvips lacks, through a headless GIMP. */
#pragma once

#include "plugin/command/files/picture.h"

/* One page: what is visible, cut to the canvas. `layers` names layers, channels and "mask-of:LAYER"
 * to load besides, and may be NULL. */
ClfxPicture *clfx_converter_load(const char *path, const ClfxHeader *header,
                                 const GPtrArray *layers, GError **error);

/* Saves in the format of `name`, and fails unless the file then loads as the same picture. */
gboolean clfx_converter_save(const ClfxPicture *picture, const char *path, const char *name,
                             GError **error);
