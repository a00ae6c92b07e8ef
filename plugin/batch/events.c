#include "plugin/batch/events.h"

#include <stdio.h>
#include <string.h>

#define MARK "clfx-event "

guint clfx_batch_first_file(void) {
  const char *index = g_getenv(CLFX_BATCH_FROM_VARIABLE);
  return index ? (guint)g_ascii_strtoull(index, NULL, 10) : 0;
}

gboolean clfx_batch_event_send(ClfxBatchEvent event, const char *text) {
  if (!g_getenv(CLFX_BATCH_FROM_VARIABLE))
    return FALSE;
  g_autofree char *escaped = g_strescape(text, NULL);
  /* Others write here too, and may not have ended their line. */
  printf("\n" MARK "%c%s\n", 'a' + (int)event, escaped);
  fflush(stdout);
  return TRUE;
}

char *clfx_batch_event_parse(const char *line, ClfxBatchEvent *event) {
  if (!g_str_has_prefix(line, MARK))
    return NULL;
  const char *rest = line + strlen(MARK);
  if (*rest < 'a' || *rest > 'a' + CLFX_EVENT_FAILED)
    return NULL;
  *event = (ClfxBatchEvent)(*rest - 'a');
  return g_strcompress(rest + 1);
}
