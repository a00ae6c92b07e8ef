/* Runs a pass of point operations. On the CPU a register holds a row, and each step is a loop. */
#include "kernels/api/launch.h"
#include "kernels/passes/color/lut-rows.h"
#include "kernels/passes/points/steps.h"
#include "kernels/pixel/lanes.h"
#include "kernels/pixel/writer.h"

/* At this width, the registers leave half of the first-level cache to a look's cube. */
enum { TILE_WIDTH = 512 };

typedef struct {
  ClfxLines operands[3], target;
  int x, y, width;
  int clamp;
  const float *curves;
  const void *params;
} Row;

/* Each operation has a loop of its own, which holds its params in the processor's registers. */
#define DEFINE_LOOP(name, Params)                                                                  \
  static void name##_row(const Row *given) {                                                       \
    const Row row = *given;                                                                        \
    const Params params = *(const Params *)row.params;                                             \
    for (int x = 0; x < row.width; x += LANES) {                                                   \
      const Point at = {to_real(LANE_NUMBERS + (row.x + x)), splat((float)row.y)};                 \
      const Rgba pixel = name##_pixel(                                                             \
          clfx_lines_pixel(&row.operands[0], 0, x), clfx_lines_pixel(&row.operands[1], 0, x),      \
          clfx_lines_pixel(&row.operands[2], 0, x), at, row.curves, &params);                      \
      clfx_lines_set_pixel(&row.target, 0, x, settle(pixel, row.clamp));                           \
    }                                                                                              \
  }
POINT_OPERATIONS(DEFINE_LOOP)

#define AS_LOOP(name, Params) name##_row,
static void (*const loops[])(const Row *row) = {POINT_OPERATIONS(AS_LOOP)};

static void relight_row(const Row *row, ClfxCurve curve, int colors) {
  for (int channel = 0; channel < row->target.channels; channel++) {
    float *line = clfx_line(&row->target, 0, channel);
    const float *from = clfx_line(&row->operands[0], 0, channel);
    if (from != line)
      memcpy(line, from, (size_t)clfx_round_up(row->width, LINE_STEP) * sizeof *line);
    if (channel < colors)
      clfx_curve_line(line, curve, row->width);
  }
}

static void settle_row(const Row *row) {
  for (int x = 0; x < row->width; x += LANES)
    clfx_lines_set_pixel(&row->target, 0, x,
                         settle(clfx_lines_pixel(&row->target, 0, x), row->clamp));
}

static int coarse_below(int at, int halvings) {
  return ((2 * at + 1 + (1 << halvings)) >> (halvings + 1)) - 1;
}

static ClfxRect points_window(const ClfxNode *node, int input, ClfxRect rect) {
  const int halvings = ((const PointPass *)node->params)->counts.halvings[input];
  if (!halvings)
    return rect;
  const int left = coarse_below(rect.x, halvings), top = coarse_below(rect.y, halvings);
  return (ClfxRect){left, top, coarse_below(rect.x + rect.width - 1, halvings) + 2 - left,
                    coarse_below(rect.y + rect.height - 1, halvings) + 2 - top};
}

typedef struct {
  ClfxReader reader;
  int halvings;
  ClfxLines widened; /* the two coarse rows round the row, at full width */
  int rows_widened;
} Operand;

static void widen_next_row(Operand *operand, ClfxRect rect) {
  const ClfxRect window = operand->reader.window;
  const int row = operand->rows_widened++;
  const ClfxLines from = clfx_reader_row(&operand->reader, row);
  for (int x = 0; x < rect.width; x += LANES) {
    const Real at = coarse_position(to_real(LANE_NUMBERS + (rect.x + x)), operand->halvings);
    const Real held = vmin(at - (float)window.x, splat((float)window.width - 1));
    for (int channel = 0; channel < from.channels; channel++)
      vstore(clfx_line(&operand->widened, row % 2, channel) + x,
             interpolate(clfx_line(&from, 0, channel), 1, held, window.width - 1));
  }
}

/* `spare` is where an enlarged row goes. */
static ClfxLines read_operand(Operand *operand, ClfxRect rect, int row, ClfxLines spare) {
  if (!operand->halvings)
    return clfx_reader_row(&operand->reader, row);
  const int below = coarse_below(rect.y + row, operand->halvings),
            first = below - operand->reader.window.y;
  const Real part = coarse_position(splat((float)(rect.y + row)), operand->halvings) - (float)below;
  while (operand->rows_widened < first + 2)
    widen_next_row(operand, rect);
  spare.channels = operand->widened.channels;
  for (int channel = 0; channel < spare.channels; channel++) {
    const float *upper = clfx_line(&operand->widened, first % 2, channel),
                *lower = clfx_line(&operand->widened, (first + 1) % 2, channel);
    float *line = clfx_line(&spare, 0, channel);
    for (int x = 0; x < rect.width; x += LANES)
      vstore(line + x, vload(upper + x) * (1.0f - part) + vload(lower + x) * part);
  }
  return spare;
}

