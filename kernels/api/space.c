#include "kernels/api/space.h"

#include <math.h>
#include <string.h>

ClfxColorMatrix clfx_color_matrix_multiply(ClfxColorMatrix second, ClfxColorMatrix first) {
  ClfxColorMatrix product;
  for (int i = 0; i < 9; i++) {
    double sum = 0;
    for (int k = 0; k < 3; k++)
      sum += (double)second.cells[i / 3 * 3 + k] * first.cells[k * 3 + i % 3];
    product.cells[i] = (float)sum;
  }
  return product;
}

static double cofactor(const float *cells, int row, int column) {
  const int r1 = (row + 1) % 3 * 3, r2 = (row + 2) % 3 * 3, c1 = (column + 1) % 3,
            c2 = (column + 2) % 3;
  return (double)cells[r1 + c1] * cells[r2 + c2] - (double)cells[r1 + c2] * cells[r2 + c1];
}

gboolean clfx_color_matrix_invert(ClfxColorMatrix matrix, ClfxColorMatrix *inverse) {
  double determinant = 0;
  for (int column = 0; column < 3; column++)
    determinant += matrix.cells[column] * cofactor(matrix.cells, 0, column);
  if (!isfinite(determinant) || fabs(determinant) < 1e-6)
    return FALSE;
  for (int i = 0; i < 9; i++)
    inverse->cells[i] = (float)(cofactor(matrix.cells, i % 3, i / 3) / determinant);
  return TRUE;
}

static void transform(ClfxColorMatrix matrix, double color[3]) {
  const double was[] = {color[0], color[1], color[2]};
  for (size_t row = 0; row < 3; row++)
    color[row] = matrix.cells[3 * row] * was[0] + matrix.cells[3 * row + 1] * was[1] +
                 matrix.cells[3 * row + 2] * was[2];
}

static double look_up(const ClfxCurveTable *table, int channel, double value) {
  const float *samples = table->samples[channel];
  const double size = fabs(value), at = sqrt(sqrt(fmin(size, 1))) * CLFX_CURVE_STEPS;
  const int below = MIN((int)at, CLFX_CURVE_STEPS - 1);
  const double within = samples[below] + (at - below) * (samples[below + 1] - samples[below]);
  return copysign(within * pow(fmax(size, 1), table->exponents[channel]), value);
}

/* Through `table`, or through the sRGB curve where that is NULL. */
static void decode(const ClfxCurveTable *table, double color[3]) {
  for (int channel = 0; channel < 3; channel++) {
    const double value = color[channel];
    color[channel] = table             ? look_up(table, channel, value)
                     : value > 0.04045 ? pow((value + 0.055) / 1.055, 2.4)
                                       : value / 12.92;
  }
}

static void encode(const ClfxCurveTable *table, double color[3]) {
  for (int channel = 0; channel < 3; channel++) {
    const double value = color[channel];
    color[channel] = table                 ? look_up(table, channel, value)
                     : value > 0.003130805 ? 1.055 * pow(value, 1 / 2.4) - 0.055
                                           : value * 12.92;
  }
}

/* A trip through the curve would disturb the last bits. */
static gboolean holds_srgb(const ClfxSpace *space, ClfxLight light) {
  return light == CLFX_LIGHT_NONE || (light == CLFX_LIGHT_PERCEPTUAL &&
                                      space->curve != CLFX_SPACE_OWN && !space->own_primaries);
}

void clfx_space_from_srgb(const ClfxSpace *space, ClfxLight light, const double from[3],
                          double to[3]) {
  memmove(to, from, 3 * sizeof *to);
  if (holds_srgb(space, light))
    return;
  decode(NULL, to);
  transform(space->from_srgb, to);
  if (light == CLFX_LIGHT_PERCEPTUAL)
    encode(space->curve == CLFX_SPACE_OWN ? &space->to_perceptual : NULL, to);
}

void clfx_space_to_srgb(const ClfxSpace *space, ClfxLight light, const double from[3],
                        double to[3]) {
  memmove(to, from, 3 * sizeof *to);
  if (holds_srgb(space, light))
    return;
  if (light == CLFX_LIGHT_PERCEPTUAL)
    decode(space->curve == CLFX_SPACE_OWN ? &space->to_linear : NULL, to);
  transform(space->to_srgb, to);
  encode(NULL, to);
}
