#include "kernels/filters/dehaze.h"

#include "kernels/api/params.h"

static const ClfxParam params[] = {
    [AMOUNT] = {.name = "amount",
                .type = CLFX_PARAM_NUMBER,
                .initial = "0.5",
                .label = N_("A_mount"),
                .help = N_("The share of the haze that goes; below 0 it grows"),
                .min = -1,
                .max = 1,
                .slider_min = -1,
                .slider_max = 1,
                .digits = 2,
                .main = TRUE},
};

const ClfxFilter clfx_dehaze = {
    .name = "dehaze",
    .label = N_("De_haze"),
    .blurb = N_("Take haze out of a landscape, or add some"),
    .help = N_("In linear light, each pixel I becomes A + (I − A) / (1 − amount · V · (0.95 − 0.3 "
               "V⁶)). A is the air's colour, measured in the haziest parts. V is the veil: the "
               "least of I / A over the channels, without its small light details, and fitted back "
               "to the picture's edges. A negative amount mixes the air in."),
    .synonyms = "haze fog mist defog",
    .group = CLFX_GROUP_ENHANCE,
    .sees_frame = TRUE,
    CLFX_FILTER_PARAMS(params),
};
