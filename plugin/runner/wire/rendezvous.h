/* Where clients find helpers: Unix sockets in a folder that only this user can enter. The folder
 * is there only while it holds a socket. */
#pragma once

#include <glib.h>

/* The socket of the helper for one fingerprint and one device (or CLFX_ANY_DEVICE). */
char *clfx_rendezvous_path(const char *fingerprint, int index);

/* A connected socket, or -1 if no helper of this user listens there. */
int clfx_rendezvous_connect(const char *path);

/* Starts a helper that takes over `listener`, whose file has this inode. */
typedef gboolean (*ClfxHelperStart)(void *data, int listener, guint64 inode, GError **error);

/* Connects, after calling `start` if nobody listens. Does not wait for that helper. */
int clfx_rendezvous_connect_or_start(const char *path, ClfxHelperStart start, void *data,
                                     GError **error);

/* The next client, or -1 if there is none or it is another user's. */
int clfx_rendezvous_accept(int listener);

/* Whether the socket with this inode can still be found. */
gboolean clfx_rendezvous_is_listed(const char *path, guint64 inode);

#define CLFX_ANY_INODE 0

/* Removes that socket, and leaves one that has replaced it. Its helper exits once it is idle. */
void clfx_rendezvous_withdraw(const char *path, guint64 inode);

/* The same for every helper of this fingerprint. */
void clfx_rendezvous_withdraw_all(const char *fingerprint);
