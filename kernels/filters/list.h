/* The filters, in menu order. Each has a declaration, clfx_NAME, and a plan, clfx_plan_NAME_step.
 */
#pragma once

/* clang-format off */
#define CLFX_FILTERS(X) \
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
  X(dehaze) \
  X(smooth_skin) \
  X(heal) \
  X(brightness_contrast) \
  X(adjust) \
  X(curves) \
  X(color_mixer) \
  X(lut) \
  X(replace_color) \
  X(vignette) \
  X(grain) \
  X(select_object) \
  X(gradient) \
  X(range) \
  X(refine_mask) \
  X(difference_edge) \
  X(sobel) \
  X(canny) \
  X(convolve) \
  X(depth_refine)
/* clang-format on */
