#include "kernels/filters/vignette.h"

#include "kernels/api/params.h"

static const ClfxParam params[] = {
    [AMOUNT] = {.name = "amount",
                .type = CLFX_PARAM_NUMBER,
                .initial = "-0.7",
                .label = N_("A_mount"),
                .help = N_("Stops of light in the corners"),
                .min = -10,
                .max = 10,
                .slider_min = -3,
                .slider_max = 3,
                .digits = 2,
                .main = TRUE},
    [MIDPOINT] = {.name = "midpoint",
                  .type = CLFX_PARAM_NUMBER,
                  .initial = "0.7",
                  .label = N_("M_idpoint"),
                  .help = N_("How far out the change lies: 0 is the centre and 1 the corners"),
                  .max = 1,
                  .slider_max = 1,
                  .digits = 2},
    [ROUNDNESS] = {.name = "roundness",
                   .type = CLFX_PARAM_NUMBER,
                   .initial = "0",
                   .label = N_("Roun_dness"),
                   .help = N_(
                       "1 is a circle, 0 an ellipse of the picture's shape, and −1 nearly a frame"),
                   .min = -1,
                   .max = 1,
                   .slider_min = -1,
                   .slider_max = 1,
                   .digits = 2},
    [SOFTNESS] = {.name = "softness",
                  .type = CLFX_PARAM_NUMBER,
                  .initial = "0.7",
                  .label = N_("_Softness"),
                  .help = N_("How gradual the change is"),
                  .max = 1,
                  .slider_max = 1,
                  .digits = 2},
    [CENTER_X] = CLFX_POSITION_PARAM("center-x", "0.5", N_("Centre _X"),
                                     N_("0 is the left edge and 1 the right")),
    [CENTER_Y] = CLFX_POSITION_PARAM("center-y", "0.5", N_("Centre _Y"),
                                     N_("0 is the top edge and 1 the bottom")),
};

const ClfxFilter clfx_vignette = {
    .name = "vignette",
    .label = N_("_Vignette"),
    .blurb = N_("Darken or lighten the corners"),
    .help = N_(
        "The light is multiplied by 2^(amount · s). The distance from the centre is 1 in a corner, "
        "and s rises smoothly from 0 at midpoint · (1 − softness) to 1 a softness farther out. An "
        "8-bit result is dithered by under half a level, so that it shows no rings."),
    .synonyms = "vignetting corners",
    .group = CLFX_GROUP_COLOR,
    .sees_frame = TRUE,
    CLFX_FILTER_PARAMS(params),
};
