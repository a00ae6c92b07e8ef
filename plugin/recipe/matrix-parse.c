/* The second half of reading a matrix: what separates the cells of its rows, and their numbers. */
#include "plugin/recipe/input-error.h"
#include "plugin/recipe/matrix.h"
#include "plugin/recipe/number.h"
#include "plugin/recipe/spelling.h"
#include "plugin/recipe/text.h"

#include <string.h>

/* What stands between the cells of all rows. Whatever is inside quotes separates nothing. */
typedef struct {
  gboolean semicolon, tab, space;
  gboolean comma_in_digits; /* 0,5 */
  gboolean comma_and_space; /* 0, 5 */
  gboolean other_comma;     /* 0,-5 */
} Gaps;

/* Programs and spreadsheets leave separators at the ends of rows. */
static void trim_end(char *row) {
  size_t length = strlen(row);
  while (length > 0) {
    if (strchr(" \t,;", row[length - 1]))
      length--;
    else if (length > 2 && strncmp(row + length - 2, "\"\"", 2) == 0)
      length -= 2;
    else
      break;
  }
  row[length] = '\0';
}

static void survey_row(const char *row, Gaps *gaps) {
  gboolean quoted = FALSE;
  row += strspn(row, " \t");
  for (const char *at = row; *at; at++) {
    quoted ^= *at == '"';
    if (quoted)
      continue;
    gaps->semicolon |= *at == ';';
    gaps->tab |= *at == '\t';
    gaps->space |= *at == ' ';
    if (*at != ',')
      continue;
    if (at > row && g_ascii_isdigit(at[-1]) && g_ascii_isdigit(at[1]))
      gaps->comma_in_digits = TRUE;
    else if (g_ascii_isspace(at[1]))
      gaps->comma_and_space = TRUE;
    else
      gaps->other_comma = TRUE;
  }
}

static char choose_separator(Gaps gaps) {
  if (gaps.semicolon)
    return ';';
  if (gaps.comma_and_space || gaps.other_comma)
    return ',';
  if (gaps.tab || gaps.space)
    return gaps.tab ? '\t' : ' ';
  /* With no separator at all, split at tabs, so that a spreadsheet's empty cell is seen. */
  return gaps.comma_in_digits ? ',' : '\t';
}

/* Whether "0,5, 1, 0,5" may have been meant: no word has more commas than a number and its end. */
static gboolean may_mix_commas(const GPtrArray *rows) {
  for (guint y = 0; y < rows->len; y++) {
    int inner_commas = 0;
    for (const char *at = rows->pdata[y]; *at; at++) {
      inner_commas = g_ascii_isspace(*at) ? 0 : inner_commas;
      if (*at == ',' && !g_ascii_isspace(at[1]) && ++inner_commas > 1)
        return FALSE;
    }
  }
  return TRUE;
}

/* The cells point into `row`. */
static GPtrArray *split_cells(char *row, char separator) {
  GPtrArray *cells = g_ptr_array_new();
  if (separator == ' ')
    row += strspn(row, " \t");
  for (char *at = row; at; at = row) {
    for (gboolean quoted = FALSE; *at && (quoted || *at != separator); at++) {
      quoted ^= *at == '"';
      *at = *at == '"' ? ' ' : *at;
    }
    char *cell = row;
    row = *at ? at + 1 : NULL;
    *at = '\0';
    g_strstrip(cell);
    if (*cell || separator != ' ')
      g_ptr_array_add(cells, cell);
  }
  return cells;
}

/* A table need not start in a spreadsheet's first column. */
static void drop_empty_first_columns(GPtrArray *table) {
  guint empty = G_MAXUINT;
  for (guint y = 0; y < table->len; y++) {
    const GPtrArray *cells = table->pdata[y];
    guint x = 0;
    while (x < cells->len && *(const char *)cells->pdata[x] == '\0')
      x++;
    empty = MIN(empty, x);
  }
  for (guint y = 0; empty > 0 && y < table->len; y++)
    g_ptr_array_remove_range(table->pdata[y], 0, empty);
}

/* An array of cells for each row. */
static GPtrArray *split_table(const GPtrArray *rows, GError **error) {
  Gaps gaps = {0};
  for (guint y = 0; y < rows->len; y++) {
    trim_end(rows->pdata[y]);
    survey_row(rows->pdata[y], &gaps);
  }
  if (!gaps.semicolon && gaps.comma_in_digits && gaps.comma_and_space && !gaps.other_comma &&
      may_mix_commas(rows)) {
    clfx_refuse(error, _("Commas in the matrix could mark decimals or separate numbers. Write "
                         "points for decimals, or separate the numbers with spaces alone."));
    return NULL;
  }
  GPtrArray *table = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  for (guint y = 0; y < rows->len; y++)
    g_ptr_array_add(table, split_cells(rows->pdata[y], choose_separator(gaps)));
  drop_empty_first_columns(table);
  return table;
}

static gboolean check_side(guint side, GError **error) {
  return side <= CLFX_MAX_MATRIX_SIDE ||
         clfx_refuse(error, _("The matrix is larger than the limit of %d×%d."),
                     CLFX_MAX_MATRIX_SIDE, CLFX_MAX_MATRIX_SIDE);
}

