#include "plugin/command/files/tiff.h"

#include "plugin/command/files/supervision.h"
#include "plugin/command/staging.h"
#include "plugin/recipe/input-error.h"

#include <errno.h>
#include <string.h>
#include <tiffio.h>

#define PHOTOSHOP_LAYERS_TAG 37724
#define STRIP_ROWS 128
#define BIG_BYTES 3.5e9

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TIFF, TIFFClose)

static guint16 short_field(TIFF *tiff, ttag_t tag) {
  guint16 value = 0;
  TIFFGetFieldDefaulted(tiff, tag, &value);
  return value;
}

static gboolean has_custom_tag(TIFF *tiff, ttag_t tag) {
  for (int i = 0; i < TIFFGetTagListCount(tiff); i++)
    if (TIFFGetTagListEntry(tiff, i) == tag)
      return TRUE;
  return FALSE;
}

static void note_losses(TIFF *tiff, ClfxHeader *header) {
  const int bits = short_field(tiff, TIFFTAG_BITSPERSAMPLE);
  const gboolean is_float = short_field(tiff, TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_IEEEFP;
  if ((is_float && bits < 32) || (bits & (bits - 1)) != 0)
    header->loader = NULL;
  guint16 n_extras = 0;
  const guint16 *extras = NULL;
  /* A scanner's infrared channel passes for alpha. */
  if (TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &n_extras, &extras) && n_extras &&
      (n_extras > 1 || extras[0] == EXTRASAMPLE_UNSPECIFIED))
    header->loss = CLFX_LOSS_CHANNELS;
  if (has_custom_tag(tiff, PHOTOSHOP_LAYERS_TAG))
    header->loss = CLFX_LOSS_LAYERS;
}

static gboolean has_planar_tiles(TIFF *tiff) {
  const int model = short_field(tiff, TIFFTAG_PHOTOMETRIC);
  guint16 n_extras = 0;
  const guint16 *extras = NULL;
  TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &n_extras, &extras);
  return TIFFIsTiled(tiff) && short_field(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE &&
         short_field(tiff, TIFFTAG_BITSPERSAMPLE) >= 8 &&
         !(n_extras && extras[0] == EXTRASAMPLE_ASSOCALPHA) &&
         (model == PHOTOMETRIC_MINISBLACK || model == PHOTOMETRIC_RGB ||
          model == PHOTOMETRIC_SEPARATED);
}

static ClfxTiffPage describe_page(TIFF *tiff, int index, guint number) {
  const char *name = NULL;
  TIFFGetField(tiff, TIFFTAG_PAGENAME, &name);
  return (ClfxTiffPage){.index = index,
                        .name = name     ? g_strdup(name)
                                : number ? g_strdup_printf("Page %u", number)
                                         : g_strdup("Background"),
                        .is_grey = short_field(tiff, TIFFTAG_PHOTOMETRIC) <= PHOTOMETRIC_MINISBLACK,
                        .has_planar_tiles = has_planar_tiles(tiff)};
}

static void clear_page(void *page) {
  g_free(((ClfxTiffPage *)page)->name);
}

GArray *clfx_tiff_list_pages(const char *path, ClfxHeader *header, GError **error) {
  g_autoptr(GArray) pages = g_array_new(FALSE, FALSE, sizeof(ClfxTiffPage));
  g_array_set_clear_func(pages, clear_page);
  g_autoptr(TIFF) tiff = TIFFOpen(path, "r");
  for (int index = 0; tiff; index++) {
    guint32 kind = 0, width = 0, height = 0;
    TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &kind);
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
    const gboolean is_last = TIFFLastDirectory(tiff);
    if (!clfx_check_size(width, height, 1, error))
      return NULL;
    if (kind & FILETYPE_MASK) {
      header->loss = CLFX_LOSS_CHANNELS;
    } else if (!(kind & FILETYPE_REDUCEDIMAGE) || (is_last && !pages->len)) {
      const ClfxTiffPage page = describe_page(tiff, index, pages->len);
      g_array_append_val(pages, page);
      note_losses(tiff, header);
    }
    if (is_last && pages->len)
      return g_steal_pointer(&pages);
    if (!TIFFReadDirectory(tiff))
      break;
  }
  clfx_refuse(error, _("It is damaged or cut short."));
  return NULL;
}

static void interleave(const guint8 *samples, ClfxRect tile, int plane, VipsImage *image) {
  const size_t sample = VIPS_IMAGE_SIZEOF_ELEMENT(image);
  const ClfxRect part = clfx_rect_intersect(tile, (ClfxRect){0, 0, image->Xsize, image->Ysize});
  for (int y = 0; y < part.height; y++)
    for (int x = 0; x < part.width; x++)
      memcpy(VIPS_IMAGE_ADDR(image, tile.x + x, tile.y + y) + plane * sample,
             samples + ((size_t)y * tile.width + x) * sample, sample);
}

static gboolean read_planes(TIFF *tiff, VipsImage *image) {
  guint32 width = 0, height = 0;
  TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &width);
  TIFFGetField(tiff, TIFFTAG_TILELENGTH, &height);
  const size_t bytes = VIPS_IMAGE_SIZEOF_ELEMENT(image) * width * height;
  if (!clfx_check_size(width, height, VIPS_IMAGE_SIZEOF_ELEMENT(image), NULL) || !bytes ||
      TIFFTileSize64(tiff) != bytes)
    return FALSE;
  g_autofree guint8 *samples = g_malloc(bytes);
  for (int plane = 0; plane < image->Bands; plane++)
    for (guint32 y = 0; y < (guint32)image->Ysize; y += height)
      for (guint32 x = 0; x < (guint32)image->Xsize; x += width) {
        if (TIFFReadTile(tiff, samples, x, y, 0, (guint16)plane) < 0)
          return FALSE;
        interleave(samples, (ClfxRect){(int)x, (int)y, (int)width, (int)height}, plane, image);
        clfx_tell_alive();
      }
  return TRUE;
}

