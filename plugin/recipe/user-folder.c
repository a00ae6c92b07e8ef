#include "plugin/recipe/user-folder.h"

#include "plugin/recipe/input-error.h"
#include "plugin/recipe/text.h"

#include <errno.h>

char *clfx_user_path(const char *name) {
  const char *chosen = g_getenv("GIMP2_DIRECTORY");
  if (!chosen || !*chosen)
    return g_build_filename(g_get_user_config_dir(), "GIMP", "2.10", "clfx", name, NULL);
  /* As in GIMP, a relative folder is in the home folder. */
  return g_path_is_absolute(chosen)
             ? g_build_filename(chosen, "clfx", name, NULL)
             : g_build_filename(g_get_home_dir(), chosen, "clfx", name, NULL);
}

gboolean clfx_user_folder_make(const char *path, GError **error) {
  g_autofree char *folder = g_path_get_dirname(path);
  if (g_mkdir_with_parents(folder, 0755) == 0)
    return TRUE;
  clfx_refuse(error, _("The folder cannot be created: %s."), g_strerror(errno));
  clfx_prefix_path(error, folder);
  return FALSE;
}

gboolean clfx_user_file_save(const char *path, const char *text, GError **error) {
  return clfx_user_folder_make(path, error) && clfx_text_save(path, text, error);
}

GKeyFile *clfx_user_keys_load(const char *name) {
  g_autofree char *path = clfx_user_path(name), *text = clfx_text_load(path, NULL);
  g_autoptr(GKeyFile) keys = g_key_file_new();
  if (text && g_key_file_load_from_data(keys, text, (gsize)-1, G_KEY_FILE_KEEP_COMMENTS, NULL))
    return g_steal_pointer(&keys);
  return g_key_file_new();
}

gboolean clfx_user_keys_save(const char *name, GKeyFile *keys, GError **error) {
  g_autofree char *path = clfx_user_path(name), *text = g_key_file_to_data(keys, NULL, NULL);
  return clfx_user_file_save(path, text, error);
}
