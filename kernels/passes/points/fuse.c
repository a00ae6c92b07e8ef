/* Joins point operations into passes, so that the pixels between them never go to memory. */
#include "kernels/passes/points/steps.h"

enum { MOST_MEMBERS = 48, MOST_VALUES = POINT_INPUTS + 4 * MOST_MEMBERS, NONE = -1 };

/* What a register holds for a while: a node's pixel, as it is stored or after a curve. */
typedef struct {
  const ClfxNode *node;
  ClfxCurve curve;
  int halvings;
  int operands[3]; /* earlier values */
  gboolean is_input;
  int last_use, held_in;
} Value;

typedef struct {
  Value values[MOST_VALUES];
  int n_values, n_inputs;
} Listing;

static int append(Listing *listing, Value value) {
  value.last_use = listing->n_values;
  for (int i = 0; i < 3; i++)
    if (value.operands[i] != NONE)
      listing->values[value.operands[i]].last_use = listing->n_values;
  listing->n_inputs += value.is_input;
  listing->values[listing->n_values] = value;
  return listing->n_values++;
}

static int value_of(Listing *listing, const ClfxNode *node, ClfxCurve curve, int halvings) {
  for (int i = 0; i < listing->n_values; i++) {
    const Value *value = &listing->values[i];
    if (value->node == node && value->curve == curve && value->halvings == halvings)
      return i;
  }
  const int stored = curve ? value_of(listing, node, CLFX_CURVE_NONE, halvings) : NONE;
  return append(listing, (Value){node, curve, halvings, {stored, NONE, NONE}, !curve, 0, 0});
}

/* `members` run from the last to the first. Fails where there are too many inputs. */
static gboolean list_values(Listing *listing, const ClfxNode *const *members, int count) {
  listing->n_values = listing->n_inputs = 0;
  while (count-- > 0) {
    const ClfxNode *node = members[count];
    const PointPass *own = node->params;
    Value value = {.node = node, .operands = {NONE, NONE, NONE}};
    for (int i = 0; i < node->n_inputs; i++)
      value.operands[i] = value_of(listing, node->inputs[i].node,
                                   clfx_input_curve(&node->inputs[i]), own->counts.halvings[i]);
    if (listing->n_inputs > POINT_INPUTS)
      return FALSE;
    append(listing, value);
  }
  return TRUE;
}

/* A step may overwrite an operand that nothing needs any more. */
static gboolean allocate_registers(Listing *listing) {
  int busy_until[POINT_REGISTERS] = {0}, inputs = 0;
  Value *const values = listing->values;
  for (int i = 0; i < listing->n_values; i++)
    if (values[i].is_input)
      busy_until[values[i].held_in = inputs++] = values[i].last_use;
  for (int i = 0; i < listing->n_values; i++) {
    if (values[i].is_input)
      continue;
    int chosen = values[i].operands[0] == NONE ? 0 : values[values[i].operands[0]].held_in;
    for (int other = 0; busy_until[chosen] > i; other++) {
      if (other == POINT_REGISTERS)
        return FALSE;
      chosen = other;
    }
    busy_until[values[i].held_in = chosen] = values[i].last_use;
  }
  return TRUE;
}

static PointStep step_of(const Listing *listing, const Value *value, GByteArray *code) {
  const ClfxNode *node = value->node;
  PointStep step = {.operation = OPERATION_relight,
                    .target = value->held_in,
                    .params = value->curve,
                    .colors = node->format.colors,
                    .alpha = node->format.alpha};
  for (int i = 0; i < 3; i++)
    step.operands[i] = value->operands[i] == NONE ? 0 : listing->values[value->operands[i]].held_in;
  if (value->curve)
    return step;
  const PointPass *own = node->params;
  step.operation = own->operation;
  step.params = (int)(code->len / sizeof(float));
  step.clamp = node->finish.clamp;
  g_byte_array_append(code, own->params, (guint)own->params_bytes);
  return step;
}

static void install_steps(ClfxGraph *graph, const Listing *listing, ClfxNode *last) {
  PointPass fused = {.space = graph->space};
  GByteArray *code = clfx_graph_own(graph, g_byte_array_new(), (GDestroyNotify)g_byte_array_unref);
  g_byte_array_set_size(code, (listing->n_values - listing->n_inputs) * sizeof(PointStep));
  double cost = 0;
  for (const Value *value = listing->values; value < listing->values + listing->n_values; value++) {
    if (value->is_input) {
      fused.counts.halvings[fused.counts.n_inputs] = value->halvings;
      last->inputs[fused.counts.n_inputs++] =
          (ClfxInput){.node = value->node, .light = CLFX_LIGHT_NONE};
      continue;
    }
    const PointStep step = step_of(listing, value, code);
    memcpy(code->data + sizeof step * fused.counts.n_steps++, &step, sizeof step);
    fused.converts |= step.operation == OPERATION_convert_light;
    if (step.operation == OPERATION_look_up)
      fused.table = ((const PointPass *)value->node->params)->table;
    cost += value->curve ? 0 : value->node->cost;
  }
  fused.steps = (const PointStep *)code->data;
  fused.steps_bytes = code->len;
  last->params = CLFX_GRAPH_COPY(graph, fused);
  last->n_inputs = fused.counts.n_inputs;
  last->cost = cost;
  last->scratch_fixed = fused.table ? clfx_lut_bytes(fused.table) / 8 * 9 : 0;
}

/* `last`, and the operations that only it needs, from the last to the first. A pass has one look.
 * `readers` counts the inputs of all nodes that name each node. */
static int find_members(const ClfxGraph *graph, const ClfxNode *last, const int *readers,
                        const ClfxNode **members) {
  int count = 0, looks = 0;
  for (int index = last->index; index >= 0 && count < MOST_MEMBERS; index--) {
    const ClfxNode *node = graph->nodes->pdata[index];
    int inside = 0;
    for (int m = 0; m < count; m++)
      for (int i = 0; i < members[m]->n_inputs; i++)
        inside += members[m]->inputs[i].node == node &&
                  !((const PointPass *)members[m]->params)->counts.halvings[i];
    if (node != last && (!clfx_node_is_operation(node) || !inside || inside < readers[index]))
      continue;
    looks += ((const PointPass *)node->params)->table != NULL;
    if (looks > 1)
      break;
    members[count++] = node;
  }
  return count;
}

static void count_readers(const ClfxGraph *graph, const ClfxNode *result, int *readers) {
  readers[result->index] = 1;
  for (int index = result->index; index >= 0; index--) {
    const ClfxNode *node = graph->nodes->pdata[index];
    for (int i = 0; readers[index] && i < clfx_node_count_reads(node); i++)
      readers[node->inputs[i].node->index]++;
  }
}

void clfx_fuse_operations(ClfxGraph *graph, const ClfxNode *result) {
  g_autofree int *readers = g_new0(int, graph->nodes->len);
  count_readers(graph, result, readers);
  for (int index = result->index; index >= 0; index--) {
    ClfxNode *last = graph->nodes->pdata[index];
    if (!readers[index] || !clfx_node_is_operation(last))
      continue;
    const ClfxNode *members[MOST_MEMBERS];
    Listing listing;
    int count = find_members(graph, last, readers, members);
    /* One operation alone always fits. */
    while (!list_values(&listing, members, count) || !allocate_registers(&listing))
      count--;
    install_steps(graph, &listing, last);
    for (int m = 1; m < count; m++)
      readers[members[m]->index] = 0;
  }
}
