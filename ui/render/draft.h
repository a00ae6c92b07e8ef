/* A draft is a request's job made small, for a quick first frame: the sources are reduced, and
 * lengths in the recipe shrink with them. Only the parts that the job needs are ever reduced. */
#pragma once

#include "ui/render/scene.h"
#include "ui/render/tones.h"

typedef struct ClfxDraft ClfxDraft;

ClfxDraft *clfx_draft_new(const ClfxPixels *drawable, const ClfxTones *tones);
void clfx_draft_free(ClfxDraft *draft);

/* Describes the job for `region` of the drawable at `scale`, without touching a pixel. The job is
 * valid until the next call, and may be forecast. `placed` is where its result lies, at `scale`. */
ClfxJob *clfx_draft_plan(ClfxDraft *draft, const ClfxFrameRequest *request, ClfxRect region,
                         double scale, ClfxRect *placed);

gboolean clfx_draft_fits_memory(const ClfxDraft *draft);

/* Gives the planned job its pixels. What earlier drafts reduced to the same scale is reused. */
gboolean clfx_draft_fill(ClfxDraft *draft, GError **error);
