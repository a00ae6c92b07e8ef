/* The table that each instruction set exports. */
#include "kernels/api/variants.h"
#include "kernels/passes/framing/framing.h"
#include "kernels/passes/masks/masks.h"
#include "kernels/passes/plans.h"
#include "kernels/pixel/codec.h"

#define ADDRESS(name) clfx_plan_##name##_step,
static const ClfxPlanStep plans[] = {CLFX_FILTERS(ADDRESS)};

#ifndef CLFX_VARIANT
#define CLFX_VARIANT baseline
#endif

const ClfxVariant G_PASTE(clfx_variant_, CLFX_VARIANT) = {
    .name = G_STRINGIFY(CLFX_VARIANT),
    .plans = plans,
    .align = clfx_plan_align,
    .blend = clfx_plan_blend,
    .weigh_mask = clfx_plan_weighed_mask,
    .white = clfx_plan_white_mask,
    .fuse = clfx_fuse_operations,
    .convert = clfx_plan_convert,
    .restore = clfx_plan_restore,
    .read_samples = clfx_read_samples,
    .write_samples = clfx_write_samples,
};
