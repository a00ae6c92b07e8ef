/* Tasks are admitted in their order, while their stores fit the allowance. The schedule fits it
 * when run one task at a time, so the oldest can always go on. */
#include "plugin/engine/execute.h"

#include "plugin/base/system/memory.h"
#include "plugin/base/threads.h"
#include "plugin/engine/task.h"

/* Each kind of work has threads of its own. The caller is the first of the transport's. */
typedef enum { TRANSPORT, PROCESSORS, KERNELS, BUS, LANES } LaneKind;

enum { MOST_ADMITTED = 256, PROGRESS_MICROSECONDS = 50000 };

typedef struct {
  GCond wake;
  gint64 parts; /* not yet begun */
  int busy;
  gint64 busy_since, busy_microseconds;
} Lane;

typedef struct {
  const ClfxFit *fit;
  const ClfxResources *resources;
  const ClfxJob *job;
  ClfxCompute *compute;
  int stop;     /* atomic */
  GMutex mutex; /* for all that follows, the tasks and their stores */
  Lane lanes[LANES];
  guint oldest;   /* the first task that is not done */
  guint admitted; /* the first task that is not admitted */
  size_t reserved[CLFX_SIDES];
  double work_done;
  GError *error;
} Run;

typedef struct {
  Run *run;
  LaneKind lane;
  gboolean is_caller;
  ClfxScratch *scratch;
  ClfxThread *thread;
  gint64 last_progress;
} Worker;

static LaneKind lane_of(const ClfxTask *task) {
  switch (task->stage->work) {
  case CLFX_WORK_CPU:
    return PROCESSORS;
  case CLFX_WORK_KERNEL:
    return KERNELS;
  case CLFX_WORK_UPLOAD:
  case CLFX_WORK_DOWNLOAD:
    return BUS;
  default:
    /* A write to memory needs no callback. */
    return task->stage->work == CLFX_WORK_WRITE && task->output->memory ? PROCESSORS : TRANSPORT;
  }
}

static LaneKind server_of(const Run *run, const ClfxTask *task) {
  if (task->stage->work == CLFX_WORK_CPU && task->stage->node->pass->has_errands &&
      run->resources->options->device)
    return KERNELS;
  /* Transfers that have threads of their own only wait for another process. */
  if (lane_of(task) == TRANSPORT && run->job->any_thread &&
      run->resources->options->transfers_at_once == 1)
    return PROCESSORS;
  /* An engine of one thread also calls the driver from only one. */
  return lane_of(task) == BUS && run->resources->options->threads == 1 ? KERNELS : lane_of(task);
}

static ClfxTask *task_at(const Run *run, guint index) {
  return run->fit->schedule->tasks->pdata[index];
}

static gboolean is_done(const ClfxTask *task) {
  return task->parts_done == task->parts;
}

static gboolean is_over(const Run *run) {
  return run->oldest == run->fit->schedule->tasks->len || g_atomic_int_get(&run->stop);
}

static ClfxTask *find_ready(const Run *run, LaneKind lane) {
  for (guint i = run->oldest; i < run->admitted; i++) {
    ClfxTask *task = task_at(run, i);
    if (task->parts_begun == task->parts || server_of(run, task) != lane)
      continue;
    guint waiting = task->after->len;
    while (waiting > 0 && is_done(task->after->pdata[waiting - 1]))
      waiting--;
    if (waiting == 0)
      return task;
  }
  return NULL;
}

static void advance(Run *run) {
  const guint count = run->fit->schedule->tasks->len;
  while (run->oldest < count && is_done(task_at(run, run->oldest)))
    run->oldest++;
  for (; run->admitted < MIN(count, run->oldest + MOST_ADMITTED); run->admitted++) {
    const ClfxStore *store = task_at(run, run->admitted)->output;
    const size_t bytes = clfx_store_is_temporary(store) ? store->bytes : 0;
    if (run->reserved[store->side] + bytes > run->fit->allowance[store->side])
      break;
    run->reserved[store->side] += bytes;
  }
  for (int lane = 0; lane < LANES; lane++)
    if (is_over(run) || find_ready(run, (LaneKind)lane))
      g_cond_broadcast(&run->lanes[lane].wake);
}

