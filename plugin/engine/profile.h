/* ICC profiles, read with Little CMS. Thread-safe. */
#pragma once

#include "kernels/api/space.h"

/* The space of pixels in `format` with this profile. It is sRGB where the profile is NULL, damaged
 * or for other channels, and for a mask. Pixels that the format calls linear are so, whatever the
 * profile's curve. */
ClfxSpace *clfx_profile_space(GBytes *profile, ClfxFormat format);
void clfx_space_unref(ClfxSpace *space);

/* How `format` stores light in this space: linear too where only the profile says so. */
static inline ClfxLight clfx_space_light(const ClfxSpace *space, ClfxFormat format) {
  return space->curve == CLFX_SPACE_LINEAR ? CLFX_LIGHT_LINEAR : format.light;
}

/* A pixel's stored values (grey thrice) as a colour parameter, which may leave 0..1. */
void clfx_profile_to_srgb(GBytes *profile, ClfxFormat format, const double stored[3],
                          double srgb[3]);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClfxSpace, clfx_space_unref)
