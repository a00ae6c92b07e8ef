/* Enumerations and limits that host and device code share. Valid as C and as OpenCL C. */
#ifndef CLFX_ENUMS_H
#define CLFX_ENUMS_H

#define CLFX_MAX_COLORS 8
#define CLFX_MAX_CURVE_POINTS 32

typedef enum { CLFX_U8, CLFX_U16, CLFX_U32, CLFX_HALF, CLFX_FLOAT, CLFX_DOUBLE } ClfxSampleType;

/* The first two are in the order of the `light` parameter. NONE is data, such as a mask: no curve
 * is ever applied to it. */
typedef enum { CLFX_LIGHT_LINEAR, CLFX_LIGHT_PERCEPTUAL, CLFX_LIGHT_NONE } ClfxLight;

/* In the order of the `edge` parameter. */
typedef enum {
  CLFX_EDGE_CLAMP,
  CLFX_EDGE_WRAP,
  CLFX_EDGE_MIRROR,
  CLFX_EDGE_ZERO,
  CLFX_EDGE_KEEP
} ClfxEdge;

#endif
