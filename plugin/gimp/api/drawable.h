/* A drawable's pixels, in their native format, through GimpPixelRgn in GIMP 2.10 and GEGL in
 * GIMP 3. libgimp has one pipe to GIMP: whatever is here, a source's `read` included, may run on
 * only one thread at a time, and not beside any other PDB call.  */
#pragma once

#include "plugin/engine/job.h"
#include "plugin/gimp/api/api.h"

typedef struct ClfxDrawable ClfxDrawable;

/* Any layer, group, mask or channel, or an image's selection mask. Fails (CLFX_ERROR_INPUT) for an
 * ID that is no drawable's, and for indexed pixels. */
ClfxDrawable *clfx_drawable_open(ClfxItem item, GError **error);
void clfx_drawable_close(ClfxDrawable *drawable);

/* Valid until the drawable is closed. Its revision differs from every other drawable's. */
ClfxSource clfx_drawable_source(ClfxDrawable *drawable);

/* Writes to the shadow tiles, which change nothing until gimp_drawable_merge_shadow(). Each write
 * replaces every tile that it touches. */
ClfxSink clfx_drawable_shadow(ClfxDrawable *drawable);

/* The bounds of what is selected, in the drawable's coordinates: all of it where the image has no
 * selection, and empty where the selection misses it. The selection's own pixels are those of
 * gimp_image_get_selection(), whose corner is the canvas's. */
static inline ClfxRect clfx_drawable_selected_region(ClfxItem item) {
  ClfxRect region;
  if (!gimp_drawable_mask_intersect(item, &region.x, &region.y, &region.width, &region.height))
    return (ClfxRect){0};
  return region;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClfxDrawable, clfx_drawable_close)
