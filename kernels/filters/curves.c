#include "kernels/filters/curves.h"

#include "kernels/api/params.h"

static const ClfxParam params[] = {
    [RGB] = {.name = "rgb",
             .type = CLFX_PARAM_CURVE,
             .initial = "0 0; 1 1",
             .label = N_("Points"),
             .page = N_("All"),
             .help = N_("Points of input and output, from 0 to 1, for all channels")},
    [RED] = {.name = "red",
             .type = CLFX_PARAM_CURVE,
             .initial = "0 0; 1 1",
             .label = N_("Points"),
             .page = N_("Red"),
             .help = N_("Points of input and output, from 0 to 1, for this channel")},
    [GREEN] = {.name = "green",
               .type = CLFX_PARAM_CURVE,
               .initial = "0 0; 1 1",
               .label = N_("Points"),
               .page = N_("Green"),
               .help = N_("Points of input and output, from 0 to 1, for this channel")},
    [BLUE] = {.name = "blue",
              .type = CLFX_PARAM_CURVE,
              .initial = "0 0; 1 1",
              .label = N_("Points"),
              .page = N_("Blue"),
              .help = N_("Points of input and output, from 0 to 1, for this channel")},
};

const ClfxFilter clfx_curves = {
    .name = "curves",
    .label = N_("C_urves"),
    .blurb = N_("Shape the tones and each channel with a curve"),
    .help = N_("Each perceptual value goes through its channel's curve, and then through the "
               "common one. A curve is the monotone cubic (PCHIP) through its points, and is level "
               "beyond the first and the last. What lies above white or below black is added back. "
               "A grey picture takes only the common curve."),
    .synonyms = "curve tone-curve",
    .group = CLFX_GROUP_COLOR,
    CLFX_FILTER_PARAMS(params),
};
