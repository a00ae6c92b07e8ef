#include "kernels/filters/select-object.h"

#include "kernels/api/params.h"

static const ClfxChoice extents[] = {{"auto", N_("Automatic")},
                                     {"detail", N_("A detail")},
                                     {"part", N_("A part")},
                                     {"whole", N_("The whole")},
                                     {0}};
static const ClfxChoice outputs[] = {
    {"mask", N_("The mask")}, {"transparent", N_("The object, cut out")}, {0}};

static const ClfxParam params[] = {
    [POINTS] = {.name = "points",
                .type = CLFX_PARAM_POINTS,
                .initial = "",
                .label = N_("On the object"),
                .help = N_("Points on the object, in fractions of the picture"),
                .synonyms = "point include",
                .gesture = CLFX_GESTURE_INCLUDE,
                .is_prompt = TRUE,
                .main = TRUE},
    [EXCLUDE] = {.name = "exclude",
                 .type = CLFX_PARAM_POINTS,
                 .initial = "",
                 .label = N_("Off the object"),
                 .help = N_("Points on what does not belong to it"),
                 .gesture = CLFX_GESTURE_EXCLUDE,
                 .is_prompt = TRUE,
                 .main = TRUE},
    [BOX] = {.name = "box",
             .type = CLFX_PARAM_BOX,
             .initial = "",
             .label = N_("Box"),
             .help = N_("A box round the object: left, top, right and bottom"),
             .gesture = CLFX_GESTURE_BOX,
             .is_prompt = TRUE,
             .main = TRUE},
    [EXTENT] = {.name = "extent",
                .type = CLFX_PARAM_CHOICE,
                .initial = "auto",
                .label = N_("E_xtent"),
                .help = N_("How much a click means: a button, the jacket or the person"),
                .choices = extents,
                .is_prompt = TRUE},
    [REACH] = {.name = "reach",
               .type = CLFX_PARAM_NUMBER,
               .initial = "1",
               .label = N_("Edge re_ach"),
               .help = N_("Higher takes in more loose hair, and lower gives a smoother edge"),
               .min = 0.1,
               .max = 10,
               .slider_min = 0.1,
               .slider_max = 4,
               .digits = 1},
    [OUTPUT] = {.name = "output",
                .type = CLFX_PARAM_CHOICE,
                .initial = "mask",
                .label = N_("O_utput"),
                .help = N_("A mask for later steps, or the object on transparency"),
                .choices = outputs,
                .recipe_only = TRUE},
};

static gboolean adds_alpha(const ClfxValue *values) {
  return values[OUTPUT].choice == OUTPUT_TRANSPARENT;
}

const ClfxFilter clfx_select_object = {
    .name = "select-object",
    .label = N_("Select _Object"),
    .operation_label = N_("Object Mask"),
    .blurb = N_("Find an object from a click or a box"),
    .help = N_("A network, SAM 2.1 tiny, outlines the object that the points and the box mark. "
               "With neither, it is whatever stands on a plain background. Near that outline, "
               "the mask follows the colours that best tell the two sides apart. A cut-out loses "
               "the old background's share of each edge pixel."),
    .synonyms = "segment subject cut-out remove-background sam",
    .group = CLFX_GROUP_MASKS,
    .sees_frame = TRUE,
    .makes_mask = TRUE,
    .finds_object = TRUE,
    .adds_alpha = adds_alpha,
    CLFX_FILTER_PARAMS(params),
};