static void points_cpu(ClfxTile *tile) {
  const PointPass *pass = tile->node->params;
  const ClfxRect rect = tile->rect;
  ClfxWriter writer = clfx_writer_new(tile);
  Operand inputs[POINT_INPUTS];
  for (int i = 0; i < pass->counts.n_inputs; i++) {
    inputs[i] = (Operand){clfx_reader_new(tile, i, 1), pass->counts.halvings[i], {0}, 0};
    if (inputs[i].halvings)
      inputs[i].widened = clfx_lines_new(tile->scratch, rect.width, 2, inputs[i].reader.channels);
  }
  ClfxLines own[POINT_REGISTERS], held[POINT_REGISTERS];
  for (int i = 0; i < POINT_REGISTERS; i++) {
    held[i] = own[i] = clfx_lines_new(tile->scratch, rect.width, 1, 4);
    memset(own[i].data, 0, 4 * own[i].stride * sizeof(float));
  }
  const ClfxLookScratch look = clfx_look_scratch_new(tile->scratch, pass->table ? rect.width : 0);
  const PointStep *last = pass->steps + pass->counts.n_steps - 1;
  for (int y = 0; y < rect.height; y++) {
    for (int i = 0; i < pass->counts.n_inputs; i++)
      held[i] = read_operand(&inputs[i], rect, y, own[i]);
    for (const PointStep *step = pass->steps; step <= last; step++) {
      Row row = {{held[step->operands[0]], held[step->operands[1]], held[step->operands[2]]},
                 step == last ? writer.row : own[step->target],
                 rect.x,
                 rect.y + y,
                 rect.width,
                 step->clamp,
                 (const float *)&pass->space->to_linear,
                 (const float *)pass->steps + step->params};
      row.target.channels = step->colors + step->alpha;
      if (step->operation == OPERATION_relight) {
        relight_row(&row, step->params, step->colors);
      } else if (step->operation == OPERATION_look_up) {
        clfx_look_up_row(pass->table, row.params, &look, &row.operands[0], &row.target, row.width);
        settle_row(&row);
      } else {
        loops[step->operation](&row);
      }
      held[step->target] = row.target;
    }
    clfx_writer_store(&writer, y);
  }
}

static void points_device(ClfxLaunch *launch) {
  const PointPass *pass = launch->node->params;
  const ClfxLut *table = pass->table;
  void *steps = launch->table(launch, pass->steps, pass->steps_bytes);
  /* The steps stand in for whatever the kernel does not read. */
  const ClfxSurface unread = {.buffer = steps};
  ClfxKernelCall call = {.program = "points",
                         .kernel = "points",
                         .rect = launch->rect,
                         .surfaces = {&launch->output},
                         .buffers = {steps, steps, steps},
                         CLFX_PARAMS(&pass->counts)};
  for (int i = 0; i < POINT_INPUTS; i++)
    call.surfaces[1 + i] = i < pass->counts.n_inputs ? &launch->inputs[i] : &unread;
  if (pass->converts)
    call.buffers[1] = launch->table(launch, &pass->space->to_linear, 2 * sizeof(ClfxCurveTable));
  if (table) {
    call.buffers[2] = launch->table(launch, table->entries, clfx_lut_bytes(table) - sizeof *table);
    call.volume = launch->volume(launch, table->entries + table->shaper.size, table->cube.size);
  }
  launch->run(launch, &call);
}

/* Each has its own name, so that a device is checked on each. */
#define AS_PASS(id, Params)                                                                        \
  {.name = #id, .cpu = points_cpu, .device = points_device, .window = points_window},
static const ClfxPass passes[] = {POINT_OPERATIONS(AS_PASS) AS_PASS(look_up, Lookup)};

gboolean clfx_node_is_operation(const ClfxNode *node) {
  return node->pass && node->pass->cpu == points_cpu;
}

ClfxNode *clfx_plan_operation(ClfxGraph *graph, Operation operation, ClfxInput input,
                              const void *params, size_t bytes, double cost) {
  const PointPass pass = {.operation = operation,
                          .params = clfx_graph_own(graph, g_memdup2(params, bytes), g_free),
                          .params_bytes = bytes,
                          .space = graph->space};
  const ClfxInput drawable = {.node = graph->nodes->pdata[0]};
  const void *own = CLFX_GRAPH_COPY(graph, pass);
  ClfxNode *node = input.node
                       ? clfx_graph_add(graph, &passes[operation], input, own, cost)
                       : clfx_graph_add_data(graph, &passes[operation], drawable, own, cost, 1);
  node->n_inputs = input.node != NULL;
  node->tile_width = TILE_WIDTH;
  return node;
}

void clfx_operation_add_coarse(ClfxNode *node, const ClfxNode *coarse, int halvings) {
  ((PointPass *)node->params)->counts.halvings[node->n_inputs] = halvings;
  clfx_node_add_input(node, (ClfxInput){.node = coarse, .light = CLFX_LIGHT_NONE});
}

void clfx_operation_set_table(ClfxNode *node, const ClfxLut *table) {
  ((PointPass *)node->params)->table = table;
}
