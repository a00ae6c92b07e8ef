#include "kernels/filters/replace-color.cl"
#include "kernels/api/params.h"
#include "kernels/pixel/curves.h"

enum { FROM, TO, MATCH, TOLERANCE, SOFTNESS, SATURATION, OUTPUT };
enum { MATCH_HUE, MATCH_COLOR };

/* A colour with less chroma has no hue to go by. */
#define LEAST_CHROMA 0.05

static const ClfxChoice matches[] = {
    {"hue", N_("Hue, with its shades")}, {"color", N_("Exact colour")}, {0}};
static const ClfxChoice outputs[] = {{"image", N_("Recoloured image")},
                                     {"mask", N_("Mask")},
                                     {"transparent", N_("Transparency")},
                                     {0}};

static const ClfxParam params[] = {
    [FROM] = {.name = "from",
              .type = CLFX_PARAM_COLOR,
              .initial = "#ff0000",
              .label = N_("_From"),
              .help = N_("The colour to look for"),
              .gesture = CLFX_GESTURE_PICK,
              .main = TRUE},
    [TO] = {.name = "to",
            .type = CLFX_PARAM_COLOR,
            .initial = "#0000ff",
            .label = N_("_To"),
            .help = N_("The colour to put in its place"),
            .main = TRUE},
    [MATCH] = {.name = "match",
               .type = CLFX_PARAM_CHOICE,
               .initial = "hue",
               .label = N_("_Match"),
               .help = N_("Hue suits objects in photographs; exact colour suits flat art, and is "
                          "always used for greys"),
               .choices = matches},
    [TOLERANCE] = {.name = "tolerance",
                   .type = CLFX_PARAM_NUMBER,
                   .initial = "0.04",
                   .label = N_("To_lerance"),
                   .help = N_("How far a colour may be off and still be replaced in full"),
                   .max = 1,
                   .slider_max = 0.5,
                   .digits = 3},
    [SOFTNESS] = {.name = "softness",
                  .type = CLFX_PARAM_NUMBER,
                  .initial = "0.06",
                  .label = N_("_Softness"),
                  .help = N_("How far beyond the tolerance the effect fades out"),
                  .max = 1,
                  .slider_max = 0.5,
                  .digits = 3},
    [SATURATION] =
        {.name = "saturation",
         .type = CLFX_PARAM_NUMBER,
         .initial = "0.5",
         .label = N_("Sp_are paler colours"),
         .help =
             N_("When matching by hue, paler colours than this share of the original's are spared"),
         .max = 1,
         .slider_max = 1,
         .digits = 2},
    [OUTPUT] = {.name = "output",
                .type = CLFX_PARAM_CHOICE,
                .initial = "image",
                .label = N_("O_utput"),
                .help = N_("Recolour what matches, show it as a mask, or make it transparent"),
                .choices = outputs},
};

static gboolean adds_alpha(const ClfxValue *values) {
  return values[OUTPUT].choice == SHOW_TRANSPARENT;
}

/* A grey image knows a colour only by its luminance. */
static Rgba as_pixel(const double *color, int colors) {
  const Rgba pixel = {splat((float)color[0]), splat((float)color[1]), splat((float)color[2]),
                      splat(1)};
  const Real grey =
      perceptual_luminance(to_linear(pixel.r), to_linear(pixel.g), to_linear(pixel.b));
  return colors == 1 ? (Rgba){grey, grey, grey, pixel.a} : pixel;
}

static Replacement replacement(const ClfxValue *values, int colors) {
  const Rgba from = as_pixel(values[FROM].color, colors), to = as_pixel(values[TO].color, colors);
  const float chroma = chroma_of(from)[0], tolerance = (float)values[TOLERANCE].number;
  const float softness = (float)values[SOFTNESS].number;
  const float pale = (float)values[SATURATION].number * saturation_of(from)[0] / 2;
  /* A hard edge includes the tolerance itself, whatever the rounding. */
  const float rounding = 2e-6f, sheer = 1e30f;
  return (Replacement){
      .from = {from.r[0], from.g[0], from.b[0]},
      .shift = {to.r[0] - from.r[0], to.g[0] - from.g[0], to.b[0] - from.b[0]},
      .by_hue = values[MATCH].choice == MATCH_HUE && chroma >= LEAST_CHROMA,
      .output = values[OUTPUT].choice,
      .from_hue = hue_of(from)[0],
      .per_chroma = 1 / MAX(chroma, (float)LEAST_CHROMA),
      .distance = softness > rounding ? (Ramp){tolerance, 1 / softness}
                                      : (Ramp){tolerance + rounding, sheer},
      .saturation = pale > 1 / sheer ? (Ramp){pale, 1 / pale} : (Ramp){-1, 1},
  };
}

static const ClfxNode *plan(const ClfxPlanning *step) {
  const Replacement with = replacement(step->values, step->input->format.colors);
  if (with.output == SHOW_IMAGE && with.shift[0] == 0 && with.shift[1] == 0 && with.shift[2] == 0)
    return step->input;
  const ClfxInput input = {.node = step->input, .light = CLFX_LIGHT_PERCEPTUAL};
  ClfxNode *node = clfx_graph_add(step->graph, &replace_color_pass, input,
                                  CLFX_GRAPH_COPY(step->graph, with), 70);
  node->format.alpha |= adds_alpha(step->values);
  return node;
}

const ClfxFilter clfx_replace_color = {
    .name = "replace-color",
    .label = N_("_Replace Colour"),
    .blurb = N_("Recolour an object with its shadows and highlights, or key a colour out"),
    .help = N_("A pixel's weight w is 1 while its distance from the colour is within the "
               "tolerance, and falls smoothly to 0 over the softness. By hue, the distance is the "
               "difference in HSV hue over 180°, pale pixels are spared, and the pixel moves by w "
               "· (to − from), scaled by its chroma over that of the colour. By colour, the "
               "distance is the largest difference of a channel, and the pixel moves by w · (to − "
               "from). A mask shows w; transparency multiplies alpha by 1 − w."),
    .synonyms = "recolor chroma-key",
    .group = CLFX_GROUP_COLOR,
    CLFX_FILTER_PARAMS(params),
    .plan = plan,
    .adds_alpha = adds_alpha,
};
