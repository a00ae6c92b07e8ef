/* Convolution matrices, and their text. Errors are CLFX_ERROR_INPUT. */
#pragma once

#include "kernels/api/filter.h"

/* All zeros; fill it before sharing it. The sides are up to CLFX_MAX_MATRIX_SIDE. */
ClfxMatrix *clfx_matrix_new(int width, int height);
ClfxMatrix *clfx_matrix_ref(ClfxMatrix *matrix);
void clfx_matrix_unref(ClfxMatrix *matrix);
gboolean clfx_matrix_equal(const ClfxMatrix *a, const ClfxMatrix *b);

/* A copy with other sides, cut or padded with zeros round its centre. */
ClfxMatrix *clfx_matrix_resize(const ClfxMatrix *matrix, int width, int height);

typedef struct {
  const char *name;
  const char *label; /* untranslated */
  double cells[9];   /* 3x3 */
} ClfxNamedMatrix;

/* "identity" first; ends with a NULL name. */
const ClfxNamedMatrix *clfx_named_matrices(void);

/* The named matrix that has these cells, or NULL. */
const ClfxNamedMatrix *clfx_matrix_find_name(const ClfxMatrix *matrix);

/* A name, or numbers as people type them and as spreadsheets copy and save them. Reads no file. */
ClfxMatrix *clfx_matrix_parse(const char *text, GError **error);
ClfxMatrix *clfx_matrix_load(const char *path, GError **error);

/* Rows of numbers in those forms, of any shape. `text` is valid UTF-8. */
ClfxMatrix *clfx_table_parse(const char *text, GError **error);

/* The first half of parsing. The rows of `text` (plain: see spelling.h), as strings, without
 * comments, titles, brackets and blank rows. There is at least one. */
GPtrArray *clfx_matrix_split_rows(const char *text, GError **error);

typedef enum {
  CLFX_MATRIX_LINE, /* "1 2 1; 2 4 2; 1 2 1" */
  CLFX_MATRIX_TABS, /* a line per row, for the clipboard and text files */
  CLFX_MATRIX_CSV,
} ClfxMatrixStyle;

/* Always numbers, which parse back exactly. */
char *clfx_matrix_to_text(const ClfxMatrix *matrix, ClfxMatrixStyle style);

/* Atomically: as CSV if the name ends in .csv, else with tabs. */
gboolean clfx_matrix_save(const ClfxMatrix *matrix, const char *path, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClfxMatrix, clfx_matrix_unref)
