/* Pixels at another scale. In every function `to` is already reserved, its pixel (x, y) lies at
 * (x, y) / scale in `from`, and `from` repeats its edges. */
#pragma once

#include "ui/render/pixels.h"
#include "ui/render/tones.h"

#define CLFX_RGBA ((ClfxFormat){CLFX_U8, 3, TRUE, CLFX_LIGHT_PERCEPTUAL})

/* Fills `part` of `to` with averages of areas in linear light, as GIMP's canvas does. `to` has the
 * same channels, in a format that clfx_tones_store() takes. */
void clfx_reduce(const ClfxTones *tones, const ClfxPixels *from, double scale, ClfxRect part,
                 ClfxPixels *to);

/* Copies the nearest pixels as they are. `to` is the first pixel of `part`. */
void clfx_sample(const ClfxPixels *from, double scale, ClfxRect part, guint8 *to, size_t stride);

/* To CLFX_RGBA, by averages of areas. An enlargement that is `hasty` repeats the nearest pixel
 * instead, which is faster but uneven unless the scale is a whole number. */
void clfx_present(const ClfxTones *tones, const ClfxPixels *from, double scale, gboolean hasty,
                  ClfxPixels *to);
