/* A file is a binary's checksum, then the binary: some drivers crash on a damaged one. */
#include "plugin/opencl/binary-cache.h"

#include <glib/gstdio.h>
#include <string.h>
#include <utime.h>

enum { CHECKSUM_LENGTH = 40, UNUSED_DAYS = 90 };

static char *cache_folder(void) {
  return g_build_filename(g_get_user_cache_dir(), "clfx", "kernels", NULL);
}

static char *cache_path(const char *key) {
  g_autofree char *folder = cache_folder();
  g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA1, key, -1);
  return g_build_filename(folder, name, NULL);
}

GBytes *clfx_binary_cache_load(const char *key) {
  g_autofree char *path = cache_path(key), *contents = NULL;
  gsize length = 0;
  if (!g_file_get_contents(path, &contents, &length, NULL) || length <= CHECKSUM_LENGTH)
    return NULL;
  g_autoptr(GBytes) binary = g_bytes_new(contents + CHECKSUM_LENGTH, length - CHECKSUM_LENGTH);
  g_autofree char *checksum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, binary);
  if (memcmp(checksum, contents, CHECKSUM_LENGTH) != 0)
    return NULL;
  g_utime(path, NULL);
  return g_steal_pointer(&binary);
}

/* Each new driver or release leaves its predecessor's binaries behind. */
static void remove_unused(const char *folder) {
  g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
  const gint64 oldest = (g_get_real_time() - UNUSED_DAYS * G_TIME_SPAN_DAY) / G_USEC_PER_SEC;
  for (const char *name; listing && (name = g_dir_read_name(listing));) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    GStatBuf status;
    if (g_stat(path, &status) == 0 && status.st_mtime < oldest)
      g_unlink(path);
  }
}

void clfx_binary_cache_save(const char *key, GBytes *binary) {
  g_autofree char *folder = cache_folder(), *path = cache_path(key);
  g_autofree char *checksum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, binary);
  g_autoptr(GString) contents = g_string_new(checksum);
  g_string_append_len(contents, g_bytes_get_data(binary, NULL), (gssize)g_bytes_get_size(binary));
  g_mkdir_with_parents(folder, 0700);
  remove_unused(folder);
  g_file_set_contents_full(path, contents->str, (gssize)contents->len,
                           G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
}
