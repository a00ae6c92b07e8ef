/* What this folder's files share about single values. */
#pragma once

#include "kernels/api/filter.h"

/* The error gives the range, but not the parameter's name. */
gboolean clfx_value_check(const ClfxParam *param, const ClfxValue *value, GError **error);

/* The file that follows an `@`: `~/` is the home folder, and a relative path starts from `folder`,
 * or from the working folder if that is NULL. */
char *clfx_resolve_path(const char *path, const char *folder);

/* clfx_value_parse() for valid UTF-8, with a matrix's `@path` left to the caller. */
gboolean clfx_value_parse_literal(const ClfxParam *param, const char *text, ClfxValue *value,
                                  GError **error);

/* The path in a matrix given as `@path`, or NULL. */
const char *clfx_value_path(const ClfxParam *param, const char *text);
gboolean clfx_value_load(ClfxValue *value, const char *path, const char *folder, GError **error);
