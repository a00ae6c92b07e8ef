/* A draft is a request's job made small, for a quick first frame: the sources are cut down to the
 * surroundings of the view and reduced, and lengths in the recipe shrink with them. */
#pragma once

#include "ui/render/scene.h"
#include "ui/render/tones.h"

typedef struct ClfxDraft ClfxDraft;

ClfxDraft *clfx_draft_new(const ClfxPixels *drawable, const ClfxTones *tones);
void clfx_draft_free(ClfxDraft *draft);

/* Describes the job for `region` of the drawable at `scale`, without touching a pixel. It is valid
 * until the next call, and may be forecast. `placed` is where its result lies, at that scale. */
ClfxJob *clfx_draft_plan(ClfxDraft *draft, const ClfxFrameRequest *request, ClfxRect region,
                         double scale, ClfxRect *placed);

/* Gives the planned job its sources, from the last draft's where they are the same. */
gboolean clfx_draft_fill(ClfxDraft *draft, const ClfxFrameRequest *request, GError **error);
