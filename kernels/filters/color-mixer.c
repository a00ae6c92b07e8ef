#include "kernels/filters/color-mixer.h"

#include "kernels/api/params.h"

#define SLIDER(id, text, page_label, help_text, least, most, slider, decimals)                     \
  {                                                                                                \
    .name = (id), .type = CLFX_PARAM_NUMBER, .initial = "0", .label = (text),                      \
    .page = (page_label), .help = (help_text), .min = (least), .max = (most),                      \
    .slider_min = -(slider), .slider_max = (slider), .digits = (decimals)                          \
  }
#define HUE(band, text)                                                                            \
  SLIDER(band "-hue", text, N_("Hue"),                                                             \
         N_("Turns these colours towards the next band, in degrees"), -180, 180, 45, 1),
#define SATURATION(band, text)                                                                     \
  SLIDER(band "-saturation", text, N_("Saturation"),                                               \
         N_("−1 makes these colours grey, and 1 twice as vivid"), -1, 4, 1, 2),
#define LIGHTNESS(band, text)                                                                      \
  SLIDER(band "-lightness", text, N_("Lightness"),                                                 \
         N_("1 makes the vivid ones of these colours two stops lighter"), -2, 2, 1, 2),
/* clang-format off */
#define BANDS(X) \
  X("red", N_("Red")) \
  X("orange", N_("Orange")) \
  X("yellow", N_("Yellow")) \
  X("green", N_("Green")) \
  X("aqua", N_("Aqua")) \
  X("blue", N_("Blue")) \
  X("purple", N_("Purple")) \
  X("magenta", N_("Magenta"))
/* clang-format on */

static const ClfxParam params[] = {
    [MONOCHROME] = {.name = "monochrome",
                    .type = CLFX_PARAM_BOOLEAN,
                    .initial = "no",
                    .label = N_("_Black and white"),
                    .help = N_("Gives greys, in which each band has its lightness"),
                    .main = TRUE},
    BANDS(HUE) BANDS(SATURATION) BANDS(LIGHTNESS)};

const ClfxFilter clfx_color_mixer = {
    .name = "color-mixer",
    .label = N_("Colour _Mixer"),
    .blurb = N_("Change the hue, saturation and lightness of eight bands of colour"),
    .help = N_("Each hue in Oklab lies between two bands, and takes a smooth mix of their "
               "settings. They turn and scale its chroma, and multiply its light by up to "
               "4^lightness, the more so the more vivid it is. Greys stay. With monochrome, the "
               "result is the luminance times that factor."),
    .synonyms = "hsl hue-saturation black-and-white monochrome channel-mixer",
    .group = CLFX_GROUP_COLOR,
    CLFX_FILTER_PARAMS(params),
};
