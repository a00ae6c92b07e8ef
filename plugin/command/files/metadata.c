#include "plugin/command/files/metadata.h"

#include "plugin/command/files/supervision.h"
#include "plugin/recipe/input-error.h"

#include <fnmatch.h>
#include <gexiv2/gexiv2.h>
#include <math.h>
#include <string.h>
#include <zlib.h>

#define SEGMENT_BYTES 65000 /* what one JPEG segment holds, with room for its headers */
#define PNG_HEADER_BYTES 33 /* the signature and the IHDR chunk */
#define MILLIMETRES_PER_INCH 25.4
#define EXIF_PREFIX "Exif\0"
#define XMP_PREFIX "http://ns.adobe.com/xap/1.0/"

struct ClfxMetadata {
  GExiv2Metadata *tags;
  GBytes *source;       /* that Exiv2 has read them from */
  GPtrArray *png_texts; /* may be NULL */
};

static void append_segment(GByteArray *jpeg, const char *prefix, size_t prefix_length,
                           const void *bytes, size_t length) {
  const size_t total = 2 + prefix_length + length;
  if (length > SEGMENT_BYTES)
    clfx_warn("%s", _("Some of its metadata is too large to be kept."));
  if (!length || length > SEGMENT_BYTES)
    return;
  g_byte_array_append(jpeg, (const guint8[]){0xff, 0xe1, total >> 8, total & 0xff}, 4);
  g_byte_array_append(jpeg, (const guint8 *)prefix, (guint)prefix_length);
  g_byte_array_append(jpeg, bytes, (guint)length);
}

/* Wraps Exif and XMP data in a JPEG of one pixel: neither libvips nor Exiv2 parses them bare. */
static GBytes *carrier_of(const guint8 *exif, size_t exif_length, const void *xmp,
                          size_t xmp_length) {
  /* Formats differ in what they put before the byte order. */
  for (; exif_length > 2 && memcmp(exif, "II", 2) != 0 && memcmp(exif, "MM", 2) != 0; exif_length--)
    exif++;
  g_autoptr(VipsImage) pixel = NULL;
  g_autofree void *plain = NULL;
  size_t length = 0;
  GByteArray *jpeg = g_byte_array_new();
  if (vips_black(&pixel, 1, 1, NULL) == 0 &&
      vips_jpegsave_buffer(pixel, &plain, &length, "strip", TRUE, NULL) == 0) {
    g_byte_array_append(jpeg, plain, 2);
    append_segment(jpeg, EXIF_PREFIX, sizeof EXIF_PREFIX, exif, exif_length);
    append_segment(jpeg, XMP_PREFIX, sizeof XMP_PREFIX, xmp, xmp_length);
    g_byte_array_append(jpeg, (guint8 *)plain + 2, (guint)length - 2);
  }
  return g_byte_array_free_to_bytes(jpeg);
}

static const void *blob_of(VipsImage *image, const char *field, size_t *length) {
  const void *bytes = NULL;
  if (vips_image_get_typeof(image, field))
    vips_image_get_blob(image, field, &bytes, length);
  return bytes;
}

static GBytes *carrier_from(VipsImage *image) {
  size_t exif_length = 0, xmp_length = 0;
  const void *exif = blob_of(image, VIPS_META_EXIF_NAME, &exif_length);
  const void *xmp = blob_of(image, VIPS_META_XMP_NAME, &xmp_length);
  return carrier_of(exif, exif_length, xmp, xmp_length);
}

/* Takes `source`. */
static gboolean open_tags(ClfxMetadata *metadata, GBytes *source) {
  g_clear_object(&metadata->tags);
  g_clear_pointer(&metadata->source, g_bytes_unref);
  metadata->tags = gexiv2_metadata_new();
  metadata->source = source;
  return gexiv2_metadata_open_buf(metadata->tags, g_bytes_get_data(source, NULL),
                                  (glong)g_bytes_get_size(source), NULL);
}

static gboolean has_tags(GExiv2Metadata *tags) {
  g_autofree char *comment = gexiv2_metadata_try_get_comment(tags, NULL);
  return gexiv2_metadata_has_exif(tags) || gexiv2_metadata_has_xmp(tags) ||
         gexiv2_metadata_has_iptc(tags) || (comment && *comment);
}

