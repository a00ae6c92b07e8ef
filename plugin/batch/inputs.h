/* Which files a batch reads. Needs no GIMP.
 * Paths are absolute, in the file system's encoding. Arrays free their paths. */
#pragma once

#include <glib.h>

/* The path that a user's text stands for: a path, ~/path or a file: URI. */
char *clfx_batch_path(const char *text);

/* Appends the files of a folder, those that match a pattern in any letter case, or the one file.
 * Where there is nothing of the kind it appends the path itself, to fail under its own name. */
void clfx_batch_add_inputs(GPtrArray *inputs, const char *text);

/* The files that a batch's input argument stands for, each once; "@FILE" has such a text on each
 * line. Fails (CLFX_ERROR_INPUT) if there are none. */
GPtrArray *clfx_batch_find_inputs(const char *argument, GError **error);

/* Drops every path that came before. */
void clfx_batch_drop_repeats(GPtrArray *paths);
