/* Parameters that several filters declare alike. */
#pragma once

#include "kernels/api/filter.h"
#include "plugin/base/i18n.h"

extern const ClfxChoice clfx_edge_choices[], clfx_edge_or_keep_choices[], clfx_light_choices[];

#define CLFX_EDGE_PARAM(choice_list)                                                               \
  {                                                                                                \
    .name = "edge", .type = CLFX_PARAM_CHOICE, .initial = "clamp", .label = N_("_Edges"),          \
    .help = N_("What the filter sees beyond the edge of the layer"), .choices = (choice_list)      \
  }

#define CLFX_LIGHT_PARAM(initial_choice)                                                           \
  {                                                                                                \
    .name = "light", .type = CLFX_PARAM_CHOICE, .initial = (initial_choice),                       \
    .label = N_("L_ight"),                                                                         \
    .help = N_("Work on linear light, as a lens does, or on values as the eye sees them"),         \
    .choices = clfx_light_choices                                                                  \
  }

#define CLFX_FILTER_PARAMS(list) .params = (list), .n_params = G_N_ELEMENTS(list)
