/* Puts the model in its place, whole or not at all. This is clfx's only use of the network. */
#pragma once

#include <gio/gio.h>

/* Its size, source and licence, in a few translated sentences. g_free it. */
char *clfx_model_describe(void);

typedef struct {
  void (*progress)(void *data, double fraction);
  void *data;
  GCancellable *cancellable; /* may be NULL */
} ClfxDownload;

/* From `folder`, or for NULL from the hub: $HF_ENDPOINT, or else huggingface.co. */
gboolean clfx_model_get(const char *folder, ClfxDownload download, GError **error);
