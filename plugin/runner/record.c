#include "plugin/runner/record.h"

#include "plugin/opencl/cache-folder.h"
#include "plugin/runner/folder-lock.h"
#include "plugin/runner/settings.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define PAUSE_SECONDS 300
#define KEEP_DAYS 30
#define LISTING "listing"
#define SLOW "slow"

/* The fingerprint names the build, so no other version of this format is ever read. */
struct ClfxRecord {
  GKeyFile *file;
};

static gint64 seconds_now(void) {
  return g_get_real_time() / G_USEC_PER_SEC;
}

char *clfx_record_path(const char *fingerprint) {
  g_autofree char *folder = clfx_cache_path("devices");
  /* A crash must be remembered even where the cache cannot be written. */
  if (g_mkdir_with_parents(folder, 0700) != 0 || g_access(folder, W_OK) != 0) {
    g_free(folder);
    folder = g_build_filename(g_get_user_runtime_dir(), "clfx-devices", NULL);
  }
  g_autofree char *path = g_build_filename(folder, fingerprint, NULL);
  return g_canonicalize_filename(path, NULL);
}

ClfxRecord *clfx_record_load(const char *path) {
  ClfxRecord *record = g_new(ClfxRecord, 1);
  record->file = g_key_file_new();
  if (!g_key_file_load_from_file(record->file, path, G_KEY_FILE_NONE, NULL)) {
    g_key_file_unref(record->file);
    record->file = g_key_file_new();
  }
  return record;
}

void clfx_record_free(ClfxRecord *record) {
  g_key_file_unref(record->file);
  g_free(record);
}

gboolean clfx_record_has_no_gpu(const ClfxRecord *record) {
  return g_key_file_get_boolean(record->file, LISTING, "no-gpu", NULL);
}

static char *trouble_group(int index) {
  return index == CLFX_ANY_DEVICE ? g_strdup("every device") : g_strdup_printf("device %d", index);
}

static gboolean read_trouble(GKeyFile *file, int index, ClfxTrouble *trouble) {
  g_autofree char *group = trouble_group(index);
  const int kind = g_key_file_get_integer(file, group, "kind", NULL);
  const int phase = g_key_file_get_integer(file, group, "phase", NULL);
  if (kind <= CLFX_TROUBLE_NONE || kind >= CLFX_TROUBLE_COUNT || phase < 0 ||
      phase >= CLFX_PHASE_COUNT)
    return FALSE;
  const gint64 when = g_key_file_get_int64(file, group, "time", NULL), now = seconds_now();
  if (!clfx_trouble_bars(kind) && (when < now - PAUSE_SECONDS || when > now))
    return FALSE;
  g_autofree char *detail = g_key_file_get_string(file, group, "detail", NULL);
  clfx_trouble_set(trouble, kind, phase, index, detail);
  return TRUE;
}

gboolean clfx_record_find_trouble(const ClfxRecord *record, int index, ClfxTrouble *trouble) {
  if (index == CLFX_ANY_DEVICE && g_key_file_has_key(record->file, LISTING, "best", NULL))
    index = g_key_file_get_integer(record->file, LISTING, "best", NULL);
  const gboolean own = read_trouble(record->file, index, trouble);
  if (own && clfx_trouble_bars(trouble->kind))
    return TRUE;
  return read_trouble(record->file, CLFX_ANY_DEVICE, trouble) || own;
}

gboolean clfx_record_was_told(const ClfxRecord *record, const ClfxTrouble *trouble) {
  g_autofree char *group = trouble_group(trouble->index);
  g_autofree char *detail = g_key_file_get_string(record->file, group, "detail", NULL);
  return g_key_file_get_boolean(record->file, group, "told", NULL) &&
         g_key_file_get_integer(record->file, group, "kind", NULL) == (int)trouble->kind &&
         g_strcmp0(detail, trouble->detail) == 0;
}

static char *slow_key(const ClfxJob *job) {
  g_autofree char *passes = clfx_job_device_passes(job);
  return g_compute_checksum_for_string(G_CHECKSUM_SHA1, passes, -1);
}

gboolean clfx_record_is_slow(const ClfxRecord *record, const ClfxJob *job) {
  g_autofree char *key = slow_key(job);
  return g_key_file_get_boolean(record->file, SLOW, key, NULL);
}

typedef struct {
  const char *path;
  int folder;
  ClfxRecord *record; /* NULL if it cannot be changed */
  char *before;
} Edit;

static Edit begin_edit(const char *path) {
  g_autofree char *folder_path = g_path_get_dirname(path);
  g_mkdir_with_parents(folder_path, 0700);
  Edit edit = {.path = path, .folder = clfx_folder_lock(folder_path)};
  if (edit.folder >= 0) {
    clfx_cache_prune(folder_path, KEEP_DAYS);
    edit.record = clfx_record_load(path);
    edit.before = g_key_file_to_data(edit.record->file, NULL, NULL);
  }
  return edit;
}

static void finish_edit(Edit *edit) {
  if (!edit->record)
    return;
  g_autofree char *after = g_key_file_to_data(edit->record->file, NULL, NULL);
  if (!g_str_equal(after, edit->before))
    g_file_set_contents(edit->path, after, -1, NULL);
  g_free(edit->before);
  clfx_record_free(edit->record);
  clfx_folder_unlock(edit->folder);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Edit, finish_edit)

void clfx_record_note_listing(const char *path, int best, gboolean is_gpu) {
  g_auto(Edit) edit = begin_edit(path);
  if (!edit.record)
    return;
  g_key_file_set_integer(edit.record->file, LISTING, "best", best);
  g_key_file_set_boolean(edit.record->file, LISTING, "no-gpu", !is_gpu);
  /* A listing that works disproves an earlier one that failed. */
  g_autofree char *group = trouble_group(CLFX_ANY_DEVICE);
  g_key_file_remove_group(edit.record->file, group, NULL);
}

void clfx_record_note_trouble(const char *path, const ClfxTrouble *trouble, gboolean told) {
  if (trouble->kind == CLFX_TROUBLE_NO_DEVICE)
    return;
  g_auto(Edit) edit = begin_edit(path);
  if (!edit.record)
    return;
  GKeyFile *file = edit.record->file;
  g_auto(ClfxTrouble) standing = {0};
  if (read_trouble(file, trouble->index, &standing) && clfx_trouble_bars(standing.kind) &&
      !clfx_trouble_bars(trouble->kind))
    return;
  g_autofree char *group = trouble_group(trouble->index);
  g_key_file_set_boolean(file, group, "told", told || clfx_record_was_told(edit.record, trouble));
  g_key_file_set_integer(file, group, "kind", (int)trouble->kind);
  g_key_file_set_integer(file, group, "phase", (int)trouble->phase);
  g_key_file_set_string(file, group, "detail", trouble->detail);
  g_key_file_set_int64(file, group, "time", seconds_now());
}

void clfx_record_note_slow(const char *path, const ClfxJob *job) {
  g_auto(Edit) edit = begin_edit(path);
  g_autofree char *key = slow_key(job);
  if (edit.record)
    g_key_file_set_boolean(edit.record->file, SLOW, key, TRUE);
}
