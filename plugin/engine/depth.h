/* For a dialog's click to focus. */
#pragma once

#include "plugin/engine/job.h"

/* The depth, 0..1, that lens-blur sees at pixel x, y of `source`. It reads one pixel of a guide of
 * integers, and of one of floats all that lies over the source. */
gboolean clfx_depth_at(const ClfxSource *source, const ClfxGuide *guide, int x, int y,
                       double *depth, GError **error);
