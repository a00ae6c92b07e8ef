/* Starting the helper: this same program, run again with a role and a listening socket. */
#pragma once

#include <glib.h>

/* The listening socket's descriptor in the helper. */
#define CLFX_LISTENER_FD 3

/* One helper: where it listens, and what it serves. */
typedef struct {
  char *socket_path, *record_path;
  int index;     /* the device, or CLFX_ANY_DEVICE for the best */
  double idle;   /* seconds */
  guint64 inode; /* of the socket's file; known only to the helper */
} ClfxHelperPlace;

ClfxHelperPlace clfx_helper_place(int index, double idle);
void clfx_helper_place_clear(ClfxHelperPlace *place);

/* A socket connected to the helper, which is started if need be, or -1. */
int clfx_launch_helper(const ClfxHelperPlace *place, GError **error);

/* Whether this process was started by that. If so, it takes up its client's language. */
gboolean clfx_launch_recognize(int argc, char **argv, ClfxHelperPlace *place);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClfxHelperPlace, clfx_helper_place_clear)
