#include "plugin/command/history.h"

#include "plugin/base/folders.h"

#include <fcntl.h>
#include <gio/gio.h>
#include <glib/gstdio.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

#define MARKS_FOLDER ".clfx-unfinished"
#define MARK_ATTEMPTS 10
#define SOURCE_ATTRIBUTE "xattr::clfx.source"
#define NOTES_FOLDER "sources"
#define NOTE_DAYS 180
#define SAMPLES 32
#define SAMPLE_BYTES 2048

/* Tells one content of a file from the next, and survives a rename. Inode numbers would not do: a
 * memory card gets new ones each time that it is mounted. */
static char *stamp_of(const char *path) {
  struct stat status = {0};
  stat(path, &status);
  return g_strdup_printf("%jd %jd.%09ld\n", (intmax_t)status.st_size,
                         (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

static gboolean write_record(const char *path, const char *about, const char *text,
                             GFileSetContentsFlags flags, GError **error) {
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *stamp = stamp_of(about);
  g_autofree char *record = g_strconcat(stamp, text, NULL);
  g_mkdir_with_parents(folder, 0777);
  return g_file_set_contents_full(path, record, -1, flags, 0666, error);
}

/* The record's text, if it is still about this file. */
static char *read_record(const char *path, const char *about) {
  g_autofree char *record = NULL;
  if (!g_file_get_contents(path, &record, NULL, NULL))
    return NULL;
  g_autofree char *stamp = stamp_of(about);
  return g_str_has_prefix(record, stamp) ? g_strdup(record + strlen(stamp)) : NULL;
}

static char *mark_path(const char *key, const char *result) {
  g_autofree char *folder = g_path_get_dirname(result);
  g_autofree char *name = g_path_get_basename(result);
  g_autofree char *identity = g_strconcat(key, name, NULL);
  g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA1, identity, -1);
  return g_build_filename(folder, MARKS_FOLDER, hash, NULL);
}

gboolean clfx_history_mark(const char *key, const ClfxItem *item, const char *staged,
                           GError **error) {
  g_autofree char *path = mark_path(key, item->target);
  /* Another batch that finishes may remove the folder just after it was made. */
  for (int attempts = MARK_ATTEMPTS; attempts > 0; attempts--)
    if (write_record(path, staged, item->in_place ? "" : item->input, G_FILE_SET_CONTENTS_DURABLE,
                     attempts == 1 ? error : NULL))
      return TRUE;
  return FALSE;
}

char *clfx_history_marked_source(const char *key, const char *path) {
  g_autofree char *mark = mark_path(key, path);
  return read_record(mark, path);
}

void clfx_history_unmark(const ClfxBatch *batch) {
  for (guint i = 0; i < batch->items->len; i++) {
    const ClfxItem *item = batch->items->pdata[i];
    if (!item->marked)
      continue;
    g_autofree char *mark = mark_path(batch->key, item->target);
    g_autofree char *folder = g_path_get_dirname(mark);
    g_unlink(mark);
    g_rmdir(folder);
  }
}

/* A hash of the size and of samples from end to end. A picture keeps it when it is moved or copied,
 * and the next memory card's picture of the same path has another. */
static char *fingerprint(const char *path) {
  g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA1);
  const int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  const gint64 size = lseek(file, 0, SEEK_END);
  g_checksum_update(hash, (const guchar *)&size, sizeof size);
  for (gint64 at = 0; at < size; at += MAX(size / SAMPLES, SAMPLE_BYTES)) {
    guchar sample[SAMPLE_BYTES];
    const ssize_t length = pread(file, sample, sizeof sample, at);
    g_checksum_update(hash, sample, MAX(length, 0));
  }
  if (file >= 0)
    close(file);
  return g_strdup(g_checksum_get_string(hash));
}

/* GIO's default file system would start a D-Bus client. */
static GFile *local_file(const char *path) {
  return g_vfs_get_file_for_path(g_vfs_get_local(), path);
}

/* For file systems without extended attributes, such as a memory card's. */
static char *note_path(const char *result) {
  g_autofree char *folder = clfx_cache_folder_path(NOTES_FOLDER);
  g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA1, result, -1);
  return g_build_filename(folder, hash, NULL);
}

void clfx_history_note_source(const char *staged, const ClfxItem *item) {
  static gboolean pruned = FALSE;
  g_autofree char *source = fingerprint(item->input);
  g_autoptr(GFile) file = local_file(staged);
  if (g_file_set_attribute_string(file, SOURCE_ATTRIBUTE, source, 0, NULL, NULL))
    return;
  g_autofree char *note = note_path(item->target);
  g_autofree char *folder = g_path_get_dirname(note);
  if (!pruned)
    clfx_cache_folder_prune(folder, NOTE_DAYS);
  pruned = TRUE;
  write_record(note, staged, source, G_FILE_SET_CONTENTS_NONE, NULL);
}

gboolean clfx_history_has_other_source(const char *result, const char *input) {
  g_autoptr(GFile) file = local_file(result);
  g_autoptr(GFileInfo) info = g_file_query_info(file, SOURCE_ATTRIBUTE, 0, NULL, NULL);
  g_autofree char *note = note_path(result);
  g_autofree char *noted =
      info ? g_file_info_get_attribute_as_string(info, SOURCE_ATTRIBUTE) : NULL;
  if (!noted && !(noted = read_record(note, result)))
    return FALSE;
  g_autofree char *source = fingerprint(input);
  return !g_str_equal(noted, source);
}
