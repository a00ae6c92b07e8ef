#include "plugin/command/files/picture.h"

#include "plugin/command/files/converter.h"
#include "plugin/command/files/supervision.h"
#include "plugin/command/files/tiff.h"
#include "plugin/command/staging.h"
#include "plugin/recipe/input-error.h"

#include <errno.h>
#include <stdio.h>

#define LEAST_JPEG_QUALITY 90 /* GIMP's own default */
#define LOSSY_QUALITY 95
#define PNG_COMPRESSION 6 /* zlib's default */

typedef struct {
  const ClfxPicture *picture;
  const ClfxPage *first;
  ClfxWriter writer;
  int quality;      /* 0: lossless, where the format can be */
  gboolean is_bare; /* has neither a profile nor metadata */
} Saving;

static VipsInterpretation interpretation_of(ClfxFormat format) {
  if (format.type == CLFX_U16)
    return format.colors == 1 ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_RGB16;
  if (format.colors == 1)
    return VIPS_INTERPRETATION_B_W;
  return format.type == CLFX_FLOAT ? VIPS_INTERPRETATION_scRGB : VIPS_INTERPRETATION_sRGB;
}

static void on_progress(void) {
  clfx_tell_alive();
}

/* libvips takes several pages as one tall image. */
static VipsImage *assemble(const Saving *saving) {
  const ClfxPicture *picture = saving->picture;
  g_autofree VipsImage **images = g_new(VipsImage *, picture->pages->len);
  for (guint i = 0; i < picture->pages->len; i++)
    images[i] = ((const ClfxPage *)picture->pages->pdata[i])->image;
  g_autoptr(VipsImage) joined = picture->pages->len == 1 ? g_object_ref(images[0]) : NULL;
  VipsImage *image = NULL;
  if ((!joined &&
       vips_arrayjoin(images, &joined, (int)picture->pages->len, "across", 1, NULL) != 0) ||
      vips_copy(joined, &image, "interpretation", interpretation_of(saving->first->format), "xres",
                picture->resolution[0], "yres", picture->resolution[1], NULL) != 0)
    return NULL;
  vips_image_set_string(image, VIPS_META_RESOLUTION_UNIT, "in");
  vips_image_set_int(image, VIPS_META_PAGE_HEIGHT, images[0]->Ysize);
  if (picture->delays && picture->pages->len > 1) {
    vips_image_set_array_int(image, "delay", (int *)picture->delays->data,
                             (int)picture->delays->len);
    vips_image_set_int(image, "loop", picture->loops);
  }
  GBytes *profile = saving->first->profile;
  if (profile)
    vips_image_set_blob_copy(image, VIPS_META_ICC_NAME, g_bytes_get_data(profile, NULL),
                             g_bytes_get_size(profile));
  vips_image_set_progress(image, TRUE);
  g_signal_connect(image, "eval", G_CALLBACK(on_progress), NULL);
  return image;
}

static int save_tiff(const Saving *saving, VipsImage *image, const char *path) {
  const VipsForeignTiffPredictor predictor = clfx_sample_is_integer(saving->first->format.type)
                                                 ? VIPS_FOREIGN_TIFF_PREDICTOR_HORIZONTAL
                                                 : VIPS_FOREIGN_TIFF_PREDICTOR_NONE;
  return vips_tiffsave(image, path, "compression", VIPS_FOREIGN_TIFF_COMPRESSION_DEFLATE,
                       "predictor", predictor, NULL);
}

/* To a target, because the savers to a file go by its extension. */
static int save_heif(const Saving *saving, VipsImage *image, VipsTarget *target) {
  const VipsForeignHeifCompression compression = saving->writer == CLFX_WRITER_AVIF
                                                     ? VIPS_FOREIGN_HEIF_COMPRESSION_AV1
                                                     : VIPS_FOREIGN_HEIF_COMPRESSION_HEVC;
  return vips_heifsave_target(image, target, "compression", compression, "Q",
                              saving->quality ? saving->quality : LOSSY_QUALITY, "bitdepth",
                              saving->first->format.type == CLFX_U8 ? 8 : 12, NULL);
}

