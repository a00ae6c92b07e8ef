/* A point operation computes a pixel from the same pixel of up to three images, and from its place.
 * Neighbouring ones run as one pass: see fuse.c. Valid as C and as OpenCL C. */
#ifndef CLFX_OPERATION_H
#define CLFX_OPERATION_H

#include "kernels/pixel/colors.h"

/* Each has a function NAME_pixel, in a header that steps.h includes, and its params' type. */
#define POINT_OPERATIONS(X)                                                                        \
  X(blend_step, Blend)                                                                             \
  X(convert_light, Conversion)                                                                     \
  X(brightness_contrast, Line)                                                                     \
  X(adjust, Adjustment)                                                                            \
  X(curves, Curves)                                                                                \
  X(color_mixer, Mixer)                                                                            \
  X(replace_color, Replacement)                                                                    \
  X(vignette, Vignette)                                                                            \
  X(dither, Dither)                                                                                \
  X(grain, Grain)                                                                                  \
  X(dehaze, Haze)                                                                                  \
  X(smooth_skin, Smoothing)                                                                        \
  X(gradient, Gradient)                                                                            \
  X(range, Range)                                                                                  \
  X(refine_mask, MaskFit)                                                                          \
  X(matte, Matte)                                                                                  \
  X(cut_out, Matte)                                                                                \
  X(weigh_mask, Blend)

#define AS_ENUMERATOR(name, Params) OPERATION_##name,
/* The last two work on whole rows on the CPU. */
typedef enum {
  POINT_OPERATIONS(AS_ENUMERATOR) OPERATION_look_up,
  OPERATION_relight,
  OPERATIONS
} Operation;

/* Begins an operation's function. `at` is the pixel's column and row. `curves` are the two
 * ClfxCurveTables of the image's space, for convert_light. */
#define POINT_OPERATION(name, Params)                                                              \
  INLINE Rgba name##_pixel(UNUSED Rgba pixel, UNUSED Rgba second, UNUSED Rgba third,               \
                           UNUSED Point at, UNUSED GLOBAL const float *curves,                     \
                           UNUSED GLOBAL const Params *by)

#ifndef __OPENCL_VERSION__
#include "kernels/api/graph.h"

/* A node that is as yet like clfx_graph_add()'s, or for an input with no node is one channel of
 * data of the drawable's size. It copies the params. Further operands are clfx_node_add_input()'s.
 * Operands have the straight view and no reach. */
ClfxNode *clfx_plan_operation(ClfxGraph *graph, Operation operation, ClfxInput input,
                              const void *params, size_t bytes, double cost);
#define PLAN_OPERATION(graph, name, input, params, cost)                                           \
  clfx_plan_operation(graph, OPERATION_##name, input, &(params), sizeof(params), cost)

/* An operand of plain data that has been halved so often, and is enlarged bilinearly. */
void clfx_operation_add_coarse(ClfxNode *node, const ClfxNode *coarse, int halvings);
void clfx_operation_set_table(ClfxNode *node, const ClfxLut *table);
gboolean clfx_node_is_operation(const ClfxNode *node);

/* Gives each operation that others depend on its steps. They take in the operations that only it
 * needs, which are then no node's input. */
void clfx_fuse_operations(ClfxGraph *graph, const ClfxNode *result);
#endif

#endif
