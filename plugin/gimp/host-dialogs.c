#include "plugin/gimp/host-dialogs.h"

#include "plugin/gimp/drawable.h"
#include "plugin/gimp/host-private.h"
#include "ui/dialogs.h"

static void start_gtk(void) {
  /* Previews convert colours on several threads, where babl's 8-bit shortcut leaves them as they
   * were. This makes libgimp use LittleCMS. */
  g_setenv("GIMP_COLOR_TRANSFORM_DISABLE_BABL", "1", TRUE);
  gimp_ui_init("clfx", TRUE);
}

void clfx_host_adopt_window(GtkWindow *window) {
  gimp_window_set_transient(window);
}

gboolean clfx_run_recipe_dialog(const ClfxFilter *filter, gint32 drawable, ClfxRecipe *recipe) {
  start_gtk();
  g_autoptr(GPtrArray) opened = g_ptr_array_new_with_free_func((GDestroyNotify)clfx_drawable_close);
  ClfxHost host = {.image = gimp_item_get_image(drawable), .drawable = drawable, .opened = opened};
  const gboolean accepted = clfx_recipe_dialog(&host, filter, recipe);
  g_clear_object(&host.transform);
  return accepted;
}

void clfx_run_devices_dialog(void) {
  start_gtk();
  clfx_devices_dialog();
}

gboolean clfx_run_batch_dialog(ClfxBatchSettings *settings) {
  start_gtk();
  return clfx_batch_dialog(settings);
}