static gboolean check_shape(const GPtrArray *table, GError **error) {
  const guint width = ((const GPtrArray *)table->pdata[0])->len;
  for (guint y = 1; y < table->len; y++) {
    const guint length = ((const GPtrArray *)table->pdata[y])->len;
    if (length != width)
      return clfx_refuse(error,
                         _("The rows of the matrix differ in length: %u in row 1, %u in row %u."),
                         width, length, y + 1);
  }
  return width > 0 ? check_side(width, error) : clfx_refuse(error, _("The matrix has no numbers."));
}

static gboolean check_center(const ClfxMatrix *matrix, GError **error) {
  return (matrix->width % 2 == 1 && matrix->height % 2 == 1) ||
         clfx_refuse(error,
                     _("The matrix is %u wide and %u high, but both must be odd, so that it has "
                       "a centre."),
                     (guint)matrix->width, (guint)matrix->height);
}

/* 0,25 in one cell settles what 1,125 means in another, and makes 1.125 doubtful. */
static gboolean uses_decimal_commas(const GPtrArray *table) {
  for (guint y = 0; y < table->len; y++) {
    const GPtrArray *cells = table->pdata[y];
    for (guint x = 0; x < cells->len; x++)
      if (strchr(cells->pdata[x], ',') && !clfx_number_is_ambiguous(cells->pdata[x]))
        return TRUE;
  }
  return FALSE;
}

static gboolean read_cell(const char *cell, gboolean decimal_commas, double *number,
                          GError **error) {
  if (*cell == '\0')
    return clfx_refuse(error, _("The cell is empty. Write 0 in it."));
  if (decimal_commas && strchr(cell, '.'))
    return clfx_refuse_text(error, _("“%s” has a point, but the matrix also has decimal commas."),
                            cell);
  g_autofree char *pointed = g_strdelimit(g_strdup(cell), ",", '.');
  /* In a fraction, spaces could hide "1 1/2" or two cells. */
  if (strpbrk(cell, " \t"))
    return clfx_refuse_text(
        error, _("“%s” is not one number. Separate all numbers in the same way."), cell);
  return (decimal_commas && clfx_number_parse(pointed, number, NULL)) ||
         clfx_number_parse(cell, number, error);
}

ClfxMatrix *clfx_table_parse(const char *text, GError **error) {
  g_autofree char *plain = clfx_plain_text(text);
  g_autoptr(GPtrArray) rows = clfx_matrix_split_rows(plain, error);
  if (!rows || !check_side(rows->len, error))
    return NULL;
  g_autoptr(GPtrArray) table = split_table(rows, error);
  if (!table)
    return NULL;
  const gboolean decimal_commas = uses_decimal_commas(table);
  g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(double));
  for (guint y = 0; y < table->len; y++) {
    const GPtrArray *cells = table->pdata[y];
    for (guint x = 0; x < MIN(cells->len, CLFX_MAX_MATRIX_SIDE); x++) {
      double number = 0;
      if (!read_cell(cells->pdata[x], decimal_commas, &number, error)) {
        g_prefix_error(error, _("Row %u, column %u: "), y + 1, x + 1);
        return NULL;
      }
      g_array_append_val(numbers, number);
    }
  }
  if (!check_shape(table, error))
    return NULL;
  ClfxMatrix *matrix = clfx_matrix_new((int)(numbers->len / table->len), (int)table->len);
  memcpy(matrix->cells, numbers->data, numbers->len * sizeof(double));
  return matrix;
}

static ClfxMatrix *read_name(const char *name, GError **error) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (const ClfxNamedMatrix *named = clfx_named_matrices(); named->name; named++) {
    if (g_str_equal(name, named->name)) {
      ClfxMatrix *matrix = clfx_matrix_new(3, 3);
      memcpy(matrix->cells, named->cells, sizeof named->cells);
      return matrix;
    }
    g_ptr_array_add(names, (gpointer)named->name);
  }
  clfx_refuse_text(error, _("There is no matrix named “%s”."), name);
  clfx_suggest(error, name, names);
  return NULL;
}

ClfxMatrix *clfx_matrix_parse(const char *text, GError **error) {
  g_autofree char *decoded = clfx_text_decode(text, strlen(text), error);
  if (!decoded)
    return NULL;
  g_autofree char *name = clfx_plain_name(decoded);
  if (g_ascii_isalpha(*name) && !strpbrk(name, "\n0123456789"))
    return read_name(name, error);
  g_autoptr(ClfxMatrix) matrix = clfx_table_parse(decoded, error);
  return matrix && check_center(matrix, error) ? g_steal_pointer(&matrix) : NULL;
}

ClfxMatrix *clfx_matrix_load(const char *path, GError **error) {
  g_autofree char *text = clfx_text_load(path, error);
  if (!text)
    return NULL;
  ClfxMatrix *matrix = clfx_matrix_parse(text, error);
  if (!matrix)
    clfx_prefix_path(error, path);
  return matrix;
}
