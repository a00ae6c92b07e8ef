#include "plugin/recipe/input-error.h"

#include "plugin/recipe/spelling.h"

#define EXCERPT_CHARACTERS 48

gboolean clfx_refuse(GError **error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_propagate_error(error, g_error_new_valist(CLFX_ERROR, CLFX_ERROR_INPUT, format, arguments));
  va_end(arguments);
  return FALSE;
}

gboolean clfx_refuse_text(GError **error, const char *format, const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  if (g_utf8_strlen(valid, -1) <= EXCERPT_CHARACTERS)
    return clfx_refuse(error, format, valid);
  *g_utf8_offset_to_pointer(valid, EXCERPT_CHARACTERS) = '\0';
  g_autofree char *excerpt = g_strconcat(valid, "…", NULL);
  return clfx_refuse(error, format, excerpt);
}

void clfx_prefix_path(GError **error, const char *path) {
  g_autofree char *name = g_filename_display_name(path);
  g_prefix_error(error, "%s: ", name);
}

static gboolean add_sentence(GError **error, const char *format, const char *text) {
  if (!error)
    return FALSE;
  g_autoptr(GError) first = g_steal_pointer(error);
  clfx_refuse(error, format, text);
  g_prefix_error(error, "%s ", first->message);
  return FALSE;
}

gboolean clfx_suggest_name(GError **error, const char *name) {
  return add_sentence(error, _("Did you mean “%s”?"), name);
}

gboolean clfx_list_choices(GError **error, const GPtrArray *names) {
  g_autofree char *list = clfx_list_names(names);
  return add_sentence(error, _("The choices are: %s."), list);
}

gboolean clfx_suggest(GError **error, const char *typed, const GPtrArray *names) {
  const char *nearest = clfx_nearest_name(typed, names);
  return nearest ? clfx_suggest_name(error, nearest) : clfx_list_choices(error, names);
}
