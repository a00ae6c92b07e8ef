#include "plugin/recipe/text.h"

#include "plugin/recipe/input-error.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

static gboolean check_length(size_t length, size_t limit, GError **error) {
  return length <= limit ||
         clfx_refuse(error, _("The text is longer than the limit of %d MiB."), (int)(limit >> 20));
}

static const char *guess_encoding(const char *bytes, size_t length) {
  static const struct {
    const char *mark, *encoding;
    size_t length;
  } marks[] = {{"\xff\xfe\0\0", "UTF-32LE", 4},
               {"\0\0\xfe\xff", "UTF-32BE", 4},
               {"\xff\xfe", "UTF-16LE", 2},
               {"\xfe\xff", "UTF-16BE", 2},
               {"\xef\xbb\xbf", "UTF-8", 3}};
  for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
    if (length >= marks[i].length && memcmp(bytes, marks[i].mark, marks[i].length) == 0)
      return marks[i].encoding;

  /* UTF-16 without a mark is mostly ASCII here, so one byte of most pairs is zero. */
  size_t zeros[2] = {0, 0};
  for (size_t i = 0; i < length; i++)
    zeros[i % 2] += bytes[i] == '\0';
  if (MAX(zeros[0], zeros[1]) > length / 4)
    return zeros[1] > zeros[0] ? "UTF-16LE" : "UTF-16BE";
  return g_utf8_validate_len(bytes, length, NULL) ? "UTF-8" : "WINDOWS-1252";
}

static char *decode(const void *bytes, size_t length, size_t limit, GError **error) {
  if (!check_length(length, limit, error))
    return NULL;
  if (length == 0)
    return g_strdup("");
  gsize written = 0;
  g_autofree char *text = g_convert(bytes, (gssize)length, "UTF-8", guess_encoding(bytes, length),
                                    NULL, &written, NULL);
  if (!text || !g_utf8_validate_len(text, written, NULL)) {
    clfx_refuse(error, _("This is not plain text. Save it as text or CSV, in UTF-8."));
    return NULL;
  }
  return g_strdup(g_str_has_prefix(text, "\xef\xbb\xbf") ? text + 3 : text);
}

char *clfx_text_decode(const void *bytes, size_t length, GError **error) {
  return decode(bytes, length, CLFX_MAX_TEXT_BYTES, error);
}

static char *load(const char *path, size_t limit, GError **error) {
  GStatBuf status;
  if (g_stat(path, &status) != 0) {
    clfx_refuse(error, _("The file cannot be read: %s."), g_strerror(errno));
    return NULL;
  }
  /* A pipe or a device might never end. */
  if (!S_ISREG(status.st_mode)) {
    clfx_refuse(error, _("This is not a regular file."));
    return NULL;
  }
  if (!check_length((size_t)status.st_size, limit, error))
    return NULL;
  g_autofree char *bytes = NULL;
  gsize length = 0;
  g_autoptr(GError) cause = NULL;
  if (!g_file_get_contents(path, &bytes, &length, &cause)) {
    clfx_refuse(error, "%s", cause->message);
    return NULL;
  }
  return decode(bytes, length, limit, error);
}

char *clfx_text_load(const char *path, GError **error) {
  return clfx_text_load_up_to(path, CLFX_MAX_TEXT_BYTES, error);
}

char *clfx_text_load_up_to(const char *path, size_t limit, GError **error) {
  char *text = load(path, limit, error);
  if (!text)
    clfx_prefix_path(error, path);
  return text;
}

gboolean clfx_text_save(const char *path, const char *text, GError **error) {
  g_autoptr(GError) cause = NULL;
  if (!check_length(strlen(text), CLFX_MAX_TEXT_BYTES, error))
    return FALSE;
  return g_file_set_contents(path, text, -1, &cause) || clfx_refuse(error, "%s", cause->message);
}