ClfxMetadata *clfx_metadata_read(GBytes *file, VipsImage *image, GPtrArray *png_texts) {
  static gboolean started = FALSE;
  started = started || gexiv2_initialize();
  ClfxMetadata *metadata = g_new0(ClfxMetadata, 1);
  metadata->png_texts = png_texts && png_texts->len ? g_ptr_array_ref(png_texts) : NULL;
  const gboolean opened = open_tags(metadata, g_bytes_ref(file));
  const gboolean libvips_has_more = (vips_image_get_typeof(image, VIPS_META_EXIF_NAME) &&
                                     !(opened && gexiv2_metadata_has_exif(metadata->tags))) ||
                                    (vips_image_get_typeof(image, VIPS_META_XMP_NAME) && !opened);
  const gboolean usable = libvips_has_more || (!opened && metadata->png_texts)
                              ? open_tags(metadata, carrier_from(image))
                              : opened;
  if (usable && (metadata->png_texts || has_tags(metadata->tags)))
    return metadata;
  if (!usable && libvips_has_more)
    clfx_warn("%s", _("Its metadata is damaged, and was left out."));
  clfx_metadata_free(metadata);
  return NULL;
}

void clfx_metadata_free(ClfxMetadata *metadata) {
  g_object_unref(metadata->tags);
  g_bytes_unref(metadata->source);
  g_clear_pointer(&metadata->png_texts, g_ptr_array_unref);
  g_free(metadata);
}

static gboolean has_tag(const ClfxMetadata *metadata, const char *tag) {
  return gexiv2_metadata_try_has_tag(metadata->tags, tag, NULL);
}

char *clfx_metadata_text(const ClfxMetadata *metadata, const char *tag) {
  return has_tag(metadata, tag) ? gexiv2_metadata_try_get_tag_string(metadata->tags, tag, NULL)
                                : NULL;
}

char *clfx_metadata_xmp_packet(const ClfxMetadata *metadata) {
  return gexiv2_metadata_has_xmp(metadata->tags)
             ? gexiv2_metadata_try_generate_xmp_packet(metadata->tags, GEXIV2_USE_COMPACT_FORMAT, 0,
                                                       NULL)
             : NULL;
}

/* A chunk is its length, its type, the keyword and a zero, the rest, and a checksum. */
static const char *keyword_of(GBytes *chunk) {
  const char *keyword = (const char *)g_bytes_get_data(chunk, NULL) + 8;
  return memchr(keyword, 0, g_bytes_get_size(chunk) - 12) ? keyword : "";
}

static char *text_of(GBytes *chunk) {
  const char *start = g_bytes_get_data(chunk, NULL), *end = start + g_bytes_get_size(chunk) - 4;
  const char type = start[4], *at = start + 8 + strlen(keyword_of(chunk)) + 1;
  const gboolean is_packed = type == 'z' || (type == 'i' && *at);
  at += type == 'i' ? 2 : type == 'z';
  for (int field = 0; type == 'i' && field < 2 && at < end; field++) /* language, translation */
    at += strnlen(at, (size_t)(end - at)) + 1;
  if (at >= end)
    return NULL;
  uLongf length = SEGMENT_BYTES / 4;
  g_autofree char *text = is_packed ? g_malloc0(length + 1) : g_strndup(at, (size_t)(end - at));
  if (is_packed && uncompress((Bytef *)text, &length, (const Bytef *)at, (uLong)(end - at)) != Z_OK)
    return NULL;
  return type == 'i' ? g_steal_pointer(&text)
                     : g_convert(text, -1, "UTF-8", "ISO-8859-1", NULL, NULL, NULL);
}

/* For a result that is not a PNG. */
static void move_png_texts_to_exif(ClfxMetadata *metadata) {
  static const char *const tags[][2] = {{"Artist", "Exif.Image.Artist"},
                                        {"Author", "Exif.Image.Artist"},
                                        {"Copyright", "Exif.Image.Copyright"},
                                        {"Description", "Exif.Image.ImageDescription"},
                                        {"Comment", "Exif.Photo.UserComment"}};
  for (guint i = 0; metadata->png_texts && i < metadata->png_texts->len; i++) {
    GBytes *chunk = metadata->png_texts->pdata[i];
    for (size_t t = 0; t < G_N_ELEMENTS(tags); t++) {
      if (g_ascii_strcasecmp(keyword_of(chunk), tags[t][0]) != 0 || has_tag(metadata, tags[t][1]))
        continue;
      g_autofree char *text = text_of(chunk);
      if (text)
        gexiv2_metadata_try_set_tag_string(metadata->tags, tags[t][1], text, NULL);
    }
  }
}

