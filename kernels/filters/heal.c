#include "kernels/filters/heal.h"

#include "kernels/api/params.h"

static const ClfxParam params[] = {
    [HOLE] = {.name = "hole",
              .type = CLFX_PARAM_GUIDE,
              .initial = "",
              .label = N_("Ho_le"),
              .help = N_("A layer, mask or channel that is white on what should go. Without one, "
                         "the selection counts"),
              .is_mask = TRUE,
              .takes_selection = TRUE,
              .main = TRUE},
    [SOURCE] = {.name = "source",
                .type = CLFX_PARAM_GUIDE,
                .initial = "",
                .label = N_("_Source"),
                .help = N_("Patches come only from where this is white"),
                .is_mask = TRUE},
    [GROW] = {.name = "grow",
              .type = CLFX_PARAM_NUMBER,
              .initial = "2",
              .label = N_("Grow b_y"),
              .help = N_("Pixels added round the hole, for a thing's soft outline"),
              .max = 100,
              .slider_max = 20,
              .in_pixels = TRUE},
    [SEED] = {.name = "seed",
              .type = CLFX_PARAM_COUNT,
              .initial = "0",
              .label = N_("See_d"),
              .help = N_("Each number gives another fill"),
              .max = 1000000,
              .slider_max = 100,
              .gesture = CLFX_GESTURE_RETRY},
    [STROKES] = {.name = "strokes",
                 .type = CLFX_PARAM_STROKES,
                 .initial = "",
                 .label = N_("Brushed holes"),
                 .help = N_("Strokes that add to the hole"),
                 .gesture = CLFX_GESTURE_BRUSH,
                 .recipe_only = TRUE,
                 .main = TRUE},
    [AVOID] = {.name = "avoid",
               .type = CLFX_PARAM_STROKES,
               .initial = "",
               .label = N_("Kept out of the source"),
               .help = N_("Strokes from under which no patch is taken"),
               .gesture = CLFX_GESTURE_SECOND_BRUSH,
               .recipe_only = TRUE},
};

const ClfxFilter clfx_heal = {
    .name = "heal",
    .label = N_("H_eal"),
    .operation_label = N_("Heal Transparency"),
    .blurb = N_("Fill a hole with patches from round it, so that a thing is gone"),
    .help = N_("The hole is where its mask is at least half white, and under the strokes. Without "
               "a mask it is the selection, and with none of these the pixels that are not opaque. "
               "It is filled with patches of 8×8 pixels, found from a coarse copy to the full "
               "size. The smoothest correction then makes them meet each other and the rim. "
               "Nothing in the hole has any influence."),
    .synonyms = "inpaint remove resynthesize content-aware-fill",
    .group = CLFX_GROUP_ENHANCE,
    .sees_frame = TRUE,
    .is_local = TRUE,
    CLFX_FILTER_PARAMS(params),
};
