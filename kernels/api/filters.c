/* Recipes point to the best variant's declarations. An engine that runs another variant finds the
 * same filter there by its index in the list. */
#include "kernels/api/filter.h"

#include "kernels/api/variants.h"
#include "plugin/base/i18n.h"

int clfx_filter_count(void) {
  return clfx_variant_find(NULL)->n_filters;
}

const ClfxFilter *clfx_filter_at(int index) {
  return clfx_variant_find(NULL)->filters[index];
}

const ClfxFilter *clfx_filter_find(const char *name) {
  for (int i = 0; i < clfx_filter_count(); i++)
    if (g_str_equal(name, clfx_filter_at(i)->name))
      return clfx_filter_at(i);
  return NULL;
}

const char *clfx_group_label(ClfxGroup group) {
  static const char *const labels[CLFX_GROUPS] = {N_("_Blur"), N_("En_hance"), N_("_Colour"),
                                                  N_("_Edges"), N_("_Other")};
  return labels[group];
}
