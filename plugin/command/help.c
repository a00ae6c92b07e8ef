#include "plugin/command/help.h"

#include "kernels/api/filters.h"
#include "plugin/base/i18n.h"
#include "plugin/recipe/value.h"

char *clfx_command_describe_filters(void) {
  GString *text = g_string_new(_("A recipe is one or more filters, each followed by the settings "
                                 "that differ\nfrom these defaults:"));
  g_string_append_c(text, '\n');
  for (int i = 0; i < clfx_filter_count(); i++) {
    const ClfxFilter *filter = clfx_filter_at(i);
    g_string_append_printf(text, "\n  %s: %s\n", filter->name, _(filter->blurb));
    for (const ClfxParam *param = filter->params; param < filter->params + filter->n_params;
         param++) {
      g_autofree char *setting = g_strconcat(param->name, "=", param->initial, NULL);
      g_autofree char *values = clfx_param_describe(param);
      g_string_append_printf(text, "      %-24s %s\n", setting, values);
    }
  }
  return g_string_free(text, FALSE);
}
