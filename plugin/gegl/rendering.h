/* A recipe over the pads of a GEGL node: the areas that it needs and affects, and its pixels.
 * Rectangles are in GEGL's coordinates, where an image's corner may lie anywhere. */
#pragma once

#include "plugin/gegl/kept-figures.h"

/* The name by which a step calls the aux pad. */
#define CLFX_AUX_GUIDE "aux"

typedef struct {
  GeglRectangle bounds;
  const Babl *format; /* NULL where nothing is connected */
} ClfxPad;

typedef struct {
  GeglBuffer *input, *aux, *output;
} ClfxBuffers;

typedef struct ClfxRendering ClfxRendering;

/* Takes the recipe, and borrows `kept` and `outlines`, which is as in kept-outlines.h. Fails on
 * whatever bad input running it would fail on. */
ClfxRendering *clfx_rendering_new(ClfxRecipe *recipe, ClfxPad input, ClfxPad aux,
                                  ClfxKeptFigures *kept, char **outlines, GError **error);
void clfx_rendering_free(ClfxRendering *rendering);

gboolean clfx_rendering_is_neutral(const ClfxRendering *rendering);

/* The result's format: the input's if the engine can store that, with alpha if a step adds it. */
const Babl *clfx_rendering_format(const ClfxRendering *rendering);

/* The input that `area` of the result depends on, and `area` itself. */
GeglRectangle clfx_rendering_needs(const ClfxRendering *rendering, GeglRectangle area);

/* What to compute and keep when `area` is asked for, so that later chunks repeat little work. */
GeglRectangle clfx_rendering_worthwhile_area(const ClfxRendering *rendering, GeglRectangle area);

/* Holds every pixel of the result that depends on `change` in the input. */
GeglRectangle clfx_rendering_affected_area(ClfxRendering *rendering, GeglRectangle change);

/* After a change to the aux pad's pixels. */
void clfx_rendering_measure_again(ClfxRendering *rendering);

gboolean clfx_rendering_run(ClfxRendering *rendering, ClfxBuffers buffers, GeglRectangle area,
                            GError **error);
