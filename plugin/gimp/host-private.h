/* What the host-*.c files, which implement ui/host.h for GIMP, share. */
#pragma once

#include "ui/host.h"

#include <libgimp/gimp.h>
#include <libgimp/gimpui.h>

struct ClfxHost {
  gint32 image, drawable;
  GPtrArray *opened;             /* of ClfxDrawable */
  GimpColorTransform *transform; /* to the monitor's colours, or NULL */
  guint8 greys[256][4];          /* the same, for a grey profile */
};