VipsImage *clfx_tiff_read_planar_tiles(const char *path, int index, const VipsImage *header,
                                       GError **error) {
  g_autoptr(TIFF) tiff = TIFFOpen(path, "r");
  g_autoptr(VipsImage) image = vips_image_new_memory();
  vips_image_init_fields(image, header->Xsize, header->Ysize, header->Bands, header->BandFmt,
                         VIPS_CODING_NONE, header->Type, header->Xres, header->Yres);
  clfx_wait_for_memory(VIPS_IMAGE_SIZEOF_IMAGE(image));
  if (tiff && TIFFSetDirectory(tiff, (tdir_t)index) && vips_image_write_prepare(image) == 0 &&
      read_planes(tiff, image))
    return g_steal_pointer(&image);
  clfx_refuse(error, _("It is damaged or cut short."));
  return NULL;
}

gboolean clfx_tiff_is_big(const GPtrArray *pages) {
  double bytes = 0;
  for (guint i = 0; i < pages->len; i++)
    bytes += (double)VIPS_IMAGE_SIZEOF_IMAGE(((const ClfxPage *)pages->pdata[i])->image);
  return bytes > BIG_BYTES;
}

/* Exiv2 would drop the pages after the fourth, so only the tags that libtiff knows are kept. */
static void set_metadata(TIFF *tiff, const ClfxMetadata *metadata) {
  static const struct {
    ttag_t tag;
    const char *name;
  } texts[] = {{TIFFTAG_ARTIST, "Exif.Image.Artist"},
               {TIFFTAG_COPYRIGHT, "Exif.Image.Copyright"},
               {TIFFTAG_IMAGEDESCRIPTION, "Exif.Image.ImageDescription"},
               {TIFFTAG_DOCUMENTNAME, "Exif.Image.DocumentName"},
               {TIFFTAG_DATETIME, "Exif.Image.DateTime"},
               {TIFFTAG_MAKE, "Exif.Image.Make"},
               {TIFFTAG_MODEL, "Exif.Image.Model"}};
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
    g_autofree char *text = clfx_metadata_text(metadata, texts[i].name);
    if (text)
      TIFFSetField(tiff, texts[i].tag, text);
  }
  g_autofree char *xmp = clfx_metadata_xmp_packet(metadata);
  if (xmp)
    TIFFSetField(tiff, TIFFTAG_XMLPACKET, (guint32)strlen(xmp), xmp);
}

static void set_layout(TIFF *tiff, const ClfxPage *page) {
  const ClfxFormat format = page->format;
  const gboolean is_integer = clfx_sample_is_integer(format.type);
  TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, page->image->Xsize);
  TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, page->image->Ysize);
  TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, clfx_format_channels(format));
  TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8 * (int)clfx_sample_bytes(format.type));
  TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, is_integer ? SAMPLEFORMAT_UINT : SAMPLEFORMAT_IEEEFP);
  TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC,
               format.colors == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
  TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
  TIFFSetField(tiff, TIFFTAG_PREDICTOR, is_integer ? PREDICTOR_HORIZONTAL : PREDICTOR_NONE);
  TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, STRIP_ROWS);
  if (format.alpha)
    TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, (guint16[]){EXTRASAMPLE_UNASSALPHA});
  if (page->profile)
    TIFFSetField(tiff, TIFFTAG_ICCPROFILE, (guint32)g_bytes_get_size(page->profile),
                 g_bytes_get_data(page->profile, NULL));
  if (page->name)
    TIFFSetField(tiff, TIFFTAG_PAGENAME, page->name);
}

static gboolean write_strips(TIFF *tiff, const ClfxPage *page) {
  const size_t row = VIPS_IMAGE_SIZEOF_LINE(page->image), height = (size_t)page->image->Ysize;
  for (size_t y = 0; y < height; y += STRIP_ROWS) {
    const size_t bytes = row * MIN(STRIP_ROWS, height - y);
    if (TIFFWriteEncodedStrip(tiff, (guint32)(y / STRIP_ROWS), (void *)(page->pixels + y * row),
                              (tmsize_t)bytes) < 0)
      return FALSE;
    clfx_tell_alive();
  }
  return TIFFWriteDirectory(tiff);
}

gboolean clfx_tiff_write_pages(const char *path, const GPtrArray *pages, const double resolution[2],
                               const ClfxMetadata *metadata, GError **error) {
  const double millimetres_per_inch = 25.4;
  errno = 0;
  g_autoptr(TIFF) tiff = TIFFOpen(path, clfx_tiff_is_big(pages) ? "w8" : "w");
  gboolean written = tiff != NULL;
  for (guint i = 0; written && i < pages->len; i++) {
    set_layout(tiff, pages->pdata[i]);
    TIFFSetField(tiff, TIFFTAG_SUBFILETYPE, FILETYPE_PAGE);
    TIFFSetField(tiff, TIFFTAG_PAGENUMBER, i, pages->len);
    TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
    TIFFSetField(tiff, TIFFTAG_XRESOLUTION, resolution[0] * millimetres_per_inch);
    TIFFSetField(tiff, TIFFTAG_YRESOLUTION, resolution[1] * millimetres_per_inch);
    if (metadata && i == 0)
      set_metadata(tiff, metadata);
    written = write_strips(tiff, pages->pdata[i]);
  }
  return written || clfx_fail_to_write(error, errno ? errno : EIO);
}
