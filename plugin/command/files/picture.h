/* A file's content, whichever program has loaded it. */
#pragma once

#include "plugin/command/files/header.h"
#include "plugin/command/files/metadata.h"

typedef struct {
  GPtrArray *pages;       /* of ClfxPage; at least one */
  GPtrArray *layers;      /* of ClfxPage: those that were asked for, and that a layered file has */
  ClfxMetadata *metadata; /* may be NULL */
  ClfxLoss loss;
  gboolean more_frames; /* the file has pages or frames that `pages` lacks */
  GArray *delays;       /* of int: each frame's milliseconds; NULL unless it is an animation */
  int loops;
  int jpeg_quality;     /* see ClfxHeader */
  double resolution[2]; /* pixels a millimetre */
} ClfxPicture;

typedef struct {
  const GPtrArray *layers; /* names, or NULL */
  int least_side;    /* a loader may shrink, but not the longer side below this; 0: full size */
  gboolean unturned; /* as in ClfxPage */
} ClfxWish;

/* Reads the headers, or has GIMP convert the file. Each page still needs clfx_page_decode(). */
ClfxPicture *clfx_picture_open(const char *path, ClfxWish wish, GError **error);
void clfx_picture_free(ClfxPicture *picture);

/* The pages must fit the format, and all but a TIFF's must be alike. `path` need not have an
 * extension: the format is that of `name`. A `quality` of 0 is the format's default. */
gboolean clfx_picture_save(const ClfxPicture *picture, const char *path, const char *name,
                           int quality, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClfxPicture, clfx_picture_free)
