/* Pixels at another scale. In both functions `to` is already reserved, its pixel (x, y) lies at
 * (x, y) / scale in `from`, and beyond its edges `from` repeats them. */
#pragma once

#include "ui/render/pixels.h"
#include "ui/render/tones.h"

#define CLFX_RGBA ((ClfxFormat){CLFX_U8, 3, TRUE, CLFX_LIGHT_PERCEPTUAL})

/* Averages areas in linear light, as GIMP's canvas does. The scale is at most 1; `to` has the same
 * channels, in a format that clfx_tones_store() takes. */
void clfx_reduce(const ClfxTones *tones, const ClfxPixels *from, double scale, ClfxPixels *to);

/* To CLFX_RGBA: reduced as above, or enlarged by repetition. */
void clfx_present(const ClfxTones *tones, const ClfxPixels *from, double scale, ClfxPixels *to);
