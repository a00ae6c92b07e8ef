/* How a batch inside GIMP tells the clfx command what it is doing: a line per event, on the
 * standard output that it inherits from GIMP. Private to one build of this program. */
#pragma once

#include <glib.h>

/* The command sets this to the index of the first file to do. Without it no event is sent. */
#define CLFX_BATCH_FROM_VARIABLE "CLFX_COMMAND_FROM"

typedef enum {
  CLFX_EVENT_BEGIN,   /* the next file */
  CLFX_EVENT_ALIVE,   /* a long filter is getting on */
  CLFX_EVENT_NOTICE,  /* text: for the user */
  CLFX_EVENT_DONE,    /* text: the device and the time */
  CLFX_EVENT_SKIPPED, /* its result exists */
  CLFX_EVENT_FAILED,  /* text: the cause */
} ClfxBatchEvent;

/* That index, or 0. */
guint clfx_batch_first_file(void);

/* Returns whether the command is there to hear it. */
gboolean clfx_batch_event_send(ClfxBatchEvent event, const char *text);

/* The text of the event on this line (g_free it), or NULL if the line is something else. */
char *clfx_batch_event_parse(const char *line, ClfxBatchEvent *event);
