#include "plugin/opencl/launch-size.h"

#define AIM_SECONDS 0.04
#define FIRST_WORK 1e9 /* operations: the slowest devices take about the aim for it */
#define MOST_GROWTH 8
#define HANDLING_COST 100.0

/* Whole work-groups. */
enum { LEAST_SIDE = 32 };

static double cost_of(const ClfxNode *node) {
  return node->cost + HANDLING_COST;
}

/* With the device's mutex held. */
static double *safe_work(ClfxDevice *device, const ClfxNode *node) {
  double *work = g_hash_table_lookup(device->safe_works, node->pass->name);
  if (!work) {
    work = g_memdup2(&(double){FIRST_WORK}, sizeof *work);
    g_hash_table_insert(device->safe_works, g_strdup(node->pass->name), work);
  }
  return work;
}

static int whole_groups(double side, int most) {
  return side >= most ? most : MIN(most, MAX((int)side / LEAST_SIDE, 1) * LEAST_SIDE);
}

ClfxRect clfx_launch_size_next(ClfxDevice *device, const ClfxNode *node, ClfxRect rest) {
  if (node->pass->whole)
    return rest;
  g_mutex_lock(&device->mutex);
  const double pixels = *safe_work(device, node) / cost_of(node);
  g_mutex_unlock(&device->mutex);
  rest.height = whole_groups(pixels / rest.width, rest.height);
  rest.width = whole_groups(pixels / rest.height + 1, rest.width);
  return rest;
}

/* A small launch is mostly overhead, so only a slow one lowers the figure. */
void clfx_launch_size_learn(ClfxDevice *device, const ClfxNode *node, ClfxRect rect,
                            double seconds) {
  const double done = cost_of(node) * (double)clfx_rect_area(rect);
  const double fitting = done * MIN(AIM_SECONDS / MAX(seconds, 1e-6), MOST_GROWTH);
  g_mutex_lock(&device->mutex);
  double *work = safe_work(device, node);
  *work = seconds > AIM_SECONDS ? fitting : MAX(*work, fitting);
  g_mutex_unlock(&device->mutex);
}
