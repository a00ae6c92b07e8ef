/* Makes a file appear whole or not at all, when another process writes it. It is written in a
 * hidden folder beside its place, which stays locked for as long as its owner lives. */
#pragma once

#include <glib.h>

typedef struct ClfxStaging ClfxStaging;

ClfxStaging *clfx_staging_new(const char *destination, GError **error);

/* Where to write. It has the destination's name. */
const char *clfx_staging_path(const ClfxStaging *staging);

gboolean clfx_staging_commit(ClfxStaging *staging, gboolean overwrite, GError **error);

/* Removes the hidden folder, with whatever is still in it. */
void clfx_staging_free(ClfxStaging *staging);

/* Removes from `folder` the hidden folders of processes that were killed. */
void clfx_staging_sweep(const char *folder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClfxStaging, clfx_staging_free)
