/* Where clfx's own files are. g_free the paths; none of these functions creates anything. */
#pragma once

#include "plugin/base/system/machine.h"

#include <glib.h>

/* The files of the program folder, which is the build folder or an installed copy of its programs.
 * GIMP and the shell reach them through links. */
#define CLFX_COMMAND_FILE "clfx"
#define CLFX_HELPER_FILE "clfx-helper" CLFX_PROGRAM_ENDING
#define CLFX_BLAS_FILE "clfx-blas.so"
#define CLFX_GIMP_3_PLUG_IN_FILE "clfx-plug-in-3"

/* The path of `name` in the program folder. */
char *clfx_program_path(const char *name);

/* Points gettext at the program folder's catalogues. It leaves the locale as it is. */
void clfx_bind_translations(void);

/* The path of `name` in clfx/ in the user's cache folder. Losing a file there costs only time. */
char *clfx_cache_folder_path(const char *name);

/* Removes the files in `folder` that have not been touched for so many days. */
void clfx_cache_folder_prune(const char *folder, int days);
