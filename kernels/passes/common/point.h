/* POINT_PASS(program, name, Params, function) makes the kernel `name` in OpenCL C, and the ClfxPass
 * `name_pass` in C, from: Rgba function(Rgba first_input, Rgba last_input, Params params).
 * POINT_PASS_OF_THREE and POINT_PASS_OF_FOUR take functions of that many inputs. These are for a
 * filter's inner passes. One that is to join its neighbours is a POINT_OPERATION. */
#ifndef CLFX_POINT_H
#define CLFX_POINT_H

#define POINT_ROWS 4 /* for each work-item */

#ifdef __OPENCL_VERSION__
#include "kernels/pixel/surface.cl"

#define POINT_PASS(program, name, Params, function)                                                \
  __kernel void name(RECT, OUTPUT(out), INPUT(first), INPUT(last), const Params params) {          \
    int2 at = item_corner(rect, (int2)(1, POINT_ROWS));                                            \
    _Pragma("unroll 1") for (int row = 0; row < POINT_ROWS && inside(rect, at); row++, at.y++) {   \
      const Rgba a = as_rgba(load(SURFACE(first), at));                                            \
      const Rgba b = last == first ? a : as_rgba(load(SURFACE(last), at));                         \
      store(SURFACE(out), at, from_rgba(function(a, b, params)));                                  \
    }                                                                                              \
  }

#define POINT_PASS_OF_FOUR(program, name, Params, function)                                        \
  __kernel void name(RECT, OUTPUT(out), INPUT(a), INPUT(b), INPUT(c), INPUT(d),                    \
                     const Params params) {                                                        \
    const int2 at = item_corner(rect, 1);                                                          \
    if (inside(rect, at))                                                                          \
      store(SURFACE(out), at,                                                                      \
            from_rgba(function(as_rgba(load(SURFACE(a), at)), as_rgba(load(SURFACE(b), at)),       \
                               as_rgba(load(SURFACE(c), at)), as_rgba(load(SURFACE(d), at)),       \
                               params)));                                                          \
  }

#else
#include "kernels/api/launch.h"
#include "kernels/pixel/writer.h"

/* Defines a pass whose one kernel takes the output, the first and last inputs, and the params.
 * The rest are further fields of its ClfxKernelCall. */
#define SIMPLE_PASS(program_name, id, Params, ...)                                                 \
  static void id##_device(ClfxLaunch *launch) {                                                    \
    launch->run(launch, &(ClfxKernelCall){                                                         \
                            .program = (program_name),                                             \
                            .kernel = #id,                                                         \
                            .rect = launch->rect,                                                  \
                            .surfaces = {&launch->output, &launch->inputs[0], launch->original},   \
                            CLFX_PARAMS((const Params *)launch->node->params),                     \
                            __VA_ARGS__});                                                         \
  }                                                                                                \
  static const ClfxPass id##_pass = {.name = #id, .cpu = id##_cpu, .device = id##_device};

#define POINT_PASS(program, name, Params, function)                                                \
  static void name##_cpu(ClfxTile *tile) {                                                         \
    const Params params = *(const Params *)tile->node->params;                                     \
    const int last_input = tile->node->n_inputs - 1, width = tile->rect.width;                     \
    ClfxReader first = clfx_reader_new(tile, 0, 1);                                                \
    ClfxReader last = last_input ? clfx_reader_new(tile, last_input, 1) : first;                   \
    ClfxWriter writer = clfx_writer_new(tile);                                                     \
    const ClfxLines out = writer.row;                                                              \
    for (int row = 0; row < tile->rect.height; row++) {                                            \
      const ClfxLines a = clfx_reader_row(&first, row), b = clfx_reader_row(&last, row);           \
      for (int x = 0; x < width; x += LANES)                                                       \
        clfx_lines_set_pixel(                                                                      \
            &out, 0, x, function(clfx_lines_pixel(&a, 0, x), clfx_lines_pixel(&b, 0, x), params)); \
      clfx_writer_store(&writer, row);                                                             \
    }                                                                                              \
  }                                                                                                \
  SIMPLE_PASS(program, name, Params, .item_height = POINT_ROWS)

#define POINT_PASS_OF_FOUR(program_name, id, Params, function)                                     \
  static void id##_cpu(ClfxTile *tile) {                                                           \
    const Params params = *(const Params *)tile->node->params;                                     \
    const gboolean has_fourth = tile->node->n_inputs == 4;                                         \
    ClfxReader readers[] = {clfx_reader_new(tile, 0, 1), clfx_reader_new(tile, 1, 1),              \
                            clfx_reader_new(tile, 2, 1),                                           \
                            clfx_reader_new(tile, 2 + has_fourth, 1)};                             \
    ClfxWriter writer = clfx_writer_new(tile);                                                     \
    const ClfxLines out = writer.row;                                                              \
    for (int row = 0; row < tile->rect.height; row++) {                                            \
      const ClfxLines a = clfx_reader_row(&readers[0], row),                                       \
                      b = clfx_reader_row(&readers[1], row),                                       \
                      c = clfx_reader_row(&readers[2], row),                                       \
                      d = has_fourth ? clfx_reader_row(&readers[3], row) : c;                      \
      for (int x = 0, width = tile->rect.width; x < width; x += LANES)                             \
        clfx_lines_set_pixel(&out, 0, x,                                                           \
                             function(clfx_lines_pixel(&a, 0, x), clfx_lines_pixel(&b, 0, x),      \
                                      clfx_lines_pixel(&c, 0, x), clfx_lines_pixel(&d, 0, x),      \
                                      params));                                                    \
      clfx_writer_store(&writer, row);                                                             \
    }                                                                                              \
  }                                                                                                \
  static void id##_device(ClfxLaunch *launch) {                                                    \
    const ClfxSurface *in = launch->inputs;                                                        \
    launch->run(launch, &(ClfxKernelCall){.program = (program_name),                               \
                                          .kernel = #id,                                           \
                                          .rect = launch->rect,                                    \
                                          .surfaces = {&launch->output, &in[0], &in[1], &in[2],    \
                                                       launch->original},                          \
                                          CLFX_PARAMS((const Params *)launch->node->params)});     \
  }                                                                                                \
  static const ClfxPass id##_pass = {.name = #id, .cpu = id##_cpu, .device = id##_device};

#endif

#define POINT_PASS_OF_THREE(program, name, Params, function)                                       \
  INLINE Rgba name##_of_four(Rgba a, Rgba b, Rgba c, UNUSED Rgba same, Params params) {            \
    return function(a, b, c, params);                                                              \
  }                                                                                                \
  POINT_PASS_OF_FOUR(program, name, Params, name##_of_four)

/* For passes that have no parameters: a kernel's arguments cannot be empty structs. */
typedef struct {
  int none;
} NoParams;

#endif
