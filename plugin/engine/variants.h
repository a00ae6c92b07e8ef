/* The builds of the pixel code that this processor can run. */
#pragma once

#include "kernels/core/variant.h"

/* By name; NULL gives the best. Returns NULL for one that is unknown or cannot run here. */
const ClfxVariant *clfx_variant_find(const char *name);
