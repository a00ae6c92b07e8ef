#include "plugin/base/folders.h"

#include "plugin/base/i18n.h"
#include "plugin/base/system/language.h"

#include <glib/gstdio.h>

char *clfx_program_path(const char *name) {
  g_autofree char *own = clfx_own_file();
  g_autofree char *folder = g_path_get_dirname(own);
  return g_build_filename(folder, name, NULL);
}

void clfx_bind_translations(void) {
  g_autofree char *catalogues = clfx_program_path("locale");
  clfx_language_bind(GETTEXT_PACKAGE, catalogues);
}

char *clfx_cache_folder_path(const char *name) {
  return g_build_filename(g_get_user_cache_dir(), "clfx", name, NULL);
}

void clfx_cache_folder_prune(const char *folder, int days) {
  g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
  const gint64 oldest = (g_get_real_time() - days * G_TIME_SPAN_DAY) / G_USEC_PER_SEC;
  for (const char *name; listing && (name = g_dir_read_name(listing));) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    GStatBuf status;
    if (g_stat(path, &status) == 0 && status.st_mtime < oldest)
      g_unlink(path);
  }
}
