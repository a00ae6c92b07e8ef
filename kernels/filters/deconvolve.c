#include "kernels/filters/deconvolve.h"

#include "kernels/api/params.h"

static const ClfxParam params[] = {
    [SIGMA] = {.name = "sigma",
               .type = CLFX_PARAM_NUMBER,
               .initial = "1",
               .label = N_("_Size"),
               .help = N_("The blur to undo: its sigma, in pixels. Too much coarsens the detail"),
               .synonyms = "size radius",
               .max = MOST_SIGMA,
               .slider_max = 3,
               .digits = 2,
               .in_pixels = TRUE,
               .main = TRUE},
    [ITERATIONS] = {.name = "iterations",
                    .type = CLFX_PARAM_COUNT,
                    .initial = "20",
                    .label = N_("Ro_unds"),
                    .help = N_("More rounds bring back finer detail, and more noise"),
                    .synonyms = "rounds strength amount",
                    .max = 500,
                    .slider_max = 100,
                    .main = TRUE},
    [THRESHOLD] = {.name = "threshold",
                   .type = CLFX_PARAM_NUMBER,
                   .initial = "0.01",
                   .label = N_("Spare _noise"),
                   .help = N_(
                       "Where the local contrast is below this, as in a sky, nothing is sharpened"),
                   .synonyms = "contrast",
                   .max = 1,
                   .slider_max = 0.05,
                   .digits = 3},
};

const ClfxFilter clfx_deconvolve = {
    .name = "deconvolve",
    .label = N_("Decon_volve"),
    .blurb = N_("Sharpen by undoing the softness of a lens, and keep smooth areas clean"),
    .help =
        N_("Richardson–Lucy on the luminance Y in linear light. With G the Gaussian blur, the "
           "estimate u starts as Y, and each round multiplies it by G(Y / G(u)). To draw no rims, "
           "u is kept within the range of Y nearby, except on lines and points. The pixel's "
           "light is then multiplied by u / Y. The effect fades in between the threshold and "
           "twice that, by the local contrast: the smoothed gradient of the perceptual luminance. "
           "Unless the threshold is 0, it fades out where the picture is already sharp."),
    .synonyms = "deblur richardson-lucy capture-sharpening refocus",
    .group = CLFX_GROUP_ENHANCE,
    .fine_detail = TRUE,
    CLFX_FILTER_PARAMS(params),
};
