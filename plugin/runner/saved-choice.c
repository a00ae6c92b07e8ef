#include "plugin/runner/saved-choice.h"

#include "plugin/recipe/input-error.h"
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

char *clfx_saved_choice(void) {
  g_autoptr(GKeyFile) file = clfx_user_keys_load(FILE_NAME);
  g_autofree char *text = g_key_file_get_value(file, GROUP, "device", NULL);
  char *choice = spell_choice(text);
  return choice ? choice : g_strdup("auto");
}

gboolean clfx_save_choice(const char *choice, GError **error) {
  g_autofree char *spelled = spell_choice(choice);
  if (!spelled)
    return clfx_refuse(error, _("\"%s\" names no device: use auto, cpu, opencl or opencl:N."),
                       choice);
  g_autoptr(GKeyFile) file = clfx_user_keys_load(FILE_NAME);
  /* Keys of later versions are kept. */
  if (g_key_file_get_integer(file, GROUP, "version", NULL) < FORMAT_VERSION)
    g_key_file_set_integer(file, GROUP, "version", FORMAT_VERSION);
  g_key_file_set_value(file, GROUP, "device", spelled);
  return clfx_user_keys_save(FILE_NAME, file, error);
}

char *clfx_overriding_choice(void) {
  return spell_choice(g_getenv("CLFX_DEVICE"));
}