/* Takes `error`, which is NULL for a cancellation. */
static void stop_run(Run *run, GError *error) {
  if (!run->error && !g_atomic_int_get(&run->stop))
    run->error = g_steal_pointer(&error);
  g_clear_error(&error);
  g_atomic_int_set(&run->stop, TRUE);
  advance(run);
}

static void on_cancelled(G_GNUC_UNUSED GCancellable *cancellable, void *data) {
  Run *run = data;
  g_mutex_lock(&run->mutex);
  stop_run(run, NULL);
  g_mutex_unlock(&run->mutex);
}

static void give_back(const Run *run, ClfxStore *store) {
  if (store->memory)
    clfx_pool_give_back(run->resources->pools[store->side], g_steal_pointer(&store->memory),
                        store->bytes);
}

static void finish_with(Run *run, ClfxStore *store) {
  if (clfx_store_is_temporary(store) && --store->users == 0) {
    give_back(run, store);
    run->reserved[store->side] -= store->bytes;
  }
}

static void finish_part(Run *run, ClfxTask *task) {
  run->work_done += clfx_task_work(task) / task->parts;
  task->parts_done++;
  if (!is_done(task))
    return;
  finish_with(run, task->output);
  for (int input = 0; input < task->stage->n_inputs; input++)
    for (guint i = 0; i < task->inputs[input]->len; i++)
      finish_with(run, task->inputs[input]->pdata[i]);
  advance(run);
}

/* Called, and returns, with the mutex held. */
static void do_part(const Worker *worker, ClfxTask *task) {
  Run *run = worker->run;
  Lane *lane = &run->lanes[lane_of(task)];
  const ClfxEngineOptions *options = run->resources->options;
  ClfxStore *output = task->output;
  GError *error = NULL;
  if (!output->memory && output->bytes > 0)
    output->memory = clfx_pool_take(run->resources->pools[output->side], output->bytes, &error);
  if (error) {
    stop_run(run, error);
    return;
  }
  const int part = task->parts_begun++;
  run->lanes[worker->lane].parts--;
  if (lane->busy++ == 0)
    lane->busy_since = g_get_monotonic_time();
  g_mutex_unlock(&run->mutex);

  const ClfxThreadContext place = {run->fit->stages->plan, worker->scratch, options, run->compute,
                                   &run->stop};
  const gboolean on_host = task->stage->work == CLFX_WORK_CPU;
  if (on_host)
    clfx_watch_tell(options->watch, CLFX_SIGN_HOST_WORK_BEGINS);
  const gboolean done = clfx_task_run_part(task, part, &place, &error);
  clfx_watch_tell(options->watch, on_host ? CLFX_SIGN_HOST_WORK_ENDS : CLFX_SIGN_PIECE_DONE);

  g_mutex_lock(&run->mutex);
  if (--lane->busy == 0)
    lane->busy_microseconds += g_get_monotonic_time() - lane->busy_since;
  if (done)
    finish_part(run, task);
  else
    stop_run(run, error);
}

static void report_progress(Worker *worker) {
  Run *run = worker->run;
  const gint64 now = g_get_monotonic_time();
  if (now - worker->last_progress < PROGRESS_MICROSECONDS)
    return;
  worker->last_progress = now;
  const double fraction = MIN(run->work_done / run->fit->schedule->work, 1);
  g_mutex_unlock(&run->mutex);
  if (run->job->progress)
    run->job->progress(run->job->progress_data, fraction);
  g_mutex_lock(&run->mutex);
}

static void work(void *data) {
  Worker *worker = data;
  Run *run = worker->run;
  Lane *lane = &run->lanes[worker->lane];
  g_mutex_lock(&run->mutex);
  while (!is_over(run) && (worker->is_caller || lane->parts > 0)) {
    ClfxTask *task = find_ready(run, worker->lane);
    if (task)
      do_part(worker, task);
    else if (worker->is_caller)
      g_cond_wait_until(&lane->wake, &run->mutex, worker->last_progress + PROGRESS_MICROSECONDS);
    else
      g_cond_wait(&lane->wake, &run->mutex);
    if (worker->is_caller)
      report_progress(worker);
  }
  g_mutex_unlock(&run->mutex);
}

