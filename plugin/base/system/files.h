/* What GLib does not know of files. Functions without an error set errno. */
#pragma once

#include <glib.h>
#include <stdio.h>

gboolean clfx_may_write(const char *path);

void clfx_file_touch(const char *path);

/* No child inherits it. */
FILE *clfx_file_open_to_read(const char *path);

/* All zeros where there is no such file. */
typedef struct {
  gint64 inode, size;
  gint64 changed[2], modified[2]; /* seconds and nanoseconds: of its status, and of its content */
} ClfxFileStatus;

ClfxFileStatus clfx_file_status(const char *path);

/* The rest is for batches, which only Linux has. */

gboolean clfx_may_read(const char *path);

/* With every link followed, or NULL. g_free it. */
char *clfx_real_path(const char *path);

/* The shell's patterns, in any letter case. With `hides`, a leading dot has to be spelled out. */
gboolean clfx_name_matches(const char *pattern, const char *name, gboolean hides);
GStrv clfx_expand_pattern(const char *pattern);

/* Neither replaces a file. */
gboolean clfx_make_link(const char *existing, const char *path);
gboolean clfx_make_symbolic_link(const char *target, const char *path);

gboolean clfx_write_at(int descriptor, const void *bytes, size_t size, guint64 at);

/* Whether the file could be one byte longer. It stays as it is. */
gboolean clfx_file_can_grow(const char *path);

/* Gives the file the owner, the permissions and the extended attributes of `replaced`, if there is
 * such a file, and waits until it is on the disk. */
gboolean clfx_file_take_place_of(const char *path, const char *replaced, GError **error);

/* Sets the error for an errno value, and returns FALSE. */
gboolean clfx_fail_to_write(GError **error, int code);
