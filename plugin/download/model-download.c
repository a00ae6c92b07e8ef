#include "plugin/download/model-download.h"

#include "kernels/model/model.h"
#include "plugin/download/http.h"
#include "plugin/recipe/input-error.h"
#include "plugin/recipe/user-folder.h"

#include <string.h>

#define COPIED_AT_ONCE ((size_t)1 << 20)

static const char *hub(void) {
  const char *mirror = g_getenv("HF_ENDPOINT");
  return mirror && *mirror ? mirror : "https://huggingface.co";
}

char *clfx_model_describe(void) {
  g_autofree char *size = g_format_size(CLFX_MODEL_BYTES);
  g_autofree char *source = g_build_path("/", hub(), CLFX_MODEL_REPOSITORY, NULL);
  /* Translators: a size, and a web address. */
  return g_strdup_printf(
      _("The model is Meta's SAM 2.1 tiny, under the Apache License 2.0. It is a "
        "download of %s from %s. Your pictures stay on this computer."),
      size, source);
}

/* The bytes wait in memory, so that a process which is killed leaves nothing behind. */
typedef struct {
  ClfxDownload download;
  char *bytes;
  size_t length;
  GChecksum *checksum;
} Arrival;

static gboolean refuse_content(GError **error) {
  return clfx_refuse(error, _("The file is not the published model: it is incomplete or has been "
                              "altered. Nothing was kept."));
}

static gboolean take(void *data, const void *bytes, size_t length, GError **error) {
  Arrival *arrival = data;
  if (length > CLFX_MODEL_BYTES - arrival->length)
    return refuse_content(error);
  memcpy(arrival->bytes + arrival->length, bytes, length);
  arrival->length += length;
  g_checksum_update(arrival->checksum, bytes, (gssize)length);
  arrival->download.progress(arrival->download.data, (double)arrival->length / CLFX_MODEL_BYTES);
  return TRUE;
}

static gboolean take_from_folder(const char *folder, Arrival *arrival, GError **error) {
  g_autoptr(GFile) own = g_file_new_build_filename(folder, CLFX_MODEL_FILE, NULL);
  g_autoptr(GFile) published = g_file_new_build_filename(folder, CLFX_MODEL_PUBLISHED_FILE, NULL);
  if (!g_file_query_exists(own, NULL) && !g_file_query_exists(published, NULL)) {
    g_autofree char *name = g_filename_display_name(folder);
    return clfx_refuse(error, _("“%s” is no folder that holds %s."), name,
                       CLFX_MODEL_PUBLISHED_FILE);
  }
  GCancellable *cancellable = arrival->download.cancellable;
  g_autoptr(GFileInputStream) stream =
      g_file_read(g_file_query_exists(own, NULL) ? own : published, cancellable, error);
  g_autofree char *part = g_malloc(COPIED_AT_ONCE);
  for (gssize length = -1; stream && length != 0;) {
    length = g_input_stream_read(G_INPUT_STREAM(stream), part, COPIED_AT_ONCE, cancellable, error);
    if (length < 0 || !take(arrival, part, (size_t)length, error))
      return FALSE;
  }
  return stream != NULL;
}

gboolean clfx_model_get(const char *folder, ClfxDownload download, GError **error) {
  g_autofree char *path = clfx_model_path(), *bytes = g_malloc(CLFX_MODEL_BYTES);
  g_autofree char *address = g_build_path("/", hub(), CLFX_MODEL_REPOSITORY, "resolve",
                                          CLFX_MODEL_REVISION, CLFX_MODEL_PUBLISHED_FILE, NULL);
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  Arrival arrival = {download, bytes, 0, checksum};
  if (!clfx_user_folder_make(path, error) ||
      !(folder ? take_from_folder(folder, &arrival, error)
               : clfx_http_get(address, take, &arrival, download.cancellable, error)))
    return FALSE;
  if (!g_str_equal(g_checksum_get_string(checksum), CLFX_MODEL_SHA256))
    return refuse_content(error);
  return g_file_set_contents_full(path, bytes, CLFX_MODEL_BYTES,
                                  G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                  0666, error);
}
