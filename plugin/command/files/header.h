/* What a file's first bytes say and libvips does not pass on: who should load it, and what it
 * holds besides the pixels that a loader gives. */
#pragma once

#include "plugin/command/files/color.h"

/* What a file may hold that its result does not. */
typedef enum {
  CLFX_LOSS_NONE,
  CLFX_LOSS_PAGES,
  CLFX_LOSS_LAYERS,
  CLFX_LOSS_COLOR_MODEL,
  CLFX_LOSS_CHANNELS,
  CLFX_LOSS_PRECISION,
  CLFX_LOSS_UNKNOWN, /* there is no telling */
} ClfxLoss;

typedef enum { CLFX_ONE_PAGE, CLFX_PAGES, CLFX_FRAMES } ClfxPaging;

typedef struct {
  gboolean recognized;
  const char *loader; /* a libvips operation, or NULL for GIMP */
  ClfxPaging paging;  /* of the loader */
  ClfxLoss loss;
  gboolean more_frames; /* the file has pages or frames that the loader does not give */
  gboolean cut_short;
  gboolean is_upright;     /* the loader turns it, whatever its Exif data says */
  gboolean is_upside_down; /* the loader gives the rows as they are stored, from the bottom */
  gboolean linear;
  gint64 width, height; /* 0 if that is left to the loader */
  int jpeg_quality;     /* the least from 90 up that is as fine as this JPEG; 0 for other files */
  int white;            /* a PNM's largest sample */

  /* A colour space that is given without a profile. A `gamma` of 0 is the sRGB curve. */
  gboolean has_primaries;
  ClfxPrimaries primaries;
  double gamma;

  GPtrArray *png_texts; /* of GBytes: whole chunks */
} ClfxHeader;

void clfx_header_read(ClfxHeader *header, GBytes *bytes, const char *path);
void clfx_header_clear(ClfxHeader *header);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClfxHeader, clfx_header_clear)
