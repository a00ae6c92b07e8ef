/* What a pass of point operations runs: steps on a few registers, each of which holds a pixel.
 * Valid as C and as OpenCL C. */
#ifndef CLFX_STEPS_H
#define CLFX_STEPS_H

#include "kernels/passes/color/adjust.h"
#include "kernels/passes/color/brightness-contrast.h"
#include "kernels/passes/color/color-mixer.h"
#include "kernels/passes/color/curves.h"
#include "kernels/passes/color/lut.h"
#include "kernels/passes/dehaze/dehaze.h"
#include "kernels/passes/finish/grain.h"
#include "kernels/passes/finish/vignette.h"
#include "kernels/passes/framing/blend.h"
#include "kernels/passes/framing/convert.h"
#include "kernels/passes/masks/masks.h"
#include "kernels/passes/replace-color/replace-color.h"
#include "kernels/passes/select/matte.h"
#include "kernels/passes/skin/smooth-skin.h"

/* The pass's inputs start in the first registers. */
#define POINT_INPUTS 4
#define POINT_REGISTERS 8

typedef struct {
  int operation;
  int operands[3], target; /* registers */
  int params;              /* in floats from the first step; for relight, a ClfxCurve */
  int colors, alpha, clamp;
} PointStep;

typedef struct {
  int n_steps, n_inputs;
  int halvings[POINT_INPUTS];
} PointCounts;

/* Where a pixel lies in an image that has been halved so often. */
INLINE Real coarse_position(Real at, int halvings) {
  return (at + 0.5f) * (1.0f / (float)(1 << halvings)) - 0.5f;
}

/* What storing the step's result would do to it. */
INLINE Rgba settle(Rgba pixel, int clamp) {
  if (clamp)
    return (Rgba){vclamp(pixel.r, 0, 1), vclamp(pixel.g, 0, 1), vclamp(pixel.b, 0, 1),
                  vclamp(pixel.a, 0, 1)};
  return (Rgba){storable(pixel.r, FLT_MAX), storable(pixel.g, FLT_MAX), storable(pixel.b, FLT_MAX),
                pixel.a};
}

#ifndef __OPENCL_VERSION__
/* The params of an operation's node. */
typedef struct {
  Operation operation;
  const void *params;
  size_t params_bytes;
  const ClfxSpace *space;
  /* These are of the one operation at first, and of all its steps once it is fused. */
  const ClfxLut *table;
  PointCounts counts;
  gboolean converts;
  const PointStep *steps; /* followed by their params */
  size_t steps_bytes;
} PointPass;
#endif

#endif
