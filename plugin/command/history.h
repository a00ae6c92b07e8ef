/* What one batch leaves for a later one to find. */
#pragma once

#include "plugin/command/batch.h"

/* A result that a rerun could take for an input is marked, until its batch has finished. The mark
 * is made before the sealed file `staged` becomes the item's target, and holds only for that file.
 * So there is no moment at which a kill leaves a result without its mark. */
gboolean clfx_history_mark(const char *key, const ClfxItem *item, const char *staged,
                           GError **error);

/* The input that an unfinished batch with this key made `path` from: "" if that was the file
 * itself, and NULL if there was no such batch. */
char *clfx_history_marked_source(const char *key, const char *path);

void clfx_history_unmark(const ClfxBatch *batch);

/* Notes which picture `staged` was made from. The note outlasts the batch. Failure is ignored. */
void clfx_history_note_source(const char *staged, const ClfxItem *item);

/* Whether `result` is known to have been made from a picture other than `input`. */
gboolean clfx_history_has_other_source(const char *result, const char *input);
