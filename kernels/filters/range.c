#include "kernels/filters/range.h"

#include "kernels/api/params.h"

static const ClfxParam params[] = {
    [LOW] = {.name = "low",
             .type = CLFX_PARAM_NUMBER,
             .initial = "0",
             .label = N_("_Darkest"),
             .help = N_("The least lightness that is fully selected"),
             .max = 1,
             .slider_max = 1,
             .digits = 2,
             .at_most = "high",
             .main = TRUE},
    [HIGH] = {.name = "high",
              .type = CLFX_PARAM_NUMBER,
              .initial = "1",
              .label = N_("L_ightest"),
              .help = N_("The greatest lightness that is fully selected"),
              .max = 1,
              .slider_max = 1,
              .digits = 2,
              .main = TRUE},
    [SOFTNESS] = {.name = "softness",
                  .type = CLFX_PARAM_NUMBER,
                  .initial = "0.1",
                  .label = N_("_Softness"),
                  .help = N_("How far beyond each limit the mask fades out"),
                  .max = 1,
                  .slider_max = 0.5,
                  .digits = 2},
    [COLORS] = {.name = "colors",
                .type = CLFX_PARAM_COLORS,
                .initial = "",
                .label = N_("Colo_urs"),
                .help = N_("Only what is near one of these is selected"),
                .gesture = CLFX_GESTURE_PICK,
                .main = TRUE},
    [TOLERANCE] = {.name = "tolerance",
                   .type = CLFX_PARAM_NUMBER,
                   .initial = "0.08",
                   .label = N_("_Tolerance"),
                   .help = N_("How far a colour may be from one of them"),
                   .max = 2,
                   .slider_max = 0.5,
                   .digits = 2},
};

const ClfxFilter clfx_range = {
    .name = "range",
    .label = N_("_Range Mask"),
    .blurb = N_("Make a mask of some tones or colours"),
    .help = N_("The mask is white where CIE L*/100 lies from low to high and, if there are "
               "colours, where one is within the tolerance. It fades over the softness beyond each "
               "limit. The distance is CIELAB's over 100, with 0.3 of the difference in lightness. "
               "Transparent pixels are left out."),
    .synonyms = "luminosity-mask color-range threshold",
    .group = CLFX_GROUP_MASKS,
    .makes_mask = TRUE,
    CLFX_FILTER_PARAMS(params),
};
