/* GIMP's progress bar, told no more often than an eye can follow: each update is a PDB call and a
 * redraw. Its Cancel button kills the plug-in's process. */
#pragma once

#include <glib.h>

typedef struct {
  double start, span; /* the part of the bar that the current job fills */
  void (*tick)(void); /* optional: called with each update that is shown */
  gint64 shown_at;
} ClfxProgress;

/* Shows the bar, for one job that fills all of it. */
ClfxProgress clfx_progress_begin(const char *title);

/* A job's `progress` callback, for a ClfxProgress. */
void clfx_progress_update(void *progress, double fraction);
