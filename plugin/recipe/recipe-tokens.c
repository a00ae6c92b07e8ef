#include "plugin/recipe/recipe-tokens.h"

#include "plugin/recipe/input-error.h"
#include "plugin/recipe/spelling.h"

#include <string.h>

static gunichar peek(const char *at) {
  return clfx_plain_character(g_utf8_get_char(at));
}

static gboolean is_one_of(const char *at, const char *characters) {
  const gunichar character = peek(at);
  return character != 0 && character < 0x80 && strchr(characters, (int)character);
}

static const char *skip_over(const char *at, const char *characters) {
  while (is_one_of(at, characters) || g_unichar_type(peek(at)) == G_UNICODE_FORMAT)
    at = g_utf8_next_char(at);
  return at;
}

static const char *skip_to(const char *at, const char *characters) {
  while (*at && !is_one_of(at, characters))
    at = g_utf8_next_char(at);
  return at;
}

/* Only the same character closes a straight quote, so typographic quotes can stand inside it. */
static char *read_quoted(const char **text, GError **error) {
  const char *opening = *text;
  const gboolean straight = *opening == '"' || *opening == '\'';
  g_autoptr(GString) value = g_string_new(NULL);
  for (const char *at = g_utf8_next_char(opening); *at; at = g_utf8_next_char(at)) {
    if (straight ? *at == *opening : peek(at) == peek(opening)) {
      *text = g_utf8_next_char(at);
      return g_strdup(value->str);
    }
    if (at[0] == '\\' && (at[1] == '\\' || at[1] == '"' || at[1] == '\''))
      at++;
    g_string_append_unichar(value, g_utf8_get_char(at));
  }
  clfx_refuse_text(error, _("A quotation is not closed: %s"), opening);
  return NULL;
}

/* Up to a space, but brackets hold a matrix or a colour together. */
static char *read_bare(const char **text) {
  const char *start = *text, *at = start;
  for (int depth = 0; *at && (depth > 0 || !is_one_of(at, " \t\n|")); at = g_utf8_next_char(at))
    depth += is_one_of(at, "[({") - is_one_of(at, "])}");
  *text = at;
  /* As in "sigma-x=1, sigma-y=2". */
  while (at > start && (at[-1] == ',' || at[-1] == ';'))
    at--;
  return g_strndup(start, (gsize)(at - start));
}

/* To the end of the step, since paths have spaces. */
static char *read_path(const char **text) {
  const char *start = *text, *at = start;
  while (*at && !is_one_of(at, "\n|") && !(is_one_of(at, " \t") && at[1] == '#'))
    at = g_utf8_next_char(at);
  *text = at;
  return g_strstrip(g_strndup(start, (gsize)(at - start)));
}

static gboolean read_value(ClfxToken *token, const char **text, GError **error) {
  if (g_str_has_prefix(*text, "@") && is_one_of(*text + 1, "\"'")) {
    ++*text;
    g_autofree char *path = read_quoted(text, error);
    token->value = path ? g_strconcat("@", path, NULL) : NULL;
  } else if (is_one_of(*text, "\"'")) {
    token->value = read_quoted(text, error);
  } else {
    token->value = read_bare(text);
    const char *next = skip_over(*text, " ");
    token->after_hash = next[0] == '#' ? next[1] : '\0';
    if (*token->value == '\0')
      return clfx_refuse_text(error, _("There is no value after “%s=”."), token->name);
  }
  return token->value != NULL;
}

void clfx_token_clear(ClfxToken *token) {
  g_free(token->name);
  g_free(token->value);
  *token = (ClfxToken){0};
}

gboolean clfx_token_read(ClfxToken *token, const char **text, GError **error) {
  clfx_token_clear(token);
  const char *at = skip_over(*text, " \t\n,;");
  while (*at == '#')
    at = skip_over(skip_to(at, "\n"), " \t\n,;");
  *text = at + (*at != '\0');
  if (*at == '\0' || *at == '|') {
    token->type = *at ? CLFX_TOKEN_BAR : CLFX_TOKEN_END;
    return TRUE;
  }
  if (*at == '@') {
    token->type = CLFX_TOKEN_FILE;
    token->value = is_one_of(*text, "\"'") ? read_quoted(text, error) : read_path(text);
    return token->value != NULL;
  }
  const char *end = skip_to(at, " \t\n|=,;");
  g_autofree char *name = g_strndup(at, (gsize)(end - at));
  token->name = clfx_plain_name(name);
  *text = skip_over(end, " \t");
  token->type = **text == '=' ? CLFX_TOKEN_SETTING : CLFX_TOKEN_WORD;
  if (token->type == CLFX_TOKEN_WORD)
    return TRUE;
  *text = skip_over(*text + 1, " \t");
  return read_value(token, text, error);
}

void clfx_token_write_value(GString *text, const char *value) {
  gboolean bare = *value != '\0';
  for (const char *at = value; *at; at++)
    bare = bare && (g_ascii_isalnum(*at) || strchr("#+-._", *at));
  g_string_append(text, bare ? "" : "\"");
  for (const char *at = value; *at; at++) {
    if (*at == '"' || *at == '\\')
      g_string_append_c(text, '\\');
    g_string_append_c(text, *at);
  }
  g_string_append(text, bare ? "" : "\"");
}