static gboolean matches_any(const char *tag, const char *const *patterns) {
  while (*patterns && fnmatch(*patterns, tag, 0) != 0)
    patterns++;
  return *patterns != NULL;
}

/* A TIFF's first directory also says how its pixels are stored, and a thumbnail shows the picture
 * as it was before. */
static void drop_what_describes_the_input(ClfxMetadata *metadata) {
  static const char *const stale[] = {"Exif.Image*", "Exif.Thumbnail.*", "Exif.Sub*",
                                      "Exif.Mpf*",   "Exif.*Preview*",   NULL};
  static const char *const lasting[] = {
      "Exif.Image.Artist",   "Exif.Image.Copyright",    "Exif.Image.ImageDescription",
      "Exif.Image.Make",     "Exif.Image.Model",        "Exif.Image.DateTime*",
      "Exif.Image.Software", "Exif.Image.HostComputer", "Exif.Image.DocumentName",
      "Exif.Image.Rating*",  "Exif.Image.XP*",          NULL};
  g_auto(GStrv) tags = gexiv2_metadata_get_exif_tags(metadata->tags);
  for (char **tag = tags; *tag; tag++)
    if (matches_any(*tag, stale) && !matches_any(*tag, lasting))
      gexiv2_metadata_try_clear_tag(metadata->tags, *tag, NULL);
  gexiv2_metadata_try_clear_tag(metadata->tags, "Xmp.tiff.Orientation", NULL);
}

static void keep_only_copyright(ClfxMetadata *metadata) {
  static const char *const notices[] = {"Exif.Image.Copyright",        "Iptc.Envelope.CharacterSet",
                                        "Iptc.Application2.Copyright", "Xmp.dc.rights",
                                        "Xmp.xmpRights.Marked",        "Xmp.xmpRights.UsageTerms",
                                        "Xmp.xmpRights.WebStatement"};
  GStrv values[G_N_ELEMENTS(notices)] = {0};
  for (size_t i = 0; i < G_N_ELEMENTS(notices); i++)
    if (has_tag(metadata, notices[i]))
      values[i] = gexiv2_metadata_try_get_tag_multiple(metadata->tags, notices[i], NULL);
  gexiv2_metadata_clear(metadata->tags);
  for (size_t i = 0; i < G_N_ELEMENTS(notices); i++) {
    if (values[i] && values[i][0])
      gexiv2_metadata_try_set_tag_multiple(metadata->tags, notices[i], (const char **)values[i],
                                           NULL);
    g_strfreev(values[i]);
  }
  for (guint i = metadata->png_texts ? metadata->png_texts->len : 0; i-- > 0;)
    if (g_ascii_strcasecmp(keyword_of(metadata->png_texts->pdata[i]), "Copyright") != 0)
      g_ptr_array_remove_index(metadata->png_texts, i);
}

static void replace_number(ClfxMetadata *metadata, const char *tag, int number) {
  if (gexiv2_metadata_try_clear_tag(metadata->tags, tag, NULL))
    gexiv2_metadata_try_set_tag_long(metadata->tags, tag, number, NULL);
}

void clfx_metadata_update(ClfxMetadata *metadata, const ClfxBatchPreferences *preferences,
                          gboolean strip, const ClfxPage *result, int orientation,
                          gboolean now_srgb) {
  drop_what_describes_the_input(metadata);
  if (strip)
    keep_only_copyright(metadata);
  if (preferences->drop_exif)
    gexiv2_metadata_clear_exif(metadata->tags);
  if (preferences->drop_xmp)
    gexiv2_metadata_clear_xmp(metadata->tags);
  if (preferences->drop_iptc)
    gexiv2_metadata_clear_iptc(metadata->tags);
  if (orientation > 1)
    gexiv2_metadata_try_set_tag_long(metadata->tags, "Exif.Image.Orientation", orientation, NULL);
  replace_number(metadata, "Exif.Photo.PixelXDimension", result->image->Xsize);
  replace_number(metadata, "Exif.Photo.PixelYDimension", result->image->Ysize);
  if (now_srgb) {
    replace_number(metadata, "Exif.Photo.ColorSpace", 1);
    gexiv2_metadata_try_clear_tag(metadata->tags, "Exif.Iop.InteroperabilityIndex", NULL);
  }
}

