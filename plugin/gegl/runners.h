/* The runners that all operations share, so that a stack of live filters holds one set of buffers
 * and one connection to the helper. Thread-safe. */
#pragma once

#include "plugin/engine/engine.h"

/* Runs a job, and shows its notice unless that has been shown before. */
gboolean clfx_run_shared(const ClfxJob *job, ClfxStatistics *statistics, GError **error);

/* Shows a message in GIMP. Other programs print it. */
void clfx_tell_user(const char *message);
void clfx_tell_user_once(const char *message);

/* The same for clfx_find_outlines(). The network runs in the helper. */
gboolean clfx_find_shared(const ClfxJob *job, ClfxRecipe *recipe, GError **error);
