#include "kernels/api/params.h"

/* clang-format off */
#define EDGE_CHOICES \
  {"clamp", N_("Repeat the edge")}, \
  {"wrap", N_("Wrap around")}, \
  {"mirror", N_("Mirror")}, \
  {"zero", N_("Transparent or black")}
/* clang-format on */

const ClfxChoice clfx_edge_choices[] = {EDGE_CHOICES, {0}};
const ClfxChoice clfx_edge_or_keep_choices[] = {EDGE_CHOICES, {"keep", N_("Leave unchanged")}, {0}};
const ClfxChoice clfx_light_choices[] = {
    {"linear", N_("Linear")}, {"perceptual", N_("Perceptual")}, {0}};

static const ClfxChoice apply_choices[] = {{"all", N_("Everything")},
                                           {"lightness", N_("Lightness only")},
                                           {"color", N_("Colour only")},
                                           {0}};

const ClfxParam clfx_blend_params[CLFX_BLEND_PARAMS] = {
    [CLFX_OPACITY] = {.name = "opacity",
                      .type = CLFX_PARAM_NUMBER,
                      .initial = "1",
                      .label = N_("O_pacity"),
                      .help = N_("How much of the step's result is mixed in, in linear light"),
                      .synonyms = "mix blend fade",
                      .max = 1,
                      .slider_max = 1,
                      .digits = 2,
                      .recipe_only = TRUE},
    [CLFX_MASK] = {.name = "mask",
                   .type = CLFX_PARAM_GUIDE,
                   .initial = "",
                   .label = N_("Mas_k"),
                   .help = N_("A layer, mask or channel: the step acts where it is white"),
                   .recipe_only = TRUE},
    [CLFX_INVERT_MASK] = {.name = "invert-mask",
                          .type = CLFX_PARAM_BOOLEAN,
                          .initial = "no",
                          .label = N_("In_vert the mask"),
                          .help = N_("The step acts where the mask is black"),
                          .recipe_only = TRUE},
    [CLFX_APPLY] = {.name = "apply",
                    .type = CLFX_PARAM_CHOICE,
                    .initial = "all",
                    .label = N_("Appl_y to"),
                    .help = N_(
                        "Take only the step's lightness (CIE L*), or only its colour (a* and b*)"),
                    .synonyms = "mode",
                    .choices = apply_choices,
                    .recipe_only = TRUE},
    [CLFX_AS] =
        {.name = "as",
         .type = CLFX_PARAM_NAME,
         .initial = "",
         .label = N_("Keep as"),
         .help =
             N_("Keeps the result under this name, for later steps. The picture goes on unchanged"),
         .recipe_only = TRUE},
    [CLFX_ON] = {.name = "on",
                 .type = CLFX_PARAM_NAME,
                 .initial = "",
                 .label = N_("Work on"),
                 .help = N_("The kept result that this step changes, in place of the picture"),
                 .recipe_only = TRUE},
};
