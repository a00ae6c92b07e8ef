/* The list of filters, in menu order, and the table that each instruction set exports. */
#include "kernels/api/variants.h"
#include "kernels/passes/framing.h"
#include "kernels/pixel/codec.h"

/* clang-format off */
#define FILTERS(X) \
  X(gaussian_blur) \
  X(lens_blur) \
  X(motion_blur) \
  X(spin_blur) \
  X(zoom_blur) \
  X(surface_blur) \
  X(median) \
  X(unsharp_mask) \
  X(deconvolve) \
  X(denoise) \
  X(local_contrast) \
  X(brightness_contrast) \
  X(adjust) \
  X(lut) \
  X(replace_color) \
  X(difference_edge) \
  X(sobel) \
  X(canny) \
  X(convolve) \
  X(depth_refine)
/* clang-format on */

#define DECLARE(name) extern const ClfxFilter clfx_##name;
#define ADDRESS(name) &clfx_##name,

FILTERS(DECLARE)
static const ClfxFilter *const filters[] = {FILTERS(ADDRESS)};

#ifndef CLFX_VARIANT
#define CLFX_VARIANT baseline
#endif

const ClfxVariant G_PASTE(clfx_variant_, CLFX_VARIANT) = {
    .name = G_STRINGIFY(CLFX_VARIANT),
    .filters = filters,
    .n_filters = G_N_ELEMENTS(filters),
    .align = clfx_plan_align,
    .blend = clfx_plan_blend,
    .convert = clfx_plan_convert,
    .restore = clfx_plan_restore,
    .read_samples = clfx_read_samples,
    .write_samples = clfx_write_samples,
};
