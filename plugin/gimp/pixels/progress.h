/* GIMP's progress bar, told no more often than an eye can follow: each update is a PDB call and a
 * redraw. Its Cancel button kills the plug-in's process. */
#pragma once

#include <glib.h>

typedef struct {
  gint64 shown_at;
} ClfxProgress;

/* Shows the bar. */
ClfxProgress clfx_progress_begin(const char *title);

/* Whether it is time for an update, which the caller then shows. */
gboolean clfx_progress_is_due(ClfxProgress *progress);

/* A job's `progress` callback, for a ClfxProgress. */
void clfx_progress_update(void *progress, double fraction);
