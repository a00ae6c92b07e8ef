/* Writes a picture in a format, with the encoders' settings. */
#pragma once

#include "plugin/command/files/picture.h"

/* The pages must fit the format, and all but a TIFF's must be alike. `path` need not have an
 * extension: the format is that of `name`. A `quality` of 0 is the format's default. */
gboolean clfx_picture_save(const ClfxPicture *picture, const char *path, const char *name,
                           int quality, GError **error);
