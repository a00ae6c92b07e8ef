/* clfx/ in the user's cache folder. Losing anything there costs only time. */
#pragma once

/* The path of `name` there. Creates nothing. g_free it. */
char *clfx_cache_path(const char *name);

/* Removes the files in `folder` that have not been touched for so long. */
void clfx_cache_prune(const char *folder, int days);
