/* From filtered pages to pages that the result's format can hold. */
#pragma once

#include "plugin/command/batch.h"
#include "plugin/command/files/picture.h"

/* Keeps only the first page, and sets `more_frames`, unless the format can hold all the pages. */
void clfx_export_choose_pages(ClfxPicture *picture, const ClfxFileFormat *file);

/* Fails if the result would hold less than the input that it is about to replace. */
gboolean clfx_export_check_replacing(const ClfxBatch *batch, const ClfxPicture *picture,
                                     const ClfxFileFormat *file, GError **error);

/* Converts the colours and the samples, and leaves the page decoded, with the profile to embed.
 * Sets `*now_srgb` if the colours were in another space before. */
gboolean clfx_export_page(const ClfxBatch *batch, ClfxPage *page, const ClfxFileFormat *file,
                          gboolean *now_srgb, GError **error);