static int save_pnm(const Saving *saving, VipsImage *image, VipsTarget *target) {
  const VipsForeignPpmFormat kind = saving->writer == CLFX_WRITER_PBM ? VIPS_FOREIGN_PPM_FORMAT_PBM
                                    : saving->first->format.colors == 1
                                        ? VIPS_FOREIGN_PPM_FORMAT_PGM
                                        : VIPS_FOREIGN_PPM_FORMAT_PPM;
  return vips_ppmsave_target(image, target, "format", kind, "strip", TRUE,
                             saving->writer == CLFX_WRITER_PBM ? "bitdepth" : NULL, 1, NULL);
}

static int save_radiance(VipsImage *image, VipsTarget *target) {
  g_autoptr(VipsImage) coded = NULL;
  return vips_float2rad(image, &coded, NULL) || vips_radsave_target(coded, target, NULL);
}

static int save_to_target(const Saving *saving, VipsImage *image, VipsTarget *target) {
  const int quality = saving->quality;
  switch (saving->writer) {
  case CLFX_WRITER_JPEG:
    return vips_jpegsave_target(image, target, "Q", quality, "optimize_coding", TRUE,
                                "subsample_mode", VIPS_FOREIGN_SUBSAMPLE_OFF, NULL);
  case CLFX_WRITER_PNG:
    return vips_pngsave_target(image, target, "compression", PNG_COMPRESSION, "filter",
                               VIPS_FOREIGN_PNG_FILTER_ALL, "strip", saving->is_bare, NULL);
  case CLFX_WRITER_WEBP:
    return vips_webpsave_target(image, target, "strip", saving->is_bare, "lossless", !quality,
                                quality ? "Q" : NULL, quality, NULL);
  case CLFX_WRITER_JXL:
    return vips_jxlsave_target(image, target, "lossless", !quality, quality ? "Q" : NULL, quality,
                               NULL);
  case CLFX_WRITER_JP2:
    return vips_jp2ksave_target(image, target, "lossless", !quality, quality ? "Q" : NULL, quality,
                                NULL);
  case CLFX_WRITER_HEIC:
  case CLFX_WRITER_AVIF:
    return save_heif(saving, image, target);
  case CLFX_WRITER_GIF:
    return vips_gifsave_target(image, target, NULL);
  case CLFX_WRITER_RADIANCE:
    return save_radiance(image, target);
  default:
    return save_pnm(saving, image, target);
  }
}

static int save_image(const Saving *saving, VipsImage *image, const char *path) {
  if (saving->writer == CLFX_WRITER_TIFF)
    return save_tiff(saving, image, path);
  VipsTarget *target = vips_target_new_to_file(path);
  const int status = target ? save_to_target(saving, image, target) : -1;
  g_clear_object(&target);
  return status;
}

static gboolean save_with_libvips(const Saving *saving, const char *path, GError **error) {
  ClfxMetadata *metadata = saving->picture->metadata;
  const ClfxWriter writer = saving->writer;
  vips_error_clear();
  g_autoptr(VipsImage) image = assemble(saving);
  if (image && metadata && (writer == CLFX_WRITER_HEIC || writer == CLFX_WRITER_AVIF))
    clfx_metadata_attach(metadata, image);
  const gboolean saved = image && save_image(saving, image, path) == 0;
  /* The file system names its own refusals better than the encoders do. */
  if (g_file_test(path, G_FILE_TEST_EXISTS) && !clfx_check_written(path, error))
    return FALSE;
  if (!saved)
    return clfx_vips_fail(error, _("The result cannot be written: %s"));
  const gboolean takes_tags = writer == CLFX_WRITER_JPEG || writer == CLFX_WRITER_PNG ||
                              writer == CLFX_WRITER_WEBP || writer == CLFX_WRITER_TIFF;
  return !metadata || !takes_tags ||
         (clfx_metadata_embed(metadata, path, writer, image, error) &&
          clfx_check_written(path, error));
}

