/* How passes read and store pixels, on either back end. Valid as C and as OpenCL C. */
#ifndef CLFX_LAYOUT_H
#define CLFX_LAYOUT_H

#include "kernels/api/enums.h"

/* Less than half a 16-bit step, and well above the rounding noise of a sum or an FFT. */
#define CLFX_LEAST_ALPHA 4e-6f

typedef enum { CLFX_CURVE_NONE, CLFX_CURVE_TO_LINEAR, CLFX_CURVE_TO_PERCEPTUAL } ClfxCurve;

/* Every view but RAW reads NaN and Inf as 0. */
typedef enum {
  CLFX_VIEW_STRAIGHT,
  CLFX_VIEW_PREMULTIPLIED,
  CLFX_VIEW_COLOR,     /* without alpha */
  CLFX_VIEW_LUMINANCE, /* perceptual, without alpha */
  CLFX_VIEW_RAW,
} ClfxView;

typedef enum {
  CLFX_ALPHA_COMPUTED, /* stored as the pass gives it */
  CLFX_ALPHA_ORIGINAL, /* the pass gives colour alone */
  CLFX_ALPHA_DIVIDE,   /* the pass gives premultiplied colour */
} ClfxAlphaRule;

/* The last things done to a pass's values. The original, where needed, is its last input. */
typedef struct {
  int alpha;          /* ClfxAlphaRule */
  float gain, offset; /* on straight colour */
  int keep_x, keep_y; /* the border that stays as it was */
  int clamp;          /* to 0..1: the end of a step on an integer image */
} ClfxFinish;

/* Row by row. It turns one linear colour into another. */
typedef struct {
  float cells[9];
} ClfxColorMatrix;

/* A device buffer as a kernel sees it. Rows are packed. */
typedef struct {
  int x, y, width, height; /* what it holds; under edge=wrap this may run past the far side */
  int image_width, image_height;
  int type, colors, alpha;
  int curve; /* ClfxCurve, applied on the way in or out */
  int view, edge;
  int in_image; /* an image object holds the pixels, with the curve and the view applied */
  ClfxFinish finish;
} ClfxLayout;

/* The pixel that stands for position `at` of an axis of `size` pixels; -1 for none. */
static inline int clfx_edge_position(int at, int size, int edge) {
  if (at >= 0 && at < size)
    return at;
  if (edge == CLFX_EDGE_ZERO)
    return -1;
  if (edge == CLFX_EDGE_CLAMP || edge == CLFX_EDGE_KEEP || size == 1)
    return at < 0 ? 0 : size - 1;
  const int period = edge == CLFX_EDGE_WRAP ? size : 2 * size - 2;
  at %= period;
  if (at < 0)
    at += period;
  return at < size ? at : period - at;
}

#endif
