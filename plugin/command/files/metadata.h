/* Exif, XMP and IPTC data, comments and PNG texts, from an input to its result. Exiv2 reads and
 * writes them, because libvips has no Exif for TIFF, and drops the tags that it does not know. */
#pragma once

#include "plugin/batch/messages.h"
#include "plugin/command/files/formats.h"
#include "plugin/command/files/page.h"

typedef struct ClfxMetadata ClfxMetadata;

/* `image` is what libvips made of the same file. `png_texts` may be NULL. Returns NULL if the file
 * has no metadata. */
ClfxMetadata *clfx_metadata_read(GBytes *file, VipsImage *image, GPtrArray *png_texts);
void clfx_metadata_free(ClfxMetadata *metadata);

/* The value of a tag such as "Exif.Image.Artist", or NULL. */
char *clfx_metadata_text(const ClfxMetadata *metadata, const char *tag);
char *clfx_metadata_xmp_packet(const ClfxMetadata *metadata);

/* Drops what is not wanted, and what is no longer true of `result`. `orientation` is the tag's new
 * value, and `now_srgb` says that the colours were converted. */
void clfx_metadata_update(ClfxMetadata *metadata, const ClfxBatchPreferences *preferences,
                          gboolean strip, const ClfxPage *result, int orientation,
                          gboolean now_srgb);

/* For a format that Exiv2 cannot write: puts the data on the image that libvips is about to save.
 */
void clfx_metadata_attach(ClfxMetadata *metadata, VipsImage *image);

/* Rewrites a JPEG, PNG, TIFF or WebP file with the data. `image` gives the resolution. */
gboolean clfx_metadata_embed(ClfxMetadata *metadata, const char *path, ClfxWriter writer,
                             VipsImage *image, GError **error);
