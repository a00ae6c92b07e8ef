/* A tone curve's points, as people type them. */
#pragma once

#include "kernels/api/filter.h"

/* Points lie at least this far apart, which keeps the steepest cubic exact in floats. */
#define CLFX_LEAST_CURVE_STEP 0.001

/* Pairs of input and output, in any order and in any form that a matrix's rows may have. No text is
 * the curve that changes nothing. Errors are CLFX_ERROR_INPUT. */
ClfxMatrix *clfx_curve_parse(const char *text, GError **error);
