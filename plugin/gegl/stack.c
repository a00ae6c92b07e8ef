/* A filter's graph is: input → translate → crop (or nop) → the operation → … → a layer mode, whose
 * aux2 pad has the selection. */
#include "plugin/gegl/stack.h"

#include "plugin/gegl/formats.h"

#include <math.h>

static gboolean is_a(GeglNode *node, const char *operation) {
  return node && g_strcmp0(gegl_node_get_operation(node), operation) == 0;
}

static GeglNode *source_of(GeglNode *node, const char *pad) {
  GeglOperation *operation = node ? gegl_node_get_gegl_operation(node) : NULL;
  return operation && gegl_node_has_pad(node, pad) ? gegl_operation_get_source_node(operation, pad)
                                                   : NULL;
}

/* Borrowed from the node. */
static GeglBuffer *buffer_of(GeglNode *node) {
  g_autoptr(GObject) buffer = NULL;
  if (is_a(node, "gimp:buffer-source-validate") || is_a(node, "gegl:buffer-source"))
    gegl_node_get(node, "buffer", &buffer, NULL);
  return GEGL_BUFFER(buffer);
}

/* The layer mode's node, or NULL outside GIMP 3. */
static GeglNode *mode_node(GeglOperation *operation) {
  GeglNode *node = operation->node, *parent = node ? gegl_node_get_parent(node) : NULL;
  if (!parent || !is_a(source_of(source_of(node, "input"), "input"), "gegl:translate"))
    return NULL;
  g_autoptr(GSList) siblings = gegl_node_get_children(parent);
  for (const GSList *sibling = siblings; sibling; sibling = sibling->next)
    if (is_a(sibling->data, "gimp:mask-components"))
      return source_of(sibling->data, "aux");
  return NULL;
}

gboolean clfx_stack_has_mask(GeglOperation *operation) {
  return source_of(mode_node(operation), "aux2") != NULL;
}

typedef struct {
  GeglBuffer *buffer;
  gboolean is_own;  /* not so on a pass-through group, which filters the layers below it */
  gboolean is_bare; /* no other filter lies between it and the operation */
} Bottom;

static Bottom find_bottom(GeglOperation *operation) {
  Bottom bottom = {.is_own = TRUE, .is_bare = TRUE};
  for (GeglNode *node = operation->node; node && !(bottom.buffer = buffer_of(node));) {
    GeglNode *next = source_of(node, "input");
    if (gegl_node_has_pad(node, "aux2") && source_of(node, "aux")) {
      next = source_of(node, "aux"); /* a layer that is composited over those below */
      bottom.is_own = FALSE;
    }
    bottom.is_bare &= bottom.is_own && !is_a(node, "gimp:mask-components");
    node = next;
  }
  return bottom;
}

gboolean clfx_stack_is_current(GeglOperation *operation, const ClfxStack *stack) {
  return stack->source == (mode_node(operation) ? find_bottom(operation).buffer : NULL);
}

static GeglRectangle moved_by(GeglNode *translation, GeglRectangle area) {
  double x = 0, y = 0;
  gegl_node_get(translation, "x", &x, "y", &y, NULL);
  return (GeglRectangle){area.x + (int)lrint(x), area.y + (int)lrint(y), area.width, area.height};
}

/* Only beyond the edges does opaque alpha differ from none: "zero" is transparent with it. */
static gboolean has_zero_edges(const ClfxRecipe *recipe) {
  for (guint i = 0; recipe && i < recipe->steps->len; i++) {
    const ClfxStep *step = recipe->steps->pdata[i];
    for (int p = 0; step->enabled && p < step->filter->n_params; p++)
      if (g_str_equal(step->filter->params[p].name, "edge") &&
          step->values[p].choice == CLFX_EDGE_ZERO)
        return TRUE;
  }
  return FALSE;
}

/* Alpha otherwise stays, since a filter below may have made a layer without any transparent. */
static const Babl *format_as_first(Bottom bottom, const Babl *input, const ClfxRecipe *recipe) {
  const Babl *layer = gegl_buffer_get_format(bottom.buffer);
  if (bottom.is_bare || babl_format_is_palette(layer))
    return input;
  ClfxFormat format = clfx_format_from_babl(layer);
  format.alpha |= !bottom.is_own || !has_zero_edges(recipe);
  return clfx_format_to_babl(format, layer);
}

ClfxStack clfx_stack_survey(GeglOperation *operation, ClfxPad input, const ClfxRecipe *recipe) {
  const GeglNode *mode = mode_node(operation);
  const Bottom bottom = mode ? find_bottom(operation) : (Bottom){0};
  ClfxStack stack = {.is_gimp = mode != NULL, .pad = input, .source = bottom.buffer};
  if (!bottom.buffer || !input.format)
    return stack;
  stack.pad.format = format_as_first(bottom, input.format, recipe);
  const GeglRectangle own = *gegl_buffer_get_extent(bottom.buffer);
  const GeglRectangle layer =
      moved_by(source_of(source_of(operation->node, "input"), "input"), own);
  /* An operation with a guide is never live, and GIMP places the guide by the box. */
  if (bottom.is_bare && !gegl_node_has_pad(operation->node, "aux") &&
      !gegl_rectangle_equal(&layer, &input.bounds)) {
    stack.pad.bounds = layer;
    stack.layer = g_object_new(GEGL_TYPE_BUFFER, "source", bottom.buffer, "shift-x",
                               own.x - layer.x, "shift-y", own.y - layer.y, "x", layer.x, "y",
                               layer.y, "width", layer.width, "height", layer.height, NULL);
  }
  return stack;
}
