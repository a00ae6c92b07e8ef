/* An operation's place among a layer's live filters in GIMP 3. The first filter gets the layer's
 * format, cropped to the selection's box. Later ones get linear floats with alpha, uncropped. The
 * graph round the node tells what the first would get, so that a filter's place changes no pixel.
 */
#pragma once

#include "plugin/gegl/rendering.h"

#include <gegl-plugin.h>

typedef struct {
  gboolean is_gimp;   /* the node is a filter of GIMP 3's */
  ClfxPad pad;        /* what to take the input for */
  GeglBuffer *layer;  /* owned; read in place of the input, unless it is NULL */
  const void *source; /* the buffer at the bottom of the stack, only to tell when it changes */
} ClfxStack;

/* With `whole_layer`, the filter sees past the selection's box. `recipe` may be NULL.
 * Outside GIMP 3, the pad is `input`. */
ClfxStack clfx_stack_survey(GeglOperation *operation, ClfxPad input, const ClfxRecipe *recipe,
                            gboolean whole_layer);
gboolean clfx_stack_is_current(GeglOperation *operation, const ClfxStack *stack);

gboolean clfx_stack_has_mask(GeglOperation *operation);
