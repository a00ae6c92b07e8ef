/* Locks between processes, which die with their holders. On a file system that has no locks, every
 * one is granted. */
#pragma once

#include "plugin/base/system/handle.h"

typedef enum {
  CLFX_LOCK_FOLDER, /* exclusive, and never through a link */
  CLFX_LOCK_FILE,   /* exclusive */
  CLFX_LOCK_LIST,   /* shared, on a file that is made if need be and can be appended to */
} ClfxLockKind;

typedef enum {
  CLFX_LOCK_WAIT,
  CLFX_LOCK_TRY,
  CLFX_LOCK_BRIEFLY, /* the holder may be frozen, so after 0.2 s this counts as granted */
} ClfxLockPatience;

/* CLFX_NO_HANDLE, with errno set, if the path cannot be opened or locked, or has been removed or
 * replaced meanwhile. */
ClfxHandle clfx_lock(const char *path, ClfxLockKind kind, ClfxLockPatience patience);

/* Takes CLFX_NO_HANDLE too. */
void clfx_unlock(ClfxHandle lock);

/* Lists and the rest are for batches, which only Linux has. */

/* For a list. Each call is one piece, whoever else appends. */
gboolean clfx_lock_append(ClfxHandle lock, const void *bytes, size_t size);

/* Gives up a shared lock. If nobody else has one, this holder then has it exclusively. */
gboolean clfx_lock_is_last(ClfxHandle lock);

/* Whether the process may hold so many handles, after asking the system for more. */
gboolean clfx_lock_make_room(guint handles);
