/* The engine's pixel formats and colour profiles, from babl's. */
#pragma once

#include "kernels/api/format.h"

#include <babl/babl.h>

/* The same layout if the engine has it, and otherwise one of floats that loses nothing. */
ClfxFormat clfx_format_from_babl(const Babl *format);

/* babl's name for `format`, in the colour space and on the curve of `original`. */
const Babl *clfx_format_to_babl(ClfxFormat format, const Babl *original);

/* The ICC profile that describes a format from clfx_format_to_babl(), or NULL for sRGB. */
GBytes *clfx_profile_of_babl(const Babl *format);
