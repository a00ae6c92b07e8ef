/* Finds what a recipe names as guides and masks, for one input. */
#pragma once

#include "plugin/command/batch.h"
#include "plugin/command/files/picture.h"

/* A ClfxPage for each of `names`, with that name. A name stands for the first of: a drawable that
 * the plug-in sent, a layer, a TIFF's page, and a file. Pages that serve as guides leave the
 * picture, unless none would be left. */
GPtrArray *clfx_find_guides(const ClfxBatch *batch, const char *input, ClfxPicture *picture,
                            const GPtrArray *names, GError **error);
