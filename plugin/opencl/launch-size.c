#include "plugin/opencl/launch-size.h"

/* The screen waits for a launch, so one should last only two or three frames. */
#define AIM_SECONDS 0.04
/* What a launch may take where aiming would leave the device idle, or on the worst of pictures. */
#define LONGEST_SECONDS 0.25
/* The size of a first launch: the operations that the slowest devices do in AIM_SECONDS. */
#define FIRST_WORK 1e9
/* One quick launch may have been lucky, so the next is at most this many times larger. */
#define MOST_GROWTH 8
/* Operations to read and store a pixel. */
#define HANDLING_COST 100.0

/* A square that holds whole work-groups, and the side of the smallest launch. */
enum { GROUPS_SIDE = 32, LEAST_SIDE = 4 };

typedef struct {
  double safe_work;
  double last_work, last_seconds;
  double overhead; /* seconds that a launch takes however small it is */
} Pace;

/* With the device's mutex held. */
static Pace *pace_of(ClfxDevice *device, const ClfxLaunchKind *kind) {
  Pace *pace = g_hash_table_lookup(device->paces, kind->name);
  if (!pace) {
    pace = g_memdup2(&(Pace){.safe_work = FIRST_WORK}, sizeof *pace);
    g_hash_table_insert(device->paces, g_strdup(kind->name), pace);
  }
  return pace;
}

/* Launches over an easy part of a picture say nothing about a hard part, so the worst case goes by
 * the device's nominal speed. */
double clfx_launch_size_pixels(ClfxDevice *device, const ClfxLaunchKind *kind) {
  g_mutex_lock(&device->mutex);
  const double aimed = pace_of(device, kind)->safe_work / (kind->cost + HANDLING_COST);
  g_mutex_unlock(&device->mutex);
  const double useful =
      MAX(aimed, MIN(aimed * LONGEST_SECONDS / AIM_SECONDS, GROUPS_SIDE * GROUPS_SIDE));
  const double worst_work = LONGEST_SECONDS * device->listed->operations_per_second;
  return kind->worst_cost > 0 ? MIN(useful, worst_work / kind->worst_cost) : useful;
}

static int whole_cells(double side, int cell, int most) {
  return side >= most ? most : MIN(most, MAX((int)side / cell, 1) * cell);
}

ClfxRect clfx_launch_size_cut(const ClfxLaunchKind *kind, double pixels, ClfxRect rest) {
  const int side = pixels < GROUPS_SIDE * GROUPS_SIDE ? LEAST_SIDE : GROUPS_SIDE;
  rest.height =
      whole_cells(pixels / rest.width, kind->cell_height ? kind->cell_height : side, rest.height);
  rest.width =
      whole_cells(pixels / rest.height + 1, kind->cell_width ? kind->cell_width : side, rest.width);
  return rest;
}

/* A small launch is mostly overhead, so only a slow launch lowers `safe_work`. A launch that stays
 * slow at a fraction of the size is waiting for something else, such as another program. That wait
 * counts as overhead, since ever smaller launches would only wait more often. */
void clfx_launch_size_learn(ClfxDevice *device, const ClfxLaunchKind *kind, ClfxRect rect,
                            double seconds) {
  const double done = (kind->cost + HANDLING_COST) * (double)clfx_rect_area(rect);
  g_mutex_lock(&device->mutex);
  Pace *pace = pace_of(device, kind);
  if (done < pace->last_work / 2 && seconds > pace->last_seconds * 0.75)
    pace->overhead = pace->last_seconds;
  pace->overhead = seconds > AIM_SECONDS ? MIN(pace->overhead, seconds) : 0;
  const double working = MAX(seconds - pace->overhead, 1e-6);
  const double fitting = done * MIN(AIM_SECONDS / working, pace->overhead > 0 ? 2 : MOST_GROWTH);
  pace->safe_work = working > AIM_SECONDS ? fitting : MAX(pace->safe_work, fitting);
  pace->last_work = done;
  pace->last_seconds = seconds;
  g_mutex_unlock(&device->mutex);
}
