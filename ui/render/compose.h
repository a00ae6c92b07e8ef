/* Turns a result into the picture that GIMP would show once it had merged it. */
#pragma once

#include "ui/render/scene.h"
#include "ui/render/tones.h"

typedef struct ClfxComposer ClfxComposer;

ClfxComposer *clfx_composer_new(const ClfxScene *scene, const ClfxTones *tones);
void clfx_composer_free(ClfxComposer *composer);

/* The part of a view that a filter can change. */
ClfxRect clfx_scene_selected_part(const ClfxScene *scene, ClfxFrameView view);

/* Both return the view in CLFX_RGBA, in the monitor's colours, or NULL for lack of memory. */
GBytes *clfx_composer_before(ClfxComposer *composer, ClfxFrameView view, GError **error);
/* `result` is at `scale` times the drawable's size, and covers the view's selected part. */
GBytes *clfx_composer_after(ClfxComposer *composer, ClfxFrameView view, const ClfxPixels *result,
                            double scale, GError **error);
