/* Which files a batch reads. Paths are absolute, in the file system's encoding. */
#pragma once

#include "plugin/batch/settings.h"

#include <gio/gio.h>

typedef struct {
  char *path;
  char *subfolder; /* from the folder that was named down to the file's own; mostly "" */
} ClfxBatchInput;

/* The path that a user's text stands for: a path, ~/path or a file: URI. */
char *clfx_batch_path(const char *text);

/* The ClfxBatchInputs that the command's arguments stand for, each once: the files of a folder,
 * those that match a pattern in any letter case, or the one file. An argument that stands for
 * nothing is listed itself, to fail under its own name. No files at all is a CLFX_ERROR_INPUT. */
GPtrArray *clfx_batch_expand_arguments(const ClfxBatchSettings *settings, char *const *arguments,
                                       GError **error);

/* The same for the settings' own `input`, where "@FILE" has an argument on each line.
 * `cancellable` may be NULL. */
GPtrArray *clfx_batch_find_inputs(const ClfxBatchSettings *settings, GCancellable *cancellable,
                                  GError **error);
