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

/* The fewest letters to add, drop or change, where swapping two neighbours counts as one. */
static int edit_distance(const char *typed, const char *name) {
  const int width = (int)strlen(typed), height = (int)strlen(name);
  if (width > COMPARED_BYTES || height > COMPARED_BYTES)
    return G_MAXINT;
  int edits[COMPARED_BYTES + 1][COMPARED_BYTES + 1];
  for (int y = 0; y <= height; y++)
    for (int x = 0; x <= width; x++) {
      edits[y][x] = x + y;
      if (x > 0 && y > 0)
        edits[y][x] = MIN(MIN(edits[y - 1][x], edits[y][x - 1]) + 1,
                          edits[y - 1][x - 1] + (typed[x - 1] != name[y - 1]));
      if (x > 1 && y > 1 && typed[x - 1] == name[y - 2] && typed[x - 2] == name[y - 1])
        edits[y][x] = MIN(edits[y][x], edits[y - 2][x - 2] + 1);
    }
  return edits[height][width];
}

const char *clfx_nearest_name(const char *name, const GPtrArray *names) {
  g_autofree char *typed = g_ascii_strdown(name, -1);
  const int length = (int)strnlen(typed, COMPARED_BYTES);
  const char *nearest = NULL;
  /* One slip in four letters still leaves a word that a reader knows. */
  int least = MAX(length / 4, length > 2) + 1;
  for (guint i = 0; i < names->len; i++) {
    g_autofree char *other = g_ascii_strdown(names->pdata[i], -1);
    const int distance = length > 2 && strstr(other, typed) ? 1 : edit_distance(typed, other);
    if (distance < least) {
      least = distance;
      nearest = names->pdata[i];
    }
  }
  return nearest;
}

gboolean clfx_is_among(const char *name, const char *words) {
  g_auto(GStrv) list = g_strsplit(words ? words : "", " ", -1);
  return g_strv_contains((const char *const *)list, name);
}

char *clfx_list_names(const GPtrArray *names) {
  GString *list = g_string_new(NULL);
  for (guint i = 0; i < names->len; i++)
    g_string_append_printf(list, "%s%s", i ? ", " : "", (const char *)names->pdata[i]);
  return g_string_free(list, FALSE);
}
