/* An operation's place among a layer's live filters in GIMP 3, which must change no pixel.
 * The first filter gets the layer's format, and later ones linear floats with alpha. The first is
 * also cropped to the selection's box, but only until the image is exported or opened again. So
 * every filter works in the layer's format and on the whole layer, which the graph leads to. */
#pragma once

#include "plugin/gegl/rendering.h"

#include <gegl-plugin.h>

typedef struct {
  gboolean is_gimp;   /* the node is a filter of GIMP 3's */
  ClfxPad pad;        /* what to take the input for */
  GeglBuffer *layer;  /* owned; read in place of the input, unless it is NULL */
  const void *source; /* the buffer at the bottom of the stack, only to tell when it changes */
} ClfxStack;

/* `recipe` may be NULL. Outside GIMP 3, the pad is `input`. */
ClfxStack clfx_stack_survey(GeglOperation *operation, ClfxPad input, const ClfxRecipe *recipe);
gboolean clfx_stack_is_current(GeglOperation *operation, const ClfxStack *stack);

gboolean clfx_stack_has_mask(GeglOperation *operation);
