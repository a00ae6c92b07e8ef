#include "kernels/filters/gradient.h"

#include "kernels/api/params.h"

static const ClfxChoice shapes[] = {
    {"linear", N_("Straight")}, {"mirrored", N_("Band")}, {"radial", N_("Radial")}, {0}};

static const ClfxParam params[] = {
    [SHAPE] = {.name = "shape",
               .type = CLFX_PARAM_CHOICE,
               .initial = "linear",
               .label = N_("_Shape"),
               .help = N_(
                   "Where the mask is white: behind the start, on a band through it, or round it"),
               .choices = shapes,
               .main = TRUE},
    [START_X] = CLFX_POSITION_PARAM("start-x", "0.5", N_("Start _X"),
                                    N_("0 is the left edge and 1 the right")),
    [START_Y] = CLFX_POSITION_PARAM("start-y", "0", N_("Start _Y"),
                                    N_("0 is the top edge and 1 the bottom")),
    [END_X] =
        CLFX_POSITION_PARAM("end-x", "0.5", N_("_End X"), N_("0 is the left edge and 1 the right")),
    [END_Y] =
        CLFX_POSITION_PARAM("end-y", "0.5", N_("En_d Y"), N_("0 is the top edge and 1 the bottom")),
    [ASPECT] = {.name = "aspect",
                .type = CLFX_PARAM_NUMBER,
                .initial = "1",
                .label = N_("Aspec_t"),
                .help = N_("A radial mask's width, over its length along the line"),
                .min = 0.01,
                .max = 100,
                .slider_min = 0.2,
                .slider_max = 5,
                .digits = 2},
    [CORE] = {.name = "core",
              .type = CLFX_PARAM_NUMBER,
              .initial = "0",
              .label = N_("Sol_id core"),
              .help = N_("The share of a mirrored or radial mask that is fully white"),
              .max = 1,
              .slider_max = 0.95,
              .digits = 2},
};

const ClfxFilter clfx_gradient = {
    .name = "gradient",
    .label = N_("_Gradient Mask"),
    .blurb = N_("Make a mask that fades along a line, or out from a point"),
    .help = N_("With t the position from the start (0) to the end (1), the mask is 1 − t²(3 − 2t). "
               "A mirrored one takes |t|, and a radial one the distance from the start. Both are "
               "white as far as the core."),
    .synonyms = "graduated radial linear-gradient",
    .group = CLFX_GROUP_MASKS,
    .sees_frame = TRUE,
    .makes_mask = TRUE,
    CLFX_FILTER_PARAMS(params),
};
