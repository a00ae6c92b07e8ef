/* Saves through GIMP's savers without a dialog, losing as little as the format allows. */
#pragma once

#include <glib.h>

/* The format is that of the path's extension. The image has one layer, and is changed where the
 * format needs it: flattened on white, or reduced to a palette. */
gboolean clfx_image_save(gint32 image, const char *path, GError **error);
