#include "plugin/gimp/host/dialogs.h"

#include "plugin/gimp/api/drawable.h"
#include "plugin/gimp/host/host.h"
#include "ui/dialogs.h"
#include "ui/editor/preset-name.h"

/* Starts GTK, and returns the part of the table that needs no drawable. */
static ClfxHost start_host(void) {
  /* Previews convert colours on several threads, where babl's 8-bit shortcut converts nothing.
   * This variable makes libgimp use Little CMS instead. */
  g_setenv("GIMP_COLOR_TRANSFORM_DISABLE_BABL", "1", TRUE);
  clfx_gimp_start_ui();
  return (ClfxHost){.adopt_window = gimp_window_set_transient};
}

static char *caveat(const ClfxHost *table, const ClfxRecipe *recipe) {
  const ClfxSubject *subject = ((const ClfxGimpHost *)table)->subject;
  return subject->caveat ? subject->caveat(subject, recipe) : NULL;
}

static ClfxGimpHost open_host(const ClfxSubject *subject) {
  ClfxHost table = start_host();
  table.color_config = gimp_get_color_configuration();
  table.open_drawable = clfx_host_open_drawable;
  table.has_selection = clfx_host_has_selection;
  table.open_selection = clfx_host_open_selection;
  table.open_guide = clfx_host_open_guide;
  table.describe_scene = clfx_host_describe_scene;
  table.new_preview_area = clfx_host_new_preview_area;
  table.list_guides = clfx_host_list_guides;
  table.find_guide = clfx_host_find_guide;
  table.likeliest_guide = clfx_host_likeliest_guide;
  table.caveat = caveat;
  table.script = clfx_host_script;
  return (ClfxGimpHost){.table = table,
                        .image = gimp_item_get_image(subject->drawable),
                        .drawable = subject->drawable,
                        .subject = subject,
                        .opened =
                            g_ptr_array_new_with_free_func((GDestroyNotify)clfx_drawable_close)};
}

static void close_host(ClfxGimpHost *host) {
  g_clear_object(&host->transform);
  g_clear_object(&host->table.color_config);
  g_ptr_array_unref(host->opened);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClfxGimpHost, close_host)

gboolean clfx_run_recipe_dialog(const ClfxFilter *filter, const ClfxSubject *subject,
                                ClfxRecipe *recipe) {
  g_auto(ClfxGimpHost) host = open_host(subject);
  return clfx_recipe_dialog(&host.table, filter, recipe);
}

gboolean clfx_run_object_dialog(const ClfxSubject *subject, ClfxStep *step,
                                ClfxObjectChoice *choice) {
  g_auto(ClfxGimpHost) host = open_host(subject);
  return clfx_object_dialog(&host.table, step, choice);
}

gboolean clfx_run_live_chain_dialog(const GPtrArray *names, int *chosen) {
  const ClfxHost host = start_host();
  return clfx_live_chain_dialog(&host, names, chosen);
}

gboolean clfx_run_save_preset_dialog(const ClfxRecipe *recipe, const char *note) {
  start_host();
  g_autofree char *name = clfx_save_preset_dialog(NULL, recipe, NULL, note);
  return name != NULL;
}

void clfx_run_devices_dialog(void) {
  const ClfxHost host = start_host();
  clfx_devices_dialog(&host);
}

gboolean clfx_run_batch_dialog(ClfxBatchSettings *settings) {
  const ClfxHost host = start_host();
  return clfx_batch_dialog(&host, settings);
}
