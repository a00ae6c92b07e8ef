/* A parameter's value: to and from text, checked, compared and copied. Independent of the locale.
 * Errors are CLFX_ERROR_INPUT, and do not name the parameter. */
#pragma once

#include "kernels/api/filter.h"

/* How a host carries a type, so that a new type needs no code there. */
typedef enum {
  CLFX_FORM_REAL,    /* value.number */
  CLFX_FORM_INTEGER, /* value.number */
  CLFX_FORM_BOOLEAN, /* value.choice */
  CLFX_FORM_CHOICE,  /* value.choice */
  CLFX_FORM_COLOR,   /* value.color */
  CLFX_FORM_TEXT,    /* through clfx_value_parse() and clfx_value_to_text() */
  CLFX_FORM_DRAWABLE /* value.text */
} ClfxForm;

ClfxForm clfx_param_form(const ClfxParam *param);

/* "number", "choice" and so on. */
const char *clfx_param_type_name(const ClfxParam *param);

/* What it accepts, in a few translated words: "0..1500", "linear | perceptual". */
char *clfx_param_describe(const ClfxParam *param);

/* What a text may make the parser read. */
typedef enum {
  CLFX_REACH_FILES,   /* any file or preset */
  CLFX_REACH_LOOKS,   /* only looks, by their bare names: the text may be a stranger's */
  CLFX_REACH_NOTHING, /* a FILE gets its name alone, and the caller supplies the table */
} ClfxReach;

typedef struct {
  ClfxReach reach;
  const char *folder; /* where relative paths start; NULL: the working folder */
} ClfxOrigin;

/* Replaces `value` with what `text` (valid UTF-8, without quotes) says, and checks it. On an error
 * `value` stays as it was. */
gboolean clfx_value_read(const ClfxParam *param, const char *text, ClfxOrigin origin,
                         ClfxValue *value, GError **error);

/* The same for text in any encoding, with CLFX_REACH_FILES and with CLFX_REACH_NOTHING. */
gboolean clfx_value_parse(const ClfxParam *param, const char *text, ClfxValue *value,
                          GError **error);
gboolean clfx_value_parse_without_tables(const ClfxParam *param, const char *text, ClfxValue *value,
                                         GError **error);

char *clfx_value_to_text(const ClfxParam *param, const ClfxValue *value);
gboolean clfx_value_check(const ClfxParam *param, const ClfxValue *value, GError **error);

/* Frees what a value holds, and zeroes it. */
void clfx_value_clear(ClfxValue *value);

/* Replaces `value` with a copy of `from`. */
void clfx_value_assign(ClfxValue *value, const ClfxValue *from);
gboolean clfx_value_equal(const ClfxValue *a, const ClfxValue *b);

/* Adds all that can change a result. A guide's name cannot: its pixels do. */
guint64 clfx_value_hash(guint64 hash, const ClfxValue *value);

/* Whether a guide is a drawable's ID (all digits) and not a layer's name. */
gboolean clfx_guide_is_id(const char *guide);

/* Fails unless the origin reaches files. */
gboolean clfx_origin_check(ClfxOrigin origin, GError **error);

/* The absolute form of a path that a text names. `~/` is the home folder. */
char *clfx_origin_resolve(ClfxOrigin origin, const char *path);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClfxValue, clfx_value_clear)
