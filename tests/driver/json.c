#include "tests/driver/json.h"

#include "plugin/base/error.h"

#include <gio/gio.h>
#include <stdio.h>

static void add_string(GString *object, const char *text) {
  g_string_append_c(object, '"');
  for (const guchar *at = (const guchar *)text; *at; at++)
    g_string_append_printf(object, *at < ' ' || *at == '"' || *at == '\\' ? "\\u%04x" : "%c", *at);
  g_string_append_c(object, '"');
}

static void add_key(GString *object, const char *key) {
  g_string_append(object, object->len ? ", " : "");
  add_string(object, key);
  g_string_append(object, ": ");
}

void json_add_text(GString *object, const char *key, const char *text) {
  add_key(object, key);
  if (text)
    add_string(object, text);
  else
    g_string_append(object, "null");
}

void json_add_number(GString *object, const char *key, double number) {
  char buffer[G_ASCII_DTOSTR_BUF_SIZE];
  add_key(object, key);
  g_string_append(object, g_ascii_dtostr(buffer, sizeof buffer, number));
}

void json_add_object(GString *object, const char *key, const GString *members) {
  add_key(object, key);
  g_string_append_printf(object, "{%s}", members->str);
}

static const char *code_of(const GError *error) {
  static const char *const codes[] = {"input", "too-large", "device", "transport"};
  if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return "cancelled";
  return error->domain == CLFX_ERROR ? codes[error->code] : "other";
}

static gboolean read_request(GString *request) {
  g_string_truncate(request, 0);
  int letter = 0;
  while ((letter = getchar()) > 0)
    g_string_append_c(request, (char)letter);
  return letter != EOF;
}

void json_serve(JsonHandler handler, void *data) {
  g_autoptr(GString) request = g_string_new(NULL);
  while (read_request(request)) {
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) answer = g_string_new(NULL);
    if (!g_shell_parse_argv(request->str, NULL, &words, &error) ||
        !handler(data, &words, answer, &error)) {
      json_add_text(answer, "error", error->message);
      json_add_text(answer, "code", code_of(error));
    }
    printf("{%s}\n", answer->str);
    fflush(stdout);
  }
}
