#include "plugin/recipe/spelling.h"

#include <string.h>

#define COMPARED_BYTES 64

gunichar clfx_plain_character(gunichar character) {
  switch (character) {
  case '\r':
  case 0x85:
  case 0x2028:
  case 0x2029:
    return '\n';
  case '\f':
  case '\v':
    return ' ';
  case U'−':
  case U'－':
    return '-';
  case U'“':
  case U'”':
  case U'„':
  case U'«':
  case U'»':
    return '"';
  case U'‘':
  case U'’':
  case U'‚':
    return '\'';
  case U'⁄':
    return '/';
  default:
    if (character >= U'‐' && character <= U'—')
      return '-';
    return character > 0x7f && g_unichar_isspace(character) ? ' ' : character;
  }
}

char *clfx_plain_text(const char *text) {
  GString *plain = g_string_sized_new(strlen(text));
  for (const char *at = text; *at; at = g_utf8_next_char(at)) {
    const gunichar character = g_utf8_get_char(at);
    const gboolean invisible = character > 0x7f && g_unichar_type(character) == G_UNICODE_FORMAT;
    if (!invisible && !(at[0] == '\r' && at[1] == '\n'))
      g_string_append_unichar(plain, clfx_plain_character(character));
  }
  return g_string_free(plain, FALSE);
}

char *clfx_plain_name(const char *name) {
  g_autofree char *text = clfx_plain_text(name);
  g_autofree char *lower = g_ascii_strdown(g_strdelimit(g_strstrip(text), "_", '-'), -1);
  g_auto(GStrv) parts = g_strsplit(lower, "colour", 2);
  return g_strjoinv("color", parts);
}

/* Levenshtein's, except that a part of a name, such as "blur", counts as close to it. */
static int edit_distance(const char *typed, const char *name) {
  const int width = (int)strnlen(typed, COMPARED_BYTES);
  if (width > 2 && strstr(name, typed))
    return 1;
  int row[COMPARED_BYTES + 1];
  for (int x = 0; x <= width; x++)
    row[x] = x;
  for (; *name; name++) {
    int diagonal = row[0]++;
    for (int x = 1; x <= width; x++) {
      const int replaced = diagonal + (g_ascii_tolower(typed[x - 1]) != g_ascii_tolower(*name));
      const int skipped = MIN(row[x], row[x - 1]) + 1;
      diagonal = row[x];
      row[x] = MIN(replaced, skipped);
    }
  }
  return row[width];
}

const char *clfx_nearest_name(const char *name, const GPtrArray *names) {
  const char *nearest = NULL;
  int least = G_MAXINT;
  for (guint i = 0; i < names->len; i++) {
    const int distance = edit_distance(name, names->pdata[i]);
    if (distance < least) {
      least = distance;
      nearest = names->pdata[i];
    }
  }
  return nearest;
}

char *clfx_list_names(const GPtrArray *names) {
  GString *list = g_string_new(NULL);
  for (guint i = 0; i < names->len; i++)
    g_string_append_printf(list, "%s%s", i ? ", " : "", (const char *)names->pdata[i]);
  return g_string_free(list, FALSE);
}
