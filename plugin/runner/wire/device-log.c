#include "plugin/runner/wire/device-log.h"

#include "plugin/base/folders.h"
#include "plugin/base/system/files.h"
#include "plugin/base/system/lock.h"

#include <glib/gstdio.h>

#define PAUSE_SECONDS 300
#define WRITE_ATTEMPTS 6
#define KEEP_DAYS 30
#define LISTING "listing"
#define SPEEDS "speeds"

/* One slow job may have met a busy device, and a laptop may be plugged in later. */
#define SLOW_READINGS 3
#define SLOW_SECONDS 900

/* The fingerprint names the build, so no other version of this format is ever read. */
struct ClfxDeviceLog {
  GKeyFile *file;
};

static gint64 seconds_now(void) {
  return g_get_real_time() / G_USEC_PER_SEC;
}

char *clfx_device_log_path(const char *fingerprint) {
  g_autofree char *folder = clfx_cache_folder_path("devices");
  /* A crash must be remembered even where the cache cannot be written. */
  if (g_mkdir_with_parents(folder, 0700) != 0 || !clfx_may_write(folder)) {
    g_free(folder);
    folder = g_build_filename(g_get_user_runtime_dir(), "clfx-devices", NULL);
  }
  g_autofree char *path = g_build_filename(folder, fingerprint, NULL);
  return g_canonicalize_filename(path, NULL);
}

ClfxDeviceLog *clfx_device_log_load(const char *path) {
  ClfxDeviceLog *log = g_new(ClfxDeviceLog, 1);
  log->file = g_key_file_new();
  if (!g_key_file_load_from_file(log->file, path, G_KEY_FILE_NONE, NULL)) {
    g_key_file_unref(log->file);
    log->file = g_key_file_new();
  }
  return log;
}

void clfx_device_log_free(ClfxDeviceLog *log) {
  g_key_file_unref(log->file);
  g_free(log);
}

gboolean clfx_device_log_has_no_gpu(const ClfxDeviceLog *log) {
  return g_key_file_get_boolean(log->file, LISTING, "no-gpu", NULL);
}

static char *device_name(int index) {
  return index == CLFX_ANY_DEVICE ? g_strdup("every device") : g_strdup_printf("device %d", index);
}

static gboolean read_failure(GKeyFile *file, int index, ClfxFailure *failure) {
  g_autofree char *group = device_name(index);
  const int kind = g_key_file_get_integer(file, group, "kind", NULL);
  const int phase = g_key_file_get_integer(file, group, "phase", NULL);
  if (kind <= CLFX_FAILURE_NONE || kind >= CLFX_FAILURE_COUNT || phase < 0 ||
      phase >= CLFX_PHASE_COUNT)
    return FALSE;
  const gint64 when = g_key_file_get_int64(file, group, "time", NULL), now = seconds_now();
  if (!clfx_failure_disables(kind) && (when < now - PAUSE_SECONDS || when > now))
    return FALSE;
  g_autofree char *detail = g_key_file_get_string(file, group, "detail", NULL);
  clfx_failure_set(failure, kind, phase, index, detail);
  return TRUE;
}

static gboolean is_disabled(GKeyFile *file, int index) {
  g_auto(ClfxFailure) failure = {0};
  return read_failure(file, index, &failure) && clfx_failure_disables(failure.kind);
}

/* The best device, or where that is disabled, a GPU that is not. */
static int find_best(GKeyFile *file) {
  const int best = g_key_file_get_integer(file, LISTING, "best", NULL);
  gsize count = 0;
  g_autofree int *gpus = g_key_file_get_integer_list(file, LISTING, "gpus", &count, NULL);
  for (gsize i = 0; i < count && is_disabled(file, best); i++)
    if (!is_disabled(file, gpus[i]))
      return gpus[i];
  return best;
}

gboolean clfx_device_log_has_failed(const ClfxDeviceLog *log) {
  g_auto(ClfxFailure) failure = {0};
  return clfx_device_log_find_failure(log, CLFX_ANY_DEVICE, &failure);
}

gboolean clfx_device_log_find_failure(const ClfxDeviceLog *log, int index, ClfxFailure *failure) {
  if (index == CLFX_ANY_DEVICE && g_key_file_has_key(log->file, LISTING, "best", NULL))
    index = find_best(log->file);
  const gboolean own = read_failure(log->file, index, failure);
  if (own && clfx_failure_disables(failure->kind))
    return TRUE;
  return read_failure(log->file, CLFX_ANY_DEVICE, failure) || own;
}

gboolean clfx_device_log_was_told(const ClfxDeviceLog *log, const ClfxFailure *failure) {
  g_autofree char *group = device_name(failure->index);
  g_autofree char *detail = g_key_file_get_string(log->file, group, "detail", NULL);
  return g_key_file_get_boolean(log->file, group, "told", NULL) &&
         g_key_file_get_integer(log->file, group, "kind", NULL) == (int)failure->kind &&
         g_strcmp0(detail, failure->detail) == 0;
}

/* Sizes count as the same within a factor of four. */
static char *pace_group(const ClfxJob *job) {
  g_autofree char *passes = clfx_job_device_passes(job);
  g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA1, passes ? passes : "", -1);
  return g_strdup_printf("slow %s %u", hash, g_bit_storage(clfx_rect_area(job->region)) / 2);
}

