#include "plugin/recipe/matrix.h"

#include "plugin/recipe/input-error.h"

#include <string.h>

#define PUNCTUATION " \t\n,;\"'"
#define OPENERS "[({"
#define CLOSERS "])}"

/* As strsep(), which Windows lacks. */
static char *cut_off(char **rest, const char *separators) {
  char *piece = *rest, *end = strpbrk(piece, separators);
  *rest = end ? end + 1 : NULL;
  if (end)
    *end = '\0';
  return piece;
}

static gboolean has_only(const char *text, const char *characters) {
  return text[strspn(text, characters)] == '\0';
}

/* A spreadsheet's errors (#REF!, #N/A) are bad cells, and must not pass for comments. */
static void cut_comment(char *line) {
  for (char *at = strchr(line, '#'); at; at = strchr(at + 1, '#')) {
    const size_t word = strspn(at + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    const gboolean bad_cell =
        at[1 + word] == '!' || at[1 + word] == '?' || g_str_has_prefix(at, "#N/A");
    if (!bad_cell && (at == line || g_ascii_isspace(at[-1]))) {
      *at = '\0';
      return;
    }
  }
}

/* Mostly words, so that a row with a slip in it is reported and not skipped. */
static gboolean is_title(const char *line) {
  g_autofree char *copy = g_strdup(line);
  const char *const gaps = PUNCTUATION OPENERS CLOSERS;
  int words = 0, numbers = 0;
  char *rest = NULL;
  for (char *word = strtok_r(copy, gaps, &rest); word; word = strtok_r(NULL, gaps, &rest)) {
    char *end = NULL;
    g_ascii_strtod(word, &end);
    if (*end == '\0')
      numbers++;
    else if (g_unichar_isalpha(g_utf8_get_char(word)))
      words++;
  }
  return words > 0 && words >= numbers;
}

/* Round a matrix copied from a forum or a chat. */
static gboolean is_markdown_fence(const char *line) {
  return g_str_has_prefix(line, "```") && !strpbrk(line, "0123456789");
}

static char *without_comments_and_titles(const char *text) {
  g_autofree char *copy = g_strdup(text);
  GString *body = g_string_new(NULL);
  for (char *rest = copy; rest;) {
    char *line = cut_off(&rest, "\n");
    cut_comment(line);
    if (is_markdown_fence(line) ||
        (body->len == 0 && (has_only(line, PUNCTUATION) || is_title(line))))
      continue;
    g_string_append(body, line);
    g_string_append(body, rest ? "\n" : "");
  }
  return g_string_free(body, FALSE);
}

/* As in a value copied out of a recipe. */
static char *without_quotes(char *body) {
  const size_t close = strcspn(body + (*body != '\0'), "\"'") + 1;
  if ((*body != '"' && *body != '\'') || body[close] != *body ||
      !has_only(body + close + 1, " \t\n"))
    return body;
  body[close] = '\0';
  return body + 1;
}

/* A row of empty cells may be a gap, or zeros left blank. An odd number of them cannot be misread,
 * since only one reading leaves an odd height. */
static gboolean add_rows(GPtrArray *rows, char *body, const char *separator, GError **error) {
  int empty_inside = 0, empty_since_row = 0;
  while (body) {
    const char *row = cut_off(&body, separator);
    if (has_only(row, PUNCTUATION)) {
      empty_since_row += rows->len > 0 && !has_only(row, " \n");
    } else {
      g_ptr_array_add(rows, g_strdup(row));
      empty_inside += empty_since_row;
      empty_since_row = 0;
    }
  }
  return empty_inside == 0 || empty_inside % 2 == 1 ||
         clfx_refuse(error, _("The matrix has rows of empty cells. Fill them with 0, or "
                              "remove them."));
}

/* Whether a lone line is "1;2;1" or "0,5;1;0,5", a row that a spreadsheet saved. */
static gboolean is_spreadsheet_row(const char *line) {
  g_autofree char *copy = g_strdup(line);
  for (char *rest = copy; rest;) {
    const char *cell = g_strstrip(cut_off(&rest, ";"));
    if (strpbrk(cell, " \t") || strchr(cell, ',') != strrchr(cell, ','))
      return FALSE;
  }
  return TRUE;
}

static gboolean add_lines(GPtrArray *rows, char *body, gboolean in_brackets, GError **error) {
  const gboolean has_line_end = strchr(body, '\n') != NULL;
  if (!add_rows(rows, body, "\n", error))
    return FALSE;
  if (rows->len != 1 || (has_line_end && !in_brackets && is_spreadsheet_row(rows->pdata[0])))
    return TRUE;
  g_autofree char *line = g_ptr_array_steal_index(rows, 0);
  return add_rows(rows, line, ";", error);
}

/* The contents of each innermost pair of brackets. Nothing else may hold a number. */
static gboolean find_groups(GPtrArray *groups, const char *body, GError **error) {
  g_autoptr(GString) awaited = g_string_new(NULL);
  gboolean after_opener = FALSE;
  for (const char *at = body;; at++) {
    g_autofree char *between = g_strndup(at, strcspn(at, OPENERS CLOSERS));
    at += strlen(between);
    const char *opener = *at ? strchr(OPENERS, *at) : NULL;
    if (!opener && *at != (awaited->len ? awaited->str[awaited->len - 1] : '\0'))
      return clfx_refuse(error, _("The brackets in the matrix do not match."));
    if (after_opener && !opener) {
      if (*at == ')' && !strpbrk(g_strstrip(between), PUNCTUATION))
        return clfx_refuse_text(error,
                                _("“(%s)” could be a row or a negative number. Leave out "
                                  "the brackets, or write a minus sign."),
                                between);
      g_ptr_array_add(groups, g_steal_pointer(&between));
    } else if (!has_only(between, PUNCTUATION)) {
      return clfx_refuse_text(error, _("“%s” is outside the brackets of the matrix's rows."),
                              g_strstrip(between));
    }
    if (*at == '\0')
      return TRUE;
    after_opener = opener != NULL;
    if (opener)
      g_string_append_c(awaited, CLOSERS[opener - OPENERS]);
    else
      g_string_truncate(awaited, awaited->len - 1);
  }
}

static gboolean add_bracketed(GPtrArray *rows, const char *body, GError **error) {
  g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(g_free);
  if (!find_groups(groups, body, error))
    return FALSE;
  /* In double brackets a line end is only NumPy wrapping a long row. */
  if (groups->len == 1 && !(strstr(body, "[[") && !strchr(body, ';')))
    return add_lines(rows, groups->pdata[0], TRUE, error);
  for (guint i = 0; i < groups->len; i++)
    g_ptr_array_add(rows, g_strdelimit(g_strdup(groups->pdata[i]), "\n", ' '));
  return TRUE;
}

GPtrArray *clfx_matrix_split_rows(const char *text, GError **error) {
  g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(g_free);
  g_autofree char *whole = without_comments_and_titles(text);
  char *body = without_quotes(whole);
  if (!(strpbrk(body, OPENERS CLOSERS) ? add_bracketed(rows, body, error)
                                       : add_lines(rows, body, FALSE, error)))
    return NULL;
  if (rows->len == 0) {
    clfx_refuse(error, _("The matrix has no numbers."));
    return NULL;
  }
  return g_steal_pointer(&rows);
}
