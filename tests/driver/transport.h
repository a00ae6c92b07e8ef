/* Images in memory behind transfer callbacks that check how they are called. */
#pragma once

#include "plugin/engine/job.h"

#include <gio/gio.h>

/* What the callbacks of one job share. */
typedef struct {
  GThread *thread;
  gboolean any_thread;
  GCancellable *cancellable;
  int transfers;          /* atomic */
  int fail_at, cancel_at; /* the number of a transfer, from 1; or 0 */
  int off_grid_writes;    /* atomic */
} Traffic;

typedef struct {
  Traffic *traffic;
  ClfxRect extent;
  size_t pixel_bytes;
  guint8 *pixels;
  guint8 *written; /* for a sink: a flag per pixel */
} Canvas;

void canvas_free(Canvas *canvas);

/* Both are a ClfxTransfer over a Canvas. A breach of the contract ends the process. */
gboolean canvas_read(void *data, ClfxRect rect, guint8 *pixels, size_t stride, GError **error);
gboolean canvas_write(void *data, ClfxRect rect, guint8 *pixels, size_t stride, GError **error);
