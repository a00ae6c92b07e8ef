/* The controls of one step, built from its filter's declaration. */
#pragma once

#include "ui/preview/preview.h"
#include "ui/toolkit/widgets.h"

/* Edits `step` in place, and tells `edited`; destroy the widget before the step is freed. If the
 * step has colours, clicks in `preview` pick them for as long as the widget lives. */
GtkWidget *clfx_step_editor_new(ClfxHost *host, ClfxPreview *preview, ClfxStep *step,
                                ClfxListener edited);
