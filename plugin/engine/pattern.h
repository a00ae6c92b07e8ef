/* A picture to try a device on, and how far its result is from the CPU's. */
#pragma once

#include "plugin/engine/job.h"

/* Patches of colour with some grain: edges and texture for every kind of filter. A `contrast` of 1
 * spans nearly 0..1. `owner` gets the pixels, to g_free them. */
ClfxSource clfx_pattern_new(ClfxRect size, ClfxFormat format, double contrast, GPtrArray *owner);

typedef struct {
  double largest, mean; /* of the samples' errors, where white is 1 */
  gboolean is_wrong;    /* by more than rounding and the yes/no decisions of some filters explain */
  gboolean is_flat;     /* the right result is one flat colour, so a match proves little */
} ClfxDifference;

ClfxDifference clfx_pattern_compare(const guint8 *found_pixels, const guint8 *right_pixels,
                                    ClfxFormat format, size_t pixels);

/* Gives each step that has a hole, or has to find an object, one that suits a pattern. */
void clfx_pattern_fit_steps(ClfxRecipe *recipe);
