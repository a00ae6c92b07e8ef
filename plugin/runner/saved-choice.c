#include "plugin/runner/saved-choice.h"

#include "kernels/core/error.h"
#include "kernels/core/i18n.h"
#include "plugin/recipe/text.h"
#include "plugin/recipe/user-folder.h"
#include "plugin/runner/settings.h"

#define FILE_NAME "settings.ini"
#define GROUP "clfx"
#define FORMAT_VERSION 1

/* The usual spelling of `text`, or NULL if it is no choice. */
static char *spell_choice(const char *text) {
  ClfxSettings settings = {0};
  if (!text || !clfx_settings_parse_choice(text, &settings))
    return NULL;
  if (settings.index != CLFX_ANY_DEVICE)
    return g_strdup_printf("opencl:%d", settings.index);
  return g_strstrip(g_ascii_strdown(text, -1));
}

/* Empty if the file is missing or damaged. Keys of later versions are kept. */
static GKeyFile *load_file(const char *path) {
  g_autofree char *text = clfx_text_load(path, NULL);
  g_autoptr(GKeyFile) file = g_key_file_new();
  if (text && g_key_file_load_from_data(file, text, (gsize)-1, G_KEY_FILE_KEEP_COMMENTS, NULL))
    return g_steal_pointer(&file);
  return g_key_file_new();
}

char *clfx_saved_choice(void) {
  g_autofree char *path = clfx_user_path(FILE_NAME);
  g_autoptr(GKeyFile) file = load_file(path);
  g_autofree char *text = g_key_file_get_value(file, GROUP, "device", NULL);
  char *choice = spell_choice(text);
  return choice ? choice : g_strdup("auto");
}

gboolean clfx_save_choice(const char *choice, GError **error) {
  g_autofree char *spelled = spell_choice(choice);
  if (!spelled) {
    g_set_error(error, CLFX_ERROR, CLFX_ERROR_INPUT,
                _("\"%s\" names no device: use auto, cpu, opencl or opencl:N."), choice);
    return FALSE;
  }
  g_autofree char *path = clfx_user_path(FILE_NAME);
  g_autoptr(GKeyFile) file = load_file(path);
  if (g_key_file_get_integer(file, GROUP, "version", NULL) < FORMAT_VERSION)
    g_key_file_set_integer(file, GROUP, "version", FORMAT_VERSION);
  g_key_file_set_value(file, GROUP, "device", spelled);
  g_autofree char *text = g_key_file_to_data(file, NULL, NULL);
  return clfx_user_file_save(path, text, error);
}

char *clfx_overriding_choice(void) {
  return spell_choice(g_getenv("CLFX_DEVICE"));
}
