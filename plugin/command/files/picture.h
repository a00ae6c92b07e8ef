/* A file's content, whichever program has loaded it. */
#pragma once

#include "plugin/command/files/header.h"
#include "plugin/command/files/metadata.h"

typedef struct {
  GPtrArray *pages;       /* of ClfxPage; at least one */
  GPtrArray *layers;      /* of ClfxPage: those that were asked for, and that a layered file has */
  ClfxMetadata *metadata; /* may be NULL */
  ClfxLoss loss;
  gboolean more_frames; /* than `pages` has */
  GArray *delays;       /* of int: each frame's milliseconds; NULL unless it is an animation */
  int loops;
  int jpeg_quality;     /* see ClfxHeader */
  double resolution[2]; /* pixels a millimetre */
} ClfxPicture;

typedef struct {
  const GPtrArray *layers; /* names, or NULL */
  int least_side; /* the longer side is needed at no more than this many pixels; 0: at its own */
} ClfxWish;

/* Reads the headers. The pages are not decoded yet, unless it took GIMP to open the file. */
ClfxPicture *clfx_picture_open(const char *path, ClfxWish wish, GError **error);
void clfx_picture_free(ClfxPicture *picture);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClfxPicture, clfx_picture_free)
