/* Björn Ottosson's Oklab, from linear sRGB. */
#pragma once

#include "kernels/api/space.h"

static const ClfxColorMatrix SRGB_TO_CONES = {{0.4122214708f, 0.5363325363f, 0.0514459929f,
                                               0.2119034982f, 0.6806995451f, 0.1073969566f,
                                               0.0883024619f, 0.2817188376f, 0.6299787005f}};
static const ClfxColorMatrix ROOTS_TO_OKLAB = {{0.2104542553f, 0.7936177850f, -0.0040720468f,
                                                1.9779984951f, -2.4285922050f, 0.4505937099f,
                                                0.0259040371f, 0.7827717662f, -0.8086757660f}};
