/* Parameters that several filters declare alike, and those that every step has. */
#pragma once

#include "kernels/api/filter.h"
#include "plugin/base/i18n.h"

extern const ClfxChoice clfx_edge_choices[], clfx_edge_or_keep_choices[], clfx_light_choices[];

#define CLFX_EDGE_PARAM(choice_list)                                                               \
  {                                                                                                \
    .name = "edge", .type = CLFX_PARAM_CHOICE, .initial = "clamp", .label = N_("_Edges"),          \
    .help = N_("What the filter sees beyond the edge of the layer"), .choices = (choice_list)      \
  }

/* Takes the default, and then any further fields. */
#define CLFX_LIGHT_PARAM(...)                                                                      \
  {                                                                                                \
    .name = "light", .type = CLFX_PARAM_CHOICE, .label = N_("L_ight"),                             \
    .help = N_("Work on linear light, as a lens does, or on values as the eye sees them"),         \
    .choices = clfx_light_choices, .initial = __VA_ARGS__                                          \
  }

/* One coordinate of a point, which may lie far outside the picture. */
#define CLFX_POSITION_PARAM(param_name, param_initial, param_label, param_help)                    \
  {                                                                                                \
    .name = (param_name), .type = CLFX_PARAM_POSITION, .initial = (param_initial),                 \
    .label = (param_label), .help = (param_help), .min = -100, .max = 100, .slider_max = 1,        \
    .digits = 3                                                                                    \
  }
#define CLFX_CENTER_X_PARAM                                                                        \
  CLFX_POSITION_PARAM("center-x", "0.5", N_("Centre _X"),                                          \
                      N_("The point that stays sharp: 0 is the left edge and 1 the right"))
#define CLFX_CENTER_Y_PARAM                                                                        \
  CLFX_POSITION_PARAM("center-y", "0.5", N_("Centre _Y"),                                          \
                      N_("The point that stays sharp: 0 is the top edge and 1 the bottom"))

/* It does not compile for more than CLFX_MAX_PARAMS. */
#define CLFX_FILTER_PARAMS(list)                                                                   \
  .params = (list),                                                                                \
  .n_params = G_N_ELEMENTS(list) +                                                                 \
              0 * sizeof(struct {                                                                  \
                _Static_assert(G_N_ELEMENTS(list) <= CLFX_MAX_PARAMS, "raise CLFX_MAX_PARAMS");    \
                char member;                                                                       \
              })

/* What every step has besides its filter's parameters: how its result is blended in, what it is
 * kept as, and what it works on. */
enum { CLFX_OPACITY, CLFX_MASK, CLFX_INVERT_MASK, CLFX_APPLY, CLFX_AS, CLFX_ON, CLFX_BLEND_PARAMS };
extern const ClfxParam clfx_blend_params[CLFX_BLEND_PARAMS];

/* Before a layer's name, it names that layer's mask. */
#define CLFX_MASK_OF "mask-of:"

/* The name of a job's guide that is the selection, if there is one. No layer can have it. */
#define CLFX_SELECTION ""
