/* Runs every filter on every OpenCL device, against the CPU. */
#pragma once

#include <gio/gio.h>

/* Gives `print` the lines of a report for a bug tracker, in English, as they come. Returns whether
 * every device that was found gave every result right. It blocks for as long as kernels take to
 * build. `cancellable` may be NULL. */
gboolean clfx_check_devices(void (*print)(void *data, const char *line), void *data,
                            GCancellable *cancellable);
