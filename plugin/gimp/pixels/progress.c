#include "plugin/gimp/pixels/progress.h"

#include <libgimp/gimp.h>

#define UPDATE_INTERVAL (100 * G_TIME_SPAN_MILLISECOND)

ClfxProgress clfx_progress_begin(const char *title) {
  gimp_progress_init(title);
  return (ClfxProgress){.span = 1, .shown_at = g_get_monotonic_time()};
}

void clfx_progress_update(void *progress, double fraction) {
  ClfxProgress *bar = progress;
  const gint64 now = g_get_monotonic_time();
  if (now - bar->shown_at < UPDATE_INTERVAL)
    return;
  bar->shown_at = now;
  gimp_progress_update(bar->start + bar->span * fraction);
  if (bar->tick)
    bar->tick();
}
