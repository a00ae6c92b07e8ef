#include "plugin/gegl/runners.h"

#include "plugin/runner/policy/finder.h"

/* GIMP runs for hours. After a pause this long the runners' memory goes back to it, and the next
 * runner reads the choice of device afresh. */
#define IDLE_SECONDS 5

static GMutex lock;
static GSList *spare_runners;
static gboolean used_lately, timer_runs;
static GHashTable *notices_shown;

/* GIMP puts the messages of GEGL's domain in a window. */
void clfx_tell_user(const char *message) {
  g_log("GEGL", G_LOG_LEVEL_MESSAGE, "clfx: %s", message);
}

static gboolean free_idle_runners(G_GNUC_UNUSED void *data) {
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
  timer_runs = used_lately;
  used_lately = FALSE;
  if (!timer_runs)
    g_slist_free_full(g_steal_pointer(&spare_runners), (GDestroyNotify)clfx_runner_free);
  return timer_runs;
}

static ClfxRunner *take_runner(void) {
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
  if (!spare_runners) {
    ClfxRunner *runner = clfx_runner_new();
    clfx_runner_keep_network_out(runner);
    return runner;
  }
  ClfxRunner *runner = spare_runners->data;
  spare_runners = g_slist_delete_link(spare_runners, spare_runners);
  return runner;
}

static void give_back(ClfxRunner *runner) {
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
  spare_runners = g_slist_prepend(spare_runners, runner);
  used_lately = TRUE;
  if (!timer_runs)
    g_timeout_add_seconds(IDLE_SECONDS, free_idle_runners, NULL);
  timer_runs = TRUE;
}

static gboolean is_new(const char *notice) {
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
  if (!notices_shown)
    notices_shown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  return g_hash_table_add(notices_shown, g_strdup(notice));
}

void clfx_tell_user_once(const char *message) {
  if (is_new(message))
    clfx_tell_user(message);
}

gboolean clfx_run_shared(const ClfxJob *job, ClfxStatistics *statistics, GError **error) {
  g_auto(ClfxOutcome) outcome = {0};
  ClfxRunner *runner = take_runner();
  const gboolean done = clfx_runner_run(runner, job, NULL, &outcome, error);
  give_back(runner);
  *statistics = outcome.statistics;
  if (outcome.notice)
    clfx_tell_user_once(outcome.notice);
  if (done)
    g_debug("%dx%d+%d+%d, computed for %d us on %s", job->region.width, job->region.height,
            job->region.x, job->region.y, (int)(outcome.statistics.kernel_seconds * G_USEC_PER_SEC),
            outcome.device);
  return done;
}

gboolean clfx_find_shared(const ClfxJob *job, ClfxRecipe *recipe, GError **error) {
  g_auto(ClfxOutcome) outcome = {0};
  ClfxRunner *runner = take_runner();
  const gboolean done = clfx_find_outlines(runner, job, recipe, NULL, &outcome, error);
  give_back(runner);
  if (outcome.notice)
    clfx_tell_user_once(outcome.notice);
  if (outcome.device)
    g_debug("an object was found on %s", outcome.device);
  return done;
}
