#include "kernels/filters/refine-mask.h"

#include "kernels/api/params.h"

static const ClfxParam params[] = {
    [GUIDE] = {.name = "guide",
               .type = CLFX_PARAM_GUIDE,
               .initial = "",
               .label = N_("_Guide"),
               .help = N_("The picture whose edges the mask is to follow")},
    [RADIUS] = {.name = "radius",
                .type = CLFX_PARAM_NUMBER,
                .initial = "0",
                .label = N_("R_adius"),
                .help = N_("How far the mask's edge may move, in pixels"),
                .max = 2000,
                .slider_max = 200,
                .digits = 1,
                .instead_of_zero = 40,
                .zero_label = N_("_Follow the picture's size"),
                .in_pixels = TRUE},
    [GROW] = {.name = "grow",
              .type = CLFX_PARAM_NUMBER,
              .initial = "0",
              .label = N_("Gro_w"),
              .help = N_("Pixels by which the mask grows; below 0 it shrinks"),
              .min = -200,
              .max = 200,
              .slider_min = -30,
              .slider_max = 30,
              .in_pixels = TRUE,
              .main = TRUE},
    [FEATHER] = {.name = "feather",
                 .type = CLFX_PARAM_NUMBER,
                 .initial = "0",
                 .label = N_("F_eather"),
                 .help = N_("Pixels over which the edge fades, to each side"),
                 .max = 2000,
                 .slider_max = 100,
                 .digits = 1,
                 .in_pixels = TRUE,
                 .main = TRUE},
};

const ClfxFilter clfx_refine_mask = {
    .name = "refine-mask",
    .label = N_("Re_fine Mask"),
    .blurb = N_("Move a rough mask onto the picture's edges, and grow or feather it"),
    .help = N_("Within about the radius of its edge, the mask becomes the linear function of the "
               "guide's colour that best tells its two sides apart there. Then it grows by an "
               "octagon, and is blurred with a sigma of half the feather. With on=, the guide is "
               "the picture. The default radius is a fiftieth of the picture's mean side."),
    .synonyms = "matting refine-edge guided-filter feather grow",
    .group = CLFX_GROUP_MASKS,
    .sees_frame = TRUE,
    .makes_mask = TRUE,
    CLFX_FILTER_PARAMS(params),
};
