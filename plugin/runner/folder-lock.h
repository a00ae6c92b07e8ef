/* A lock between processes that needs no file of its own, and dies with its holder. */
#pragma once

#include <glib.h>

/* Returns the open folder, or -1 with errno set. Waits only briefly, since the holder may be
 * frozen, and then goes on without the lock. */
int clfx_folder_lock(const char *path);
void clfx_folder_unlock(int folder);
