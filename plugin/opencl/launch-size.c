#include "plugin/opencl/launch-size.h"

/* Between two or three frames of the screen, which waits for the launch. */
#define AIM_SECONDS 0.04
/* Operations that the slowest devices do in about that time. */
#define FIRST_WORK 1e9
/* One quick launch may have been lucky, so the next is at most this many times larger. */
#define MOST_GROWTH 8
/* Operations to read and store a pixel. */
#define HANDLING_COST 100.0

/* A launch cell where the node names none. It holds whole work-groups. */
enum { CELL_SIDE = 32 };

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

double clfx_launch_size_pixels(ClfxDevice *device, const ClfxNode *node) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&device->mutex);
  return *safe_work(device, node) / cost_of(node);
}

static int whole_cells(double side, int cell, int most) {
  cell = cell ? cell : CELL_SIDE;
  return side >= most ? most : MIN(most, MAX((int)side / cell, 1) * cell);
}

ClfxRect clfx_launch_size_cut(const ClfxNode *node, double pixels, ClfxRect rest) {
  if (node->pass->whole)
    return rest;
  rest.height = whole_cells(pixels / rest.width, node->launch_height, rest.height);
  rest.width = whole_cells(pixels / rest.height + 1, node->launch_width, rest.width);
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
