/* A drawable's pixels, in their native format, through GimpPixelRgn.
 * libgimp has one pipe to GIMP: whatever is here, a source's `read` included, may run on only one
 * thread at a time, and not beside any other PDB call. gimp_plugin_enable_precision() comes first.
 */
#pragma once

#include "plugin/engine/job.h"

typedef struct ClfxDrawable ClfxDrawable;

/* Any layer, group, mask or channel, or an image's selection mask. Fails (CLFX_ERROR_INPUT) for an
 * ID that is no drawable's, and for indexed pixels. */
ClfxDrawable *clfx_drawable_open(gint32 id, GError **error);
void clfx_drawable_close(ClfxDrawable *drawable);

/* Valid until the drawable is closed. Its revision differs from every other drawable's. */
ClfxSource clfx_drawable_source(ClfxDrawable *drawable);

/* Writes to the shadow tiles, which change nothing until gimp_drawable_merge_shadow(). Each write
 * replaces every tile that it touches. */
ClfxSink clfx_drawable_shadow(ClfxDrawable *drawable);

/* The bounds of what is selected, in the drawable's coordinates: all of it where the image has no
 * selection, and empty where the selection misses it. The selection's own pixels are those of
 * gimp_image_get_selection(), whose corner is the canvas's. */
ClfxRect clfx_drawable_selected_region(gint32 id);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClfxDrawable, clfx_drawable_close)
