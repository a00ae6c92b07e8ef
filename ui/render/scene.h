/* What a preview shows: a drawable, what shapes its result, and the part that is in view. */
#pragma once

#include "ui/render/pixels.h"

/* From the image's colours to the monitor's, in place, on CLFX_RGBA. Called on several threads. */
typedef struct {
  void (*apply)(void *data, guint8 *rgba, size_t count); /* NULL where they are the same */
  void *data;
} ClfxScreenTransform;

/* Rectangles are in the drawable's coordinates. Pixels outlive the renderer, and never change. */
typedef struct {
  const ClfxPixels *drawable;
  const ClfxPixels *selection; /* over its bounds; NULL: everything is selected */
  gboolean locked[4];          /* the components, of RGBA, that a filter cannot change */
  ClfxScreenTransform to_screen;
} ClfxScene;

typedef struct {
  char *name;
  const ClfxPixels *pixels;
} ClfxSceneGuide;

/* The guide as a job takes it. */
static inline ClfxGuide clfx_scene_guide_source(const ClfxSceneGuide *guide, guint64 revision) {
  const ClfxPixels *pixels = guide->pixels;
  return (ClfxGuide){guide->name, clfx_pixels_source(pixels, revision), pixels->rect.x,
                     pixels->rect.y};
}

typedef struct {
  double zoom;
  ClfxRect rect; /* in the zoomed drawable */
} ClfxFrameView;

static inline gboolean clfx_frame_view_equal(ClfxFrameView a, ClfxFrameView b) {
  return a.zoom == b.zoom && clfx_rect_equal(a.rect, b.rect);
}

typedef struct {
  ClfxFrameView view;
  ClfxRecipe *recipe; /* NULL: only the unfiltered picture */
  GPtrArray
      *guides; /* of ClfxSceneGuide: those that the recipe names. They outlive the renderer. */
} ClfxFrameRequest;
