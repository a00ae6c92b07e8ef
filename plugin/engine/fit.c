#include "plugin/engine/fit.h"

#include "plugin/base/error.h"
#include "plugin/base/i18n.h"
#include "plugin/base/system/memory.h"

#include <math.h>

#define MIB ((size_t)1 << 20)

/* Half of the 256 MiB that a job may take beyond its share of the image. The rest is for the
 * threads' scratch and the programs themselves. */
#define HOST_BASE_BYTES (128 * MIB)
#define MOST_OVERLAP_BYTES (96 * MIB)
#define SURELY_FREE_BYTES (16 * MIB)

/* Making blocks again may multiply the work by this much. */
#define MOST_REWORK 16.0

enum { UNCUT = 1 << 24 };

/* Fastest first. Each call to a driver is dear, so a device starts with larger blocks. Where it has
 * to keep step with a transport, they are small enough to stay in a processor's own cache. */
enum { FOR_PREVIEWS, FOR_MEMORY, FOR_TRANSPORT, FOR_ANY };
static const ClfxCut cuts[] = {
    [FOR_PREVIEWS] = {.width = UNCUT, .rows = {128, UNCUT}, .roomy = TRUE},
    [FOR_MEMORY] = {.width = 8192, .rows = {256, 512}, .roomy = TRUE},
    [FOR_TRANSPORT] = {.width = 2048, .rows = {128, 128}, .roomy = TRUE},
    [FOR_ANY] = {.width = 8192, .rows = {128, 128}, .roomy = TRUE},
    /* A block that would wait long for its last user is made again instead. */
    {.width = 8192, .rows = {128, 128}, .recomputes = TRUE},
    /* Lower blocks, since what is held grows with their height. */
    {.width = 4096, .rows = {32, 32}, .recomputes = TRUE},
    /* For long chains, where making blocks again would multiply the work. */
    {.width = 1024, .rows = {8, 8}},
    /* For images so wide that one row of blocks is too much: panels go down a few columns. */
    {.width = 512, .rows = {64, 64}, .recomputes = TRUE, .panel_columns = 4},
    {.width = 128, .rows = {32, 32}, .recomputes = TRUE, .panel_columns = 4},
};

void clfx_fit_clear(ClfxFit *fit) {
  g_clear_pointer(&fit->schedule, clfx_schedule_free);
  g_clear_pointer(&fit->stages, clfx_stages_free);
}

static size_t host_budget(const ClfxPlan *plan) {
  const size_t area = clfx_rect_area(clfx_source_bounds(&plan->job->source));
  double held = 0;
  for (guint i = 0; i < plan->graph->nodes->len; i++)
    held += ((const ClfxNode *)plan->graph->nodes->pdata[i])->held_per_pixel;
  return HOST_BASE_BYTES + area * clfx_pixel_bytes(plan->graph->format) * 3 / 2 +
         (size_t)((double)area * held);
}

static gboolean cache_holds(const ClfxFit *fit, const ClfxLimits *limits) {
  size_t kept[CLFX_SIDES] = {0};
  for (guint i = 0; i < fit->stages->stores->len; i++) {
    const ClfxStore *store = fit->stages->stores->pdata[i];
    kept[store->side] += store->bytes;
    if (store->side == CLFX_ON_DEVICE && store->bytes > limits->largest_buffer)
      return FALSE;
  }
  return kept[CLFX_ON_HOST] <= fit->cache_room[CLFX_ON_HOST] &&
         kept[CLFX_ON_DEVICE] <= fit->cache_room[CLFX_ON_DEVICE];
}

/* A device is faster than a host's read and write callbacks. Those run best on blocks that are
 * still in the processor's cache. */
static gboolean transport_sets_pace(const ClfxFit *fit, const ClfxLimits *limits) {
  return limits->device_bytes && clfx_job_is_streamed(fit->stages->plan->job);
}

/* An integrated GPU uses the computer's memory, and not every driver says that a GPU is integrated.
 * So the host's and the device's peaks both count against the memory that is available, and each
 * side gets half of the remainder. */
static gboolean share_available(const ClfxSchedule *schedule, size_t *room) {
  const size_t least =
      schedule->peak[CLFX_ON_HOST] + schedule->peak[CLFX_ON_DEVICE] + schedule->scratch;
  if (least <= SURELY_FREE_BYTES)
    return TRUE;
  const size_t available = clfx_memory_available();
  for (int side = 0; side < CLFX_SIDES && least <= available; side++)
    room[side] = MIN(room[side], schedule->peak[side] + (available - least) / CLFX_SIDES);
  return least <= available;
}

