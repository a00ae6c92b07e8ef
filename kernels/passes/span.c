#include "kernels/passes/span.h"

#include "kernels/pixel/reader.h"
#include "plugin/base/error.h"

typedef struct {
  ClfxSpanLimit limit;
  GMutex lock;
  float low, high; /* of all tiles so far */
} SpanCheck;

static void measure(ClfxTile *tile, const ClfxSpanLimit *limit, Real *low, Real *high) {
  const int width = tile->rect.width;
  ClfxReader reader = clfx_reader_new(tile, 0, 1);
  for (int row = 0; row < tile->rect.height; row++) {
    const ClfxLines lines = clfx_reader_row(&reader, row);
    for (int x = 0; x < width; x += LANES) {
      Real values = limit->value_of(clfx_lines_pixel(&lines, 0, x), limit->data);
      for (int lane = width - x; lane < LANES; lane++)
        values[lane] = NAN;
      *low = vmin(values, *low);
      *high = vmax(values, *high);
    }
  }
}

static void span_cpu(ClfxTile *tile) {
  SpanCheck *check = (SpanCheck *)tile->node->params;
  const ClfxSpanLimit *limit = &check->limit;
  const ClfxRect rect = tile->rect;
  for (int y = rect.y; y < rect.y + rect.height; y++)
    memset(clfx_block_at(&tile->output, rect.x, y, 1), 0, (size_t)rect.width);
  Real low = splat(FLT_MAX), high = splat(-FLT_MAX);
  measure(tile, limit, &low, &high);

  g_mutex_lock(&check->lock);
  for (int lane = 0; lane < LANES; lane++) {
    check->low = MIN(check->low, low[lane]);
    check->high = MAX(check->high, high[lane]);
  }
  const double span = (double)check->high - check->low;
  g_mutex_unlock(&check->lock);
  if (span > limit->step * limit->most_steps) {
    g_autofree char *message = limit->describe(span, limit->step);
    g_set_error_literal(&tile->error, CLFX_ERROR, CLFX_ERROR_INPUT, message);
  }
}

static const ClfxPass span_pass = {.name = "span", .cpu = span_cpu};

static void check_free(void *check) {
  g_mutex_clear(&((SpanCheck *)check)->lock);
  g_free(check);
}

const ClfxNode *clfx_plan_span_check(ClfxGraph *graph, ClfxInput input, ClfxSpanLimit limit) {
  SpanCheck *check = g_new(SpanCheck, 1);
  *check = (SpanCheck){.limit = limit, .low = FLT_MAX, .high = -FLT_MAX};
  g_mutex_init(&check->lock);
  ClfxNode *node =
      clfx_graph_add(graph, &span_pass, input, clfx_graph_own(graph, check, check_free), 20);
  node->format = (ClfxFormat){CLFX_U8, 1, FALSE, CLFX_LIGHT_NONE};
  return node;
}