/* libvips keeps only those Exif tags that also have a field of their own on the image. */
static void *copy_exif_field(G_GNUC_UNUSED VipsImage *from, const char *field, GValue *value,
                             void *to) {
  if (g_str_has_prefix(field, "exif-") || g_str_equal(field, VIPS_META_ORIENTATION))
    vips_image_set(to, field, value);
  return NULL;
}

void clfx_metadata_attach(ClfxMetadata *metadata, VipsImage *image) {
  move_png_texts_to_exif(metadata);
  g_autofree char *xmp = clfx_metadata_xmp_packet(metadata);
  if (xmp)
    vips_image_set_blob_copy(image, VIPS_META_XMP_NAME, xmp, strlen(xmp));
  g_autoptr(GBytes) exif =
      gexiv2_metadata_get_exif_data(metadata->tags, GEXIV2_BYTE_ORDER_LITTLE, NULL);
  if (!exif)
    return;
  g_autoptr(GBytes) carrier =
      carrier_of(g_bytes_get_data(exif, NULL), g_bytes_get_size(exif), NULL, 0);
  g_autoptr(VipsImage) parsed = NULL;
  if (vips_jpegload_buffer((void *)g_bytes_get_data(carrier, NULL), g_bytes_get_size(carrier),
                           &parsed, NULL) == 0)
    vips_image_map(parsed, copy_exif_field, image);
}

static gboolean insert_png_texts(const GPtrArray *texts, const char *path, GError **error) {
  g_autofree char *bytes = NULL;
  size_t length = 0;
  if (!g_file_get_contents(path, &bytes, &length, error))
    return FALSE;
  g_autoptr(GString) png = g_string_new_len(bytes, (gssize)MIN(length, PNG_HEADER_BYTES));
  const size_t header = png->len;
  for (guint i = 0; i < texts->len; i++)
    g_string_append_len(png, g_bytes_get_data(texts->pdata[i], NULL),
                        (gssize)g_bytes_get_size(texts->pdata[i]));
  g_string_append_len(png, bytes + header, (gssize)(length - header));
  return g_file_set_contents_full(path, png->str, (gssize)png->len, G_FILE_SET_CONTENTS_NONE, 0666,
                                  error);
}

/* libvips writes a JPEG's resolution only into the Exif data that Exiv2 replaces. */
static void prepare_for_jpeg(ClfxMetadata *metadata, VipsImage *image) {
  enum { INCH = 2 };
  const char *const tags[] = {"Exif.Image.XResolution", "Exif.Image.YResolution"};
  const double resolutions[] = {image->Xres, image->Yres};
  for (size_t i = 0; i < G_N_ELEMENTS(tags); i++)
    gexiv2_metadata_try_set_exif_tag_rational(
        metadata->tags, tags[i], (int)lround(resolutions[i] * MILLIMETRES_PER_INCH), 1, NULL);
  gexiv2_metadata_try_set_tag_long(metadata->tags, "Exif.Image.ResolutionUnit", INCH, NULL);
  g_autofree char *xmp = clfx_metadata_xmp_packet(metadata);
  if (xmp && strlen(xmp) > SEGMENT_BYTES) {
    clfx_warn("%s", _("Some of its metadata is too large to be kept."));
    gexiv2_metadata_clear_xmp(metadata->tags);
  }
}

gboolean clfx_metadata_embed(ClfxMetadata *metadata, const char *path, ClfxWriter writer,
                             VipsImage *image, GError **error) {
  const gboolean keeps_texts = writer == CLFX_WRITER_PNG && metadata->png_texts;
  if (keeps_texts)
    gexiv2_metadata_clear_comment(metadata->tags); /* it is one of the texts */
  else
    move_png_texts_to_exif(metadata);
  if (writer == CLFX_WRITER_JPEG)
    prepare_for_jpeg(metadata, image);
  /* Except in a TIFF, libvips writes a minimal Exif block, which even no tags must replace. */
  const gboolean is_needless = writer == CLFX_WRITER_TIFF && !has_tags(metadata->tags);
  if ((is_needless || gexiv2_metadata_save_file(metadata->tags, path, error)) &&
      (!keeps_texts || insert_png_texts(metadata->png_texts, path, error)))
    return TRUE;
  g_prefix_error(error, "%s ", _("Its metadata cannot be written:"));
  return FALSE;
}
