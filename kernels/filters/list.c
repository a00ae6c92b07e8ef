#include "kernels/filters/list.h"

#include "kernels/api/filter.h"
#include "plugin/base/i18n.h"

#define DECLARE(name) extern const ClfxFilter clfx_##name;
#define ADDRESS(name) &clfx_##name,

CLFX_FILTERS(DECLARE)
static const ClfxFilter *const filters[] = {CLFX_FILTERS(ADDRESS)};

int clfx_filter_count(void) {
  return G_N_ELEMENTS(filters);
}

const ClfxFilter *clfx_filter_at(int index) {
  return filters[index];
}

const ClfxFilter *clfx_filter_find(const char *name) {
  for (int i = 0; i < clfx_filter_count(); i++)
    if (g_str_equal(name, clfx_filter_at(i)->name))
      return clfx_filter_at(i);
  return NULL;
}

const char *clfx_group_label(ClfxGroup group) {
  static const char *const labels[CLFX_GROUPS] = {N_("_Blur"),  N_("En_hance"), N_("_Colour"),
                                                  N_("_Masks"), N_("_Edges"),   N_("_Other")};
  return labels[group];
}