/* The first worker is the caller, which computes too where it has no callbacks to see to. */
static GArray *choose_workers(Run *run) {
  const int threads = run->resources->options->threads;
  const int bus = clfx_job_is_streamed(run->job) ? 2 : CLAMP(threads / 2, 2, CLFX_MOST_BUS_THREADS);
  /* One thread at the other end is kept busy by two. */
  const int transport =
      MIN(run->resources->options->transfers_at_once, run->job->any_thread ? G_MAXINT : 2);
  const int most[LANES] = {transport, threads, 1, bus};
  GArray *workers = g_array_new(FALSE, FALSE, sizeof(Worker));
  for (int lane = 0; lane < LANES; lane++) {
    const gint64 wanted = MAX(run->lanes[lane].parts, lane == TRANSPORT && run->job->progress);
    for (int i = 0; i < MIN(wanted, most[lane]); i++) {
      const Worker worker = {.run = run,
                             .lane = (LaneKind)lane,
                             .is_caller = workers->len == 0,
                             .scratch = &run->resources->scratches[workers->len],
                             .last_progress = g_get_monotonic_time()};
      g_array_append_val(workers, worker);
    }
  }
  return workers;
}

static void run_workers(Run *run) {
  g_autoptr(GArray) chosen = choose_workers(run);
  Worker *workers = (Worker *)(void *)chosen->data;
  for (guint i = 1; i < chosen->len; i++) {
    workers[i].thread = clfx_thread_start(work, &workers[i]);
    if (!workers[i].thread && workers[i].lane != workers[i - 1].lane) {
      GError *error = NULL;
      clfx_memory_refuse(&error);
      g_mutex_lock(&run->mutex);
      stop_run(run, error);
      g_mutex_unlock(&run->mutex);
    }
  }
  if (chosen->len > 0)
    work(&workers[0]);
  for (guint i = 1; i < chosen->len; i++)
    if (workers[i].thread)
      clfx_thread_finish(workers[i].thread);
}

/* After a failure, every store goes back to its pool, unless it was in the cache before. */
static void give_everything_back(const Run *run) {
  for (guint i = 0; i < run->fit->schedule->tasks->len; i++)
    if (task_at(run, i)->output->bytes > 0)
      give_back(run, task_at(run, i)->output);
}

gboolean clfx_execute(const ClfxFit *fit, const ClfxResources *resources, GCancellable *cancellable,
                      ClfxStatistics *statistics, GError **error) {
  const ClfxEngineOptions *options = resources->options;
  Run run = {.fit = fit, .resources = resources, .job = fit->stages->plan->job};
  g_mutex_init(&run.mutex);
  for (int lane = 0; lane < LANES; lane++)
    g_cond_init(&run.lanes[lane].wake);
  for (guint i = 0; i < fit->schedule->tasks->len; i++) {
    ClfxTask *task = task_at(&run, i);
    task->parts = clfx_task_count_parts(task);
    run.lanes[server_of(&run, task)].parts += task->parts;
  }
  if (options->device)
    run.compute = options->device->begin(
        (ClfxComputeSetup){options->device->device, resources->pools[CLFX_ON_DEVICE], &run.stop,
                           options->watch, options->least_launches, clfx_image_bytes(options)});
  advance(&run);

  const gulong handler =
      cancellable ? g_cancellable_connect(cancellable, G_CALLBACK(on_cancelled), &run, NULL) : 0;
  run_workers(&run);
  g_cancellable_disconnect(cancellable, handler);

  statistics->transfer_seconds = (double)run.lanes[BUS].busy_microseconds / G_USEC_PER_SEC;
  statistics->kernel_seconds =
      (double)run.lanes[options->device ? KERNELS : PROCESSORS].busy_microseconds / G_USEC_PER_SEC;
  if (options->device) {
    const ClfxComputeTally tally = options->device->end(run.compute);
    statistics->longest_launch_seconds = tally.longest_launch;
    statistics->image_reads = tally.image_reads;
    statistics->kernel_seconds -= tally.build_seconds;
  }
  for (int lane = 0; lane < LANES; lane++)
    g_cond_clear(&run.lanes[lane].wake);
  g_mutex_clear(&run.mutex);
  if (!run.stop)
    return TRUE;
  give_everything_back(&run);
  if (run.error)
    g_propagate_error(error, run.error);
  else
    g_cancellable_set_error_if_cancelled(cancellable, error);
  return FALSE;
}
