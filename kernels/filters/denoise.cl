#include "kernels/passes/point.h"

INLINE Rgba add_change(Rgba estimate, Rgba change, Rgba original, UNUSED NoParams none) {
  return (Rgba){estimate.r + change.r, estimate.g + change.g, estimate.b + change.b, original.a};
}

POINT_PASS_OF_THREE("denoise", denoise_finish, NoParams, add_change)
