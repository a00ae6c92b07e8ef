/* A headless GIMP that runs this very program as its plug-in. It has a profile of its own, in the
 * user's cache folder, so it works whether or not the plug-in is installed and changes nothing of
 * the user's GIMP. */
#pragma once

#include <gio/gio.h>

/* Runs the Script-Fu, with one more environment variable, and quits. Standard output and
 * error are one pipe. GIMP leads a process group of its own, and dies with this process. */
GSubprocess *clfx_headless_gimp_start(const char *script, const char *variable, const char *value,
                                      GError **error);

/* Ends GIMP and its plug-ins, whatever they are doing, and waits for GIMP. */
void clfx_headless_gimp_kill(GSubprocess *gimp);
