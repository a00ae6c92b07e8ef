/* Makes a preview's frames, on the calling thread. One thread at a time may use a renderer. */
#pragma once

#include "ui/render/scene.h"

#include <gio/gio.h>

typedef enum {
  CLFX_FRAME_ORIGINAL, /* no filter yet */
  CLFX_FRAME_DRAFT,
  CLFX_FRAME_SETTLED, /* from the true, full-size result */
} ClfxFrameKind;

typedef struct {
  ClfxFrameKind kind;
  ClfxFrameView view;
  GBytes *before, *after; /* the view in CLFX_RGBA; after an error, `after` or both are NULL */
  char *device;           /* NULL where nothing had to be computed */
  char *notice;           /* why the chosen device was not used, the first time; or NULL */
  float measured[CLFX_MAX_STEPS]; /* by step, from this or an earlier settled frame; 0 for none */
  ClfxRecipe *found;              /* the request's recipe with its outlines, or NULL */
  double seconds;
  GError *error;
} ClfxFrame;

void clfx_frame_free(ClfxFrame *frame);

typedef struct ClfxRenderer ClfxRenderer;

ClfxRenderer *clfx_renderer_new(const ClfxScene *scene);
void clfx_renderer_free(ClfxRenderer *renderer);

/* Ends a search for a new object, which a frame's cancellable does not. Thread-safe. */
void clfx_renderer_stop(ClfxRenderer *renderer);

/* Whether, going by earlier frames, the settled frame will keep the user waiting. */
gboolean clfx_renderer_is_slow(ClfxRenderer *renderer, const ClfxFrameRequest *request);

ClfxFrame *clfx_renderer_render(ClfxRenderer *renderer, const ClfxFrameRequest *request,
                                ClfxFrameKind kind, GCancellable *cancellable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClfxFrame, clfx_frame_free)
