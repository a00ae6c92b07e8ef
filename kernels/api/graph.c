#include "kernels/api/graph.h"

typedef struct {
  void *object;
  GDestroyNotify destroy;
} Cleanup;

static void run_cleanup(void *data) {
  Cleanup *cleanup = data;
  cleanup->destroy(cleanup->object);
  g_free(cleanup);
}

ClfxGraph *clfx_graph_new(ClfxFormat format, const ClfxSpace *space, gboolean for_device) {
  ClfxGraph *graph = g_new0(ClfxGraph, 1);
  graph->format = format;
  graph->space = space;
  graph->for_device = for_device;
  graph->nodes = g_ptr_array_new_with_free_func(g_free);
  graph->cleanups = g_ptr_array_new_with_free_func(run_cleanup);
  return graph;
}

void clfx_graph_free(ClfxGraph *graph) {
  g_ptr_array_unref(graph->nodes);
  g_ptr_array_unref(graph->cleanups);
  g_free(graph);
}

void *clfx_graph_own(ClfxGraph *graph, void *object, GDestroyNotify destroy) {
  Cleanup *cleanup = g_new(Cleanup, 1);
  *cleanup = (Cleanup){object, destroy};
  g_ptr_array_add(graph->cleanups, cleanup);
  return object;
}

void *clfx_graph_allocate(ClfxGraph *graph, size_t bytes) {
  return clfx_graph_own(graph, g_malloc0(bytes), g_free);
}

ClfxNode *clfx_graph_add_source(ClfxGraph *graph, int width, int height, ClfxFormat format) {
  ClfxNode *node = g_new(ClfxNode, 1);
  *node = (ClfxNode){.index = (int)graph->nodes->len,
                     .width = width,
                     .height = height,
                     .format = format,
                     .light = format.light,
                     .finish.gain = 1};
  g_ptr_array_add(graph->nodes, node);
  return node;
}

ClfxNode *clfx_graph_add(ClfxGraph *graph, const ClfxPass *pass, ClfxInput input,
                         const void *params, double cost) {
  ClfxNode *node = clfx_graph_add_source(graph, input.node->width, input.node->height,
                                         clfx_input_format(&input));
  node->pass = pass;
  node->params = params;
  node->cost = cost;
  clfx_node_add_input(node, input);
  return node;
}

ClfxNode *clfx_graph_add_data(ClfxGraph *graph, const ClfxPass *pass, ClfxInput input,
                              const void *params, double cost, int channels) {
  ClfxNode *node = clfx_graph_add(graph, pass, input, params, cost);
  clfx_node_make_data(node, channels);
  return node;
}

void clfx_node_make_data(ClfxNode *node, int channels) {
  node->format = clfx_data_format(channels);
  node->light = CLFX_LIGHT_NONE;
}

void clfx_node_add_input(ClfxNode *node, ClfxInput input) {
  g_assert(node->n_inputs < CLFX_MAX_INPUTS - 2);
  node->inputs[node->n_inputs++] = input;
}

void clfx_graph_move_newest(ClfxGraph *graph, const ClfxNode *user) {
  const int first = user->index;
  g_ptr_array_insert(graph->nodes, first,
                     g_ptr_array_steal_index(graph->nodes, graph->nodes->len - 1));
  for (guint i = (guint)first; i < graph->nodes->len; i++)
    ((ClfxNode *)graph->nodes->pdata[i])->index = (int)i;
}

void clfx_node_finish(ClfxNode *node, ClfxInput input) {
  ClfxFinish *finish = &node->finish;
  if (input.node->format.alpha && input.view == CLFX_VIEW_COLOR)
    finish->alpha = CLFX_ALPHA_ORIGINAL;
  if (input.node->format.alpha && input.view == CLFX_VIEW_PREMULTIPLIED)
    finish->alpha = CLFX_ALPHA_DIVIDE;
  if (input.edge == CLFX_EDGE_KEEP) {
    finish->keep_x = input.reach_x;
    finish->keep_y = input.reach_y;
  }
  if (finish->alpha != CLFX_ALPHA_COMPUTED)
    node->format.alpha = TRUE;
  if (finish->alpha != CLFX_ALPHA_COMPUTED || finish->keep_x || finish->keep_y)
    clfx_node_add_input(node, (ClfxInput){.node = input.node, .light = input.light});
}

ClfxFormat clfx_input_format(const ClfxInput *input) {
  ClfxFormat format = input->node->format;
  format.type = CLFX_FLOAT;
  if (format.light != CLFX_LIGHT_NONE && input->light != CLFX_LIGHT_NONE)
    format.light = input->light;
  if (input->view == CLFX_VIEW_LUMINANCE)
    format.colors = 1;
  if (input->view == CLFX_VIEW_LUMINANCE || input->view == CLFX_VIEW_COLOR)
    format.alpha = FALSE;
  return format;
}

ClfxRect clfx_node_window(const ClfxNode *node, int input, ClfxRect rect) {
  if (node->pass->window && input < node->n_inputs && !clfx_rect_is_empty(rect))
    rect = node->pass->window(node, input, rect);
  if (clfx_rect_is_empty(rect))
    return rect;
  return clfx_rect_grow(rect, node->inputs[input].reach_x, node->inputs[input].reach_y);
}

ClfxCurve clfx_curve_between(ClfxLight from, ClfxLight to) {
  if (from == to || from == CLFX_LIGHT_NONE || to == CLFX_LIGHT_NONE)
    return CLFX_CURVE_NONE;
  return to == CLFX_LIGHT_LINEAR ? CLFX_CURVE_TO_LINEAR : CLFX_CURVE_TO_PERCEPTUAL;
}

ClfxCurve clfx_input_curve(const ClfxInput *input) {
  const ClfxFormat format = input->node->format;
  const gboolean mixed = input->view == CLFX_VIEW_LUMINANCE && format.colors == 3;
  return clfx_curve_between(format.light, mixed ? CLFX_LIGHT_LINEAR : input->light);
}