/* libvips has no TGA saver, and GIMP 2.10's needs a display. Uncompressed, from the top left. */
static gboolean save_tga(ClfxPage *page, const char *path, GError **error) {
  enum { TRUE_COLOR = 2, GREY = 3, FROM_THE_TOP = 0x20 };
  const int width = page->image->Xsize, height = page->image->Ysize;
  const size_t channels = (size_t)clfx_format_channels(page->format), row = channels * width;
  if (MAX(width, height) > G_MAXUINT16)
    return clfx_refuse(error, _("The result cannot be written: %s"), g_strerror(EFBIG));
  const guint8 header[18] = {[2] = page->format.colors == 1 ? GREY : TRUE_COLOR,
                             [12] = width & 0xff,
                             width >> 8,
                             height & 0xff,
                             height >> 8,
                             8 * channels,
                             FROM_THE_TOP | (page->format.alpha ? 8 : 0)};
  FILE *file = fopen(path, "wbe");
  gboolean written = file && fwrite(header, sizeof header, 1, file) == 1;
  for (size_t y = 0; written && y < (size_t)height; y++) {
    const guint8 *from = page->pixels + y * row;
    g_autofree guint8 *swapped = g_memdup2(from, row);
    for (size_t x = 0; channels >= 3 && x < row; x += channels) {
      swapped[x] = from[x + 2];
      swapped[x + 2] = from[x];
    }
    written = fwrite(swapped, row, 1, file) == 1;
  }
  return (file && fclose(file) == 0 && written) || clfx_fail_to_write(error, errno);
}

/* libvips 8.16 pads a PFM's header with spaces, which other readers take for samples. The rows go
 * from the bottom, and the scale's sign gives the byte order. */
static gboolean save_pfm(const ClfxPage *page, const char *path, GError **error) {
  const size_t row = clfx_pixel_bytes(page->format) * page->image->Xsize;
  FILE *file = fopen(path, "wbe");
  gboolean written =
      file &&
      fprintf(file, "%s\n%d %d\n%d\n", page->format.colors == 1 ? "Pf" : "PF", page->image->Xsize,
              page->image->Ysize, G_BYTE_ORDER == G_LITTLE_ENDIAN ? -1 : 1) > 0;
  for (size_t y = (size_t)page->image->Ysize; written && y-- > 0;)
    written = fwrite(page->pixels + y * row, row, 1, file) == 1;
  return (file && fclose(file) == 0 && written) || clfx_fail_to_write(error, errno);
}

static int choose_quality(const ClfxPicture *picture, ClfxWriter writer) {
  if (writer == CLFX_WRITER_JPEG)
    return MAX(picture->jpeg_quality, LEAST_JPEG_QUALITY);
  /* A lossless copy of a JPEG would only be larger. */
  return writer == CLFX_WRITER_WEBP && picture->jpeg_quality ? LOSSY_QUALITY : 0;
}

gboolean clfx_picture_save(const ClfxPicture *picture, const char *path, const char *name,
                           int quality, GError **error) {
  const ClfxWriter writer = clfx_file_format_find(name)->writer;
  ClfxPage *first = picture->pages->pdata[0];
  if (writer == CLFX_WRITER_GIMP)
    return clfx_converter_save(picture, path, name, error);
  if (writer == CLFX_WRITER_TGA)
    return save_tga(first, path, error);
  if (writer == CLFX_WRITER_PFM)
    return save_pfm(first, path, error);
  /* Exiv2 cannot write a BigTIFF. */
  if (writer == CLFX_WRITER_TIFF && (picture->pages->len > 1 || clfx_tiff_is_big(picture->pages)))
    return clfx_tiff_write_pages(path, picture->pages, picture->resolution, picture->metadata,
                                 error);
  const Saving saving = {picture, first, writer,
                         quality ? quality : choose_quality(picture, writer),
                         !first->profile && !picture->metadata};
  return save_with_libvips(&saving, path, error);
}
