#include "kernels/filters/smooth-skin.h"

#include "kernels/api/params.h"

static const ClfxParam params[] = {
    [SIZE] = {.name = "size",
              .type = CLFX_PARAM_NUMBER,
              .initial = "0",
              .label = N_("_Size"),
              .help = N_("The largest blotch to even out, in pixels"),
              .max = 2000,
              .slider_max = 200,
              .digits = 1,
              .instead_of_zero = 40,
              .zero_label = N_("_Follow the picture's size"),
              .in_pixels = TRUE},
    [AMOUNT] = {.name = "amount",
                .type = CLFX_PARAM_NUMBER,
                .initial = "0.6",
                .label = N_("A_mount"),
                .help = N_("The share of the blotches that goes"),
                .max = 1,
                .slider_max = 1,
                .digits = 2,
                .main = TRUE},
    [TEXTURE] = {.name = "texture",
                 .type = CLFX_PARAM_NUMBER,
                 .initial = "1",
                 .label = N_("_Texture"),
                 .help = N_("Multiplies the pores: less than 1 softens them"),
                 .max = 4,
                 .slider_max = 2,
                 .digits = 2},
};

const ClfxFilter clfx_smooth_skin = {
    .name = "smooth-skin",
    .label = N_("Smooth S_kin"),
    .blurb = N_("Even out blotches, and keep the pores, the eyes and the hair"),
    .help = N_("The picture is split into pores, blotches of up to the size, and the rest. Where "
               "the colour is that of skin and the tones round it are calm, the blotches lose this "
               "amount, and the pores are multiplied by texture. The default size is a sixtieth of "
               "the picture's mean side."),
    .synonyms = "skin retouch frequency-separation",
    .group = CLFX_GROUP_ENHANCE,
    .sees_frame = TRUE,
    .fine_detail = TRUE,
    CLFX_FILTER_PARAMS(params),
};