static int slow_readings(GKeyFile *file, const char *group) {
  const gint64 age = seconds_now() - g_key_file_get_int64(file, group, "time", NULL);
  return age >= 0 && age <= SLOW_SECONDS ? g_key_file_get_integer(file, group, "readings", NULL)
                                         : 0;
}

gboolean clfx_device_log_is_slow(const ClfxDeviceLog *log, const ClfxJob *job) {
  g_autofree char *group = pace_group(job);
  return slow_readings(log->file, group) >= SLOW_READINGS;
}

double clfx_device_log_speed(const ClfxDeviceLog *log, int index) {
  g_autofree char *key = device_name(index);
  return g_key_file_get_double(log->file, SPEEDS, key, NULL);
}

typedef struct {
  const char *path;
  ClfxHandle folder;
  ClfxDeviceLog *log; /* NULL if it cannot be changed */
  char *before;
} Edit;

static Edit begin_edit(const char *path) {
  g_autofree char *folder_path = g_path_get_dirname(path);
  g_mkdir_with_parents(folder_path, 0700);
  Edit edit = {.path = path, .folder = clfx_lock(folder_path, CLFX_LOCK_FOLDER, CLFX_LOCK_BRIEFLY)};
  if (edit.folder != CLFX_NO_HANDLE) {
    clfx_cache_folder_prune(folder_path, KEEP_DAYS);
    edit.log = clfx_device_log_load(path);
    edit.before = g_key_file_to_data(edit.log->file, NULL, NULL);
  }
  return edit;
}

static void finish_edit(Edit *edit) {
  if (!edit->log)
    return;
  g_autofree char *after = g_key_file_to_data(edit->log->file, NULL, NULL);
  /* Windows cannot replace a file while another process reads it, and readers take no lock. */
  for (int i = 0; i < WRITE_ATTEMPTS && !g_str_equal(after, edit->before) &&
                  !g_file_set_contents(edit->path, after, -1, NULL);
       i++)
    g_usleep(G_TIME_SPAN_MILLISECOND << i);
  g_free(edit->before);
  clfx_device_log_free(edit->log);
  clfx_unlock(edit->folder);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Edit, finish_edit)

void clfx_device_log_note_listing(const char *path, const GPtrArray *devices) {
  g_auto(Edit) edit = begin_edit(path);
  if (!edit.log)
    return;
  const ClfxDeviceInfo *best = clfx_device_best(devices);
  g_autoptr(GArray) gpus = g_array_sized_new(FALSE, FALSE, sizeof(int), 1);
  for (guint i = 0; i < devices->len; i++) {
    const ClfxDeviceInfo *info = devices->pdata[i];
    if (info->kind == CLFX_DEVICE_GPU && !info->problem)
      g_array_append_val(gpus, info->index);
  }
  g_key_file_set_integer(edit.log->file, LISTING, "best", best ? best->index : CLFX_ANY_DEVICE);
  g_key_file_set_integer_list(edit.log->file, LISTING, "gpus", (int *)(void *)gpus->data,
                              gpus->len);
  g_key_file_set_boolean(edit.log->file, LISTING, "no-gpu", !best || best->kind == CLFX_DEVICE_CPU);
  /* A listing that works disproves an earlier one that failed. */
  g_autofree char *group = device_name(CLFX_ANY_DEVICE);
  g_key_file_remove_group(edit.log->file, group, NULL);
}

void clfx_device_log_note_failure(const char *path, const ClfxFailure *failure, gboolean told) {
  if (failure->kind == CLFX_FAILURE_NO_DEVICE)
    return;
  g_auto(Edit) edit = begin_edit(path);
  if (!edit.log)
    return;
  GKeyFile *file = edit.log->file;
  g_auto(ClfxFailure) standing = {0};
  if (read_failure(file, failure->index, &standing) && clfx_failure_disables(standing.kind) &&
      !clfx_failure_disables(failure->kind))
    return;
  g_autofree char *group = device_name(failure->index);
  g_key_file_set_boolean(file, group, "told", told || clfx_device_log_was_told(edit.log, failure));
  g_key_file_set_integer(file, group, "kind", (int)failure->kind);
  g_key_file_set_integer(file, group, "phase", (int)failure->phase);
  g_key_file_set_string(file, group, "detail", failure->detail);
  g_key_file_set_int64(file, group, "time", seconds_now());
}

void clfx_device_log_note_pace(const char *path, const ClfxJob *job, gboolean was_slower) {
  g_autofree char *group = pace_group(job);
  /* Most jobs change nothing, and need not wait for the lock. */
  g_autoptr(ClfxDeviceLog) log = clfx_device_log_load(path);
  if (!was_slower && !g_key_file_has_group(log->file, group))
    return;
  g_auto(Edit) edit = begin_edit(path);
  if (edit.log && was_slower) {
    g_key_file_set_integer(edit.log->file, group, "readings",
                           slow_readings(edit.log->file, group) + 1);
    g_key_file_set_int64(edit.log->file, group, "time", seconds_now());
  } else if (edit.log) {
    g_key_file_remove_group(edit.log->file, group, NULL);
  }
}

void clfx_device_log_note_speed(const char *path, int index, double speed) {
  g_auto(Edit) edit = begin_edit(path);
  g_autofree char *key = device_name(index);
  if (edit.log)
    g_key_file_set_double(edit.log->file, SPEEDS, key, speed);
}
