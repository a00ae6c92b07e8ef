/* Where the user's presets and settings live: clfx/ in GIMP's own folder, which is
 * $GIMP2_DIRECTORY, or else GIMP/2.10 in the XDG configuration folder. */
#pragma once

#include <glib.h>

/* The path of `name` there. Creates nothing. */
char *clfx_user_path(const char *name);

/* Creates the folders that a file at `path` needs. */
gboolean clfx_user_folder_make(const char *path, GError **error);

/* Writes a file at or below such a path atomically, creating its folders. */
gboolean clfx_user_file_save(const char *path, const char *text, GError **error);

/* The key file `name` there; empty if it is missing or damaged. */
GKeyFile *clfx_user_keys_load(const char *name);
gboolean clfx_user_keys_save(const char *name, GKeyFile *keys, GError **error);
