#include "plugin/opencl/launch-size.h"

/* Between two or three frames of the screen, which waits for the launch. */
#define AIM_SECONDS 0.04
/* What a launch may take where aiming would leave the device idle, or on the worst of pictures. */
#define LONGEST_SECONDS 0.25
/* Operations that the slowest devices do in the time that is aimed at. */
#define FIRST_WORK 1e9
/* One quick launch may have been lucky, so the next is at most this many times larger. */
#define MOST_GROWTH 8
/* Operations to read and store a pixel. */
#define HANDLING_COST 100.0

/* A square that holds whole work-groups, and the side of the smallest launch. */
enum { GROUPS_SIDE = 32, LEAST_SIDE = 4 };

/* With the device's mutex held. */
static double *safe_work(ClfxDevice *device, const ClfxLaunchKind *kind) {
  double *work = g_hash_table_lookup(device->safe_works, kind->name);
  if (!work) {
    work = g_memdup2(&(double){FIRST_WORK}, sizeof *work);
    g_hash_table_insert(device->safe_works, g_strdup(kind->name), work);
  }
  return work;
}

/* Launches over an easy part of a picture say nothing about a hard part, so the worst case goes by
 * the device's nominal speed. */
double clfx_launch_size_pixels(ClfxDevice *device, const ClfxLaunchKind *kind) {
  g_mutex_lock(&device->mutex);
  const double aimed = *safe_work(device, kind) / (kind->cost + HANDLING_COST);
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

/* A small launch is mostly overhead, so only a slow one lowers the figure. */
void clfx_launch_size_learn(ClfxDevice *device, const ClfxLaunchKind *kind, ClfxRect rect,
                            double seconds) {
  const double done = (kind->cost + HANDLING_COST) * (double)clfx_rect_area(rect);
  const double fitting = done * MIN(AIM_SECONDS / MAX(seconds, 1e-6), MOST_GROWTH);
  g_mutex_lock(&device->mutex);
  double *work = safe_work(device, kind);
  *work = seconds > AIM_SECONDS ? fitting : MAX(*work, fitting);
  g_mutex_unlock(&device->mutex);
}
