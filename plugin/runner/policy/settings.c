#include "plugin/runner/policy/settings.h"

#include "plugin/recipe/input-error.h"
#include "plugin/recipe/number.h"
#include "plugin/recipe/user-folder.h"

#define FILE_NAME "settings.ini"
#define GROUP "clfx"
#define FORMAT_VERSION 1

#define DEFAULT_TIMEOUT 10
#define DEFAULT_IDLE 40
#define MAX_DEVICE_INDEX 9999
#define MAX_MEBIBYTES ((double)MIN(G_MAXSIZE >> 20, 1U << 30))

/* Sets `use` and `index` from "auto", "cpu", "opencl" or "opencl:N", in any letter case. */
static gboolean parse_choice(const char *text, ClfxSettings *settings) {
  static const char numbered[] = "opencl:";
  g_autofree char *word = g_strstrip(g_ascii_strdown(text, -1));
  gint64 index = CLFX_ANY_DEVICE;
  if (g_str_equal(word, "auto"))
    settings->use = CLFX_USE_AUTO;
  else if (g_str_equal(word, "cpu"))
    settings->use = CLFX_USE_CPU;
  else if (g_str_equal(word, "opencl") ||
           (g_str_has_prefix(word, numbered) &&
            g_ascii_string_to_signed(word + sizeof numbered - 1, 10, 0, MAX_DEVICE_INDEX, &index,
                                     NULL)))
    settings->use = CLFX_USE_OPENCL;
  else
    return FALSE;
  settings->index = (int)index;
  return TRUE;
}

/* The usual spelling of `text`, or NULL if it is no choice. */
static char *spell_choice(const char *text) {
  ClfxSettings settings = {0};
  if (!text || !parse_choice(text, &settings))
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

/* NULL if it is unset or blank. */
static char *read_variable(const char *name) {
  const char *value = g_getenv(name);
  g_autofree char *text = value ? g_strstrip(g_utf8_make_valid(value, -1)) : NULL;
  return text && *text ? g_steal_pointer(&text) : NULL;
}

static void complain(GPtrArray *complaints, char *message) {
  if (complaints)
    g_ptr_array_add(complaints, message);
  else
    g_free(message);
}

static double read_seconds(const char *name, double usual, GPtrArray *complaints) {
  g_autofree char *text = read_variable(name);
  double seconds = 0;
  if (!text)
    return usual;
  if (clfx_number_parse(text, &seconds, NULL) && seconds > 0 && seconds <= CLFX_MAX_SECONDS)
    return seconds;
  complain(complaints,
           g_strdup_printf(_("%s=%s is ignored: it must be a number of seconds, above 0 and up to "
                             "%d."),
                           name, text, CLFX_MAX_SECONDS));
  return usual;
}

static size_t read_memory(GPtrArray *complaints) {
  g_autofree char *text = read_variable("CLFX_DEVICE_MEMORY");
  double mebibytes = 0;
  if (!text)
    return 0;
  if (clfx_number_parse(text, &mebibytes, NULL) && mebibytes >= 1)
    return (size_t)(MIN(mebibytes, MAX_MEBIBYTES) * (1 << 20));
  complain(complaints, g_strdup_printf(_("CLFX_DEVICE_MEMORY=%s is ignored: it must be a number of "
                                         "MiB, 1 or more, without a unit."),
                                       text));
  return 0;
}

static void read_choice(ClfxSettings *settings, GPtrArray *complaints) {
  g_autofree char *text = read_variable("CLFX_DEVICE");
  if (text && parse_choice(text, settings))
    return;
  if (text)
    complain(complaints, g_strdup_printf(_("CLFX_DEVICE=%s is ignored: it must be auto, cpu, "
                                           "opencl, or opencl:N with a device's number for N."),
                                         text));
  g_autofree char *saved = clfx_saved_choice();
  parse_choice(saved, settings);
}

ClfxSettings clfx_settings_read(GPtrArray *complaints) {
  ClfxSettings settings = {0};
  read_choice(&settings, complaints);
  settings.device_memory = read_memory(complaints);
  settings.timeout = read_seconds("CLFX_DEVICE_TIMEOUT", DEFAULT_TIMEOUT, complaints);
  settings.idle = read_seconds("CLFX_DEVICE_IDLE", DEFAULT_IDLE, complaints);
  return settings;
}

ClfxClient *clfx_settings_new_client(const ClfxSettings *settings) {
  return clfx_client_new(settings->index, settings->idle,
                         (ClfxTerms){.gpu_only = settings->use == CLFX_USE_AUTO,
                                     .device_memory = settings->device_memory,
                                     .timeout = settings->timeout});
}
