#include "plugin/gimp/pixels/progress.h"

#include <libgimp/gimp.h>

#define UPDATE_INTERVAL (100 * G_TIME_SPAN_MILLISECOND)

ClfxProgress clfx_progress_begin(const char *title) {
  gimp_progress_init(title);
  return (ClfxProgress){.shown_at = g_get_monotonic_time()};
}

gboolean clfx_progress_is_due(ClfxProgress *progress) {
  const gint64 now = g_get_monotonic_time();
  if (now - progress->shown_at < UPDATE_INTERVAL)
    return FALSE;
  progress->shown_at = now;
  return TRUE;
}

void clfx_progress_update(void *progress, double fraction) {
  if (clfx_progress_is_due(progress))
    gimp_progress_update(fraction);
}
