/* What clicks and drags in a preview do to the step that is being edited. */
#pragma once

#include "kernels/api/filter.h"
#include "ui/preview/viewport.h"

#include <gdk/gdk.h>

/* A movement, in pixels of the drawable and in degrees anticlockwise. */
typedef struct {
  double length, angle;
} ClfxLine;

/* As in a step's values; each may be NULL. */
typedef struct {
  const ClfxMatrix *on, *off, *box;
} ClfxMarks;

/* A function that is NULL leaves its gesture out. A point is in fractions of the drawable. */
typedef struct {
  void *data;

  /* A click at (x, y) in the drawable's pixels. */
  void (*click)(void *data, ClfxPoint at, GdkModifierType modifiers);
  /* The last click has turned out to be half of a double click, which only zooms. */
  void (*retract_click)(void *data);

  /* Up to two crosses that can be dragged. A line joins two. */
  int n_points;
  ClfxPoint (*get_point)(void *data, int index);
  void (*set_point)(void *data, int index, ClfxPoint point);

  /* A line through the middle of the view. Its ends can be dragged, and Shift+drag draws it. */
  ClfxLine (*get_line)(void *data);
  void (*set_line)(void *data, ClfxLine line);

  /* A brush, which takes the left button from `click`. The radius and the path are in the
   * drawable's pixels, and the path is of ClfxPoint. */
  double (*get_radius)(void *data);
  void (*paint)(void *data, const GArray *path, GdkModifierType modifiers);

  /* Points and a box that mark an object. A drag draws the box, in place of panning. */
  ClfxMarks (*get_marks)(void *data);
  void (*set_box)(void *data, ClfxPoint a, ClfxPoint b);
} ClfxTool;
