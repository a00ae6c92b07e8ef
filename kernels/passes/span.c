#include "kernels/passes/span.h"

#include "kernels/core/error.h"
#include "kernels/core/tile.h"

#include <float.h>

typedef struct {
  GMutex lock;
  float low, high;
} Seen;

typedef struct {
  double step;
  int most_steps;
  char *(*describe)(double span, double step);
  Seen *seen;
} SpanCheck;

static void span_cpu(ClfxTile *tile) {
  const SpanCheck *check = tile->node->params;
  const ClfxRect rect = tile->rect;
  const size_t pixel_bytes = 2 * sizeof(float);
  for (int i = 0; i < tile->inputs[0].count; i++)
    clfx_block_copy(&tile->output, &tile->inputs[0].blocks[i], rect, pixel_bytes);
  float low = FLT_MAX, high = -FLT_MAX;
  for (int y = rect.y; y < rect.y + rect.height; y++) {
    const float *pixel = (const float *)clfx_block_at(&tile->output, rect.x, y, pixel_bytes);
    for (int x = 0; x < rect.width; x++, pixel += 2)
      if (pixel[1] != 0) {
        low = MIN(low, pixel[0]);
        high = MAX(high, pixel[0]);
      }
  }
  Seen *seen = check->seen;
  g_mutex_lock(&seen->lock);
  seen->low = MIN(seen->low, low);
  seen->high = MAX(seen->high, high);
  const double span = (double)seen->high - seen->low;
  g_mutex_unlock(&seen->lock);
  if (span > check->step * check->most_steps) {
    g_autofree char *message = check->describe(span, check->step);
    g_set_error_literal(&tile->error, CLFX_ERROR, CLFX_ERROR_INPUT, message);
  }
}

static const ClfxPass span_pass = {.name = "span", .cpu = span_cpu};

static void seen_free(void *seen) {
  g_mutex_clear(&((Seen *)seen)->lock);
  g_free(seen);
}

const ClfxNode *clfx_plan_span_check(ClfxGraph *graph, const ClfxNode *image, double step,
                                     int most_steps, char *(*describe)(double span, double step)) {
  Seen *seen = g_new(Seen, 1);
  *seen = (Seen){.low = FLT_MAX, .high = -FLT_MAX};
  g_mutex_init(&seen->lock);
  const SpanCheck check = {step, most_steps, describe, clfx_graph_own(graph, seen, seen_free)};
  return clfx_graph_add(graph, &span_pass, (ClfxInput){.node = image},
                        CLFX_GRAPH_COPY(graph, check), 20);
}
