/* The part of --help that derives from the filters' declarations. */
#include "plugin/command/command.h"

#include "kernels/api/filters.h"
#include "plugin/base/i18n.h"
#include "plugin/recipe/number.h"

static void describe_values(GString *text, const ClfxParam *param) {
  char min[G_ASCII_DTOSTR_BUF_SIZE], max[G_ASCII_DTOSTR_BUF_SIZE];
  switch (param->type) {
  case CLFX_PARAM_NUMBER:
  case CLFX_PARAM_COUNT:
    g_string_append_printf(text, "%s..%s", clfx_number_format(param->min, min),
                           clfx_number_format(param->max, max));
    if (param->link)
      g_string_append_printf(text, " (%s=)", param->link);
    break;
  case CLFX_PARAM_CHOICE:
    for (int i = 0; param->choices[i].name; i++)
      g_string_append_printf(text, "%s%s", i ? " | " : "", param->choices[i].name);
    break;
  case CLFX_PARAM_COLOR:
    g_string_append(text, "#rrggbb");
    break;
  case CLFX_PARAM_MATRIX:
    g_string_append(text, _("a name, \"1 2 1; 2 4 2; 1 2 1\" or @FILE"));
    break;
  case CLFX_PARAM_GUIDE:
    g_string_append(text, _("the name of a layer in the file"));
    break;
  }
}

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
      g_string_append_printf(text, "      %-24s ", setting);
      describe_values(text, param);
      g_string_append_c(text, '\n');
    }
  }
  return g_string_free(text, FALSE);
}
