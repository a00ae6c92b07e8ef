#include "plugin/command/get-model.h"

#include "kernels/model/model.h"
#include "plugin/base/i18n.h"
#include "plugin/download/model-download.h"

enum { BAR_WIDTH = 40, STANDARD_ERROR = 2 };

typedef struct {
  gboolean is_shown;
  int percent;
} Bar;

static void show_progress(void *data, double fraction) {
  Bar *bar = data;
  const int percent = (int)(100 * fraction);
  if (!bar->is_shown || percent == bar->percent)
    return;
  bar->percent = percent;
  g_autofree char *done = g_strnfill((gsize)(BAR_WIDTH * percent / 100), '#');
  g_printerr("\r[%-*s] %3d%%", BAR_WIDTH, done, percent);
}

gboolean clfx_get_model(const char *folder, gboolean quiet, GError **error) {
  g_autofree char *about = clfx_model_describe(), *path = clfx_model_path();
  g_autofree char *name = g_filename_display_name(path);
  if (!clfx_model_load(NULL)) {
    if (!quiet && !folder)
      g_print("%s\n", about);
    Bar bar = {!quiet && g_log_writer_supports_color(STANDARD_ERROR), -1};
    const gboolean done = clfx_model_get(folder, (ClfxDownload){show_progress, &bar, NULL}, error);
    if (bar.percent >= 0)
      g_printerr("\n");
    if (!done)
      return FALSE;
  }
  g_autofree char *place = g_strdup_printf(_("The model is in “%s”."), name);
  if (!quiet)
    g_print("%s\n", place);
  return TRUE;
}
