/* The colour space of a job's image: its primaries and its curve. plugin/engine/profile.h makes one
 * from an ICC profile. Readers and writers know only the sRGB curve; for any other, the engine puts
 * a pass of its own wherever the light changes, so a filter need not care. */
#pragma once

#include "kernels/api/format.h"
#include "kernels/api/layout.h"

#define CLFX_CURVE_STEPS 4096

/* A rising curve f for each channel. Sample i is f((i / CLFX_CURVE_STEPS)⁴), which is dense where
 * curves are steep. Above 1 it goes on as a power, and f(−x) is −f(x). */
typedef struct {
  float samples[3][CLFX_CURVE_STEPS + 1];
  float exponents[3];
} ClfxCurveTable;

typedef enum { CLFX_SPACE_SRGB, CLFX_SPACE_LINEAR, CLFX_SPACE_OWN } ClfxSpaceCurve;

typedef struct {
  guint64 hash; /* 0 for sRGB */
  ClfxSpaceCurve curve;
  gboolean own_primaries;
  ClfxColorMatrix to_xyz, from_xyz; /* D50, with each of X, Y and Z divided by that of white */
  ClfxColorMatrix to_srgb, from_srgb;
  ClfxCurveTable to_linear, to_perceptual; /* under CLFX_SPACE_OWN */
} ClfxSpace;

ClfxColorMatrix clfx_color_matrix_multiply(ClfxColorMatrix second, ClfxColorMatrix first);

/* FALSE where the matrix flattens the colours, so that there is no way back. */
gboolean clfx_color_matrix_invert(ClfxColorMatrix matrix, ClfxColorMatrix *inverse);

/* A colour parameter as a pixel of the image would hold it in `light`, and the other way round.
 * Nothing is clamped. `from` and `to` may be the same. */
void clfx_space_from_srgb(const ClfxSpace *space, ClfxLight light, const double from[3],
                          double to[3]);
void clfx_space_to_srgb(const ClfxSpace *space, ClfxLight light, const double from[3],
                        double to[3]);
