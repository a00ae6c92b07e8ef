#include "kernels/filters/grain.h"

#include "kernels/api/params.h"

static const ClfxParam params[] = {
    [AMOUNT] = {.name = "amount",
                .type = CLFX_PARAM_NUMBER,
                .initial = "0.3",
                .label = N_("A_mount"),
                .help = N_("How strong the grain is in the middle tones"),
                .max = 2,
                .slider_max = 1,
                .digits = 2,
                .main = TRUE},
    [SIZE] = {.name = "size",
              .type = CLFX_PARAM_NUMBER,
              .initial = "1",
              .label = N_("_Size"),
              .help = N_("How large a grain is. It follows the picture's size"),
              .min = 0.1,
              .max = 50,
              .slider_min = 0.3,
              .slider_max = 4,
              .digits = 2,
              .main = TRUE},
    [ROUGHNESS] = {.name = "roughness",
                   .type = CLFX_PARAM_NUMBER,
                   .initial = "0.5",
                   .label = N_("Ro_ughness"),
                   .help = N_("How much the grains clump"),
                   .max = 1,
                   .slider_max = 1,
                   .digits = 2},
    [SEED] = {.name = "seed",
              .type = CLFX_PARAM_COUNT,
              .initial = "0",
              .label = N_("See_d"),
              .help = N_("Each number gives another grain"),
              .max = 1000000,
              .slider_max = 100},
};

const ClfxFilter clfx_grain = {
    .name = "grain",
    .label = N_("_Grain"),
    .blurb = N_("Add the grain of film"),
    .help = N_(
        "Noise with a standard deviation of 0.1 · amount · 4v(1 − v) is added to each perceptual "
        "value v, alike in all channels. At size 1 the longer side has 2,048 grains, and roughness "
        "mixes in clumps 2.3 times as large. The noise depends only on the place and the seed."),
    .synonyms = "film-grain add-noise",
    .group = CLFX_GROUP_COLOR,
    .sees_frame = TRUE,
    .fine_detail = TRUE,
    CLFX_FILTER_PARAMS(params),
};
