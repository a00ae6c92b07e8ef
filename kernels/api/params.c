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
