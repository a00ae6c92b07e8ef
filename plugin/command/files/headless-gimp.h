/* A worker's own GIMP, 2.10 or 3, which starts when it is first needed and ends with the worker. It
 * has a profile of its own, and needs none of clfx's plug-ins. */
#pragma once

#include <glib.h>

/* `plug_in_path` is a list of folders as in gimprc, or NULL for GIMP's own. */
void clfx_headless_gimp_configure(const char *plug_in_path, gboolean verbose);

/* The path of `name` in GIMP's working folder, which is private. Starts GIMP. */
char *clfx_headless_gimp_file(const char *name, GError **error);

typedef struct {
  GPtrArray *said;   /* the lines from clfx-say */
  GString *warnings; /* what loaders and savers have told the user */
} ClfxGimpReply;

/* Evaluates a call of a function in converter.scm. A Script-Fu error is put into `failure`, which
 * has one %s. */
gboolean clfx_headless_gimp_ask(const char *call, const char *failure, ClfxGimpReply *reply,
                                GError **error);

void clfx_gimp_reply_clear(ClfxGimpReply *reply);

/* Removes the working folders of GIMPs that have ended. */
void clfx_headless_gimp_sweep(void);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClfxGimpReply, clfx_gimp_reply_clear)