/* Returns the side that is short of memory, or CLFX_SIDES. */
static ClfxSide share_out(ClfxFit *fit, const ClfxLimits *limits, const size_t *budgets) {
  const ClfxSchedule *schedule = fit->schedule;
  size_t room[] = {budgets[CLFX_ON_HOST],
                   budgets[CLFX_ON_DEVICE] - MIN(schedule->scratch, budgets[CLFX_ON_DEVICE])};
  if (!share_available(schedule, room))
    return CLFX_ON_HOST;
  if (schedule->largest > limits->largest_buffer)
    return CLFX_ON_DEVICE;
  /* Three rounds of blocks let reading, computing and writing overlap. Many threads need more. */
  const size_t rounds = 3 + (transport_sets_pace(fit, limits) ? 0 : (size_t)limits->threads / 4);
  for (int side = CLFX_SIDES; side-- > 0;) {
    if (schedule->peak[side] > room[side])
      return (ClfxSide)side;
    const size_t overlap = MIN(schedule->round[side] * rounds, MOST_OVERLAP_BYTES);
    fit->allowance[side] = MIN(schedule->peak[side] + overlap, room[side]);
  }
  return CLFX_SIDES;
}

static size_t first_cut(const ClfxFit *fit, const ClfxLimits *limits) {
  if (!limits->device_bytes)
    return FOR_ANY;
  if (transport_sets_pace(fit, limits))
    return FOR_TRANSPORT;
  return fit->stages->plan->job->keep ? FOR_PREVIEWS : FOR_MEMORY;
}

static ClfxSide try_cuts(ClfxFit *fit, const ClfxLimits *limits, const size_t *budgets) {
  ClfxSide short_side = CLFX_ON_HOST;
  double most_work = INFINITY;
  for (size_t i = first_cut(fit, limits); i < G_N_ELEMENTS(cuts); i++) {
    ClfxCut cut = cuts[i];
    if (limits->block_size) {
      cut.width = MIN(cut.width, limits->block_size);
      for (int side = 0; side < CLFX_SIDES; side++)
        cut.rows[side] = MIN(cut.rows[side], limits->block_size);
      cut.roomy = FALSE;
      cut.off_grid = TRUE;
    }
    fit->schedule = clfx_schedule_new(fit->stages, &cut, most_work);
    if (!fit->schedule)
      continue;
    most_work = MIN(most_work, MOST_REWORK * fit->schedule->work);
    short_side = share_out(fit, limits, budgets);
    if (short_side == CLFX_SIDES)
      break;
    g_clear_pointer(&fit->schedule, clfx_schedule_free);
  }
  return short_side;
}

gboolean clfx_fit(ClfxFit *fit, const ClfxPlan *plan, const ClfxLimits *limits, GError **error) {
  const gboolean keeps = plan->job->keep;
  *fit = (ClfxFit){.cache_room = {keeps ? clfx_memory_total() / 8 : 0, limits->device_bytes / 2}};
  /* A sixteenth is left for the passes' tables. */
  const size_t cached =
      keeps ? fit->cache_room[CLFX_ON_DEVICE] : clfx_cache_bytes(limits->cache, CLFX_ON_DEVICE);
  const size_t budgets[] = {host_budget(plan), (limits->device_bytes - cached) / 16 * 15};
  ClfxPlacing placing = {.device_bytes = MIN(budgets[CLFX_ON_DEVICE] / 2, limits->largest_buffer),
                         .multiplies = limits->multiplies,
                         .cache = limits->cache};
  if (limits->device_bytes)
    placing.device_bytes = MAX(placing.device_bytes, 1);

  ClfxSide short_side = CLFX_ON_HOST;
  for (int keeping = keeps ? CLFX_KEEP_ALL : CLFX_KEEP_NOTHING; keeping >= CLFX_KEEP_NOTHING;
       keeping--) {
    placing.keeping = (ClfxKeeping)keeping;
    fit->stages = clfx_stages_new(plan, placing);
    if (cache_holds(fit, limits))
      short_side = try_cuts(fit, limits, budgets);
    if (fit->schedule)
      return TRUE;
    clfx_fit_clear(fit);
  }
  if (short_side == CLFX_ON_DEVICE)
    g_set_error(error, CLFX_ERROR, CLFX_ERROR_TOO_LARGE,
                _("The job does not fit in %d MiB of device memory."),
                (int)(limits->device_bytes / MIB));
  else
    g_set_error_literal(error, CLFX_ERROR, CLFX_ERROR_TOO_LARGE,
                        _("There is not enough memory for this job. Run fewer steps at a time, or "
                          "close other programs."));
  return FALSE;
}
