#include "plugin/command/files/picture.h"

#include "plugin/command/files/converter.h"
#include "plugin/command/files/supervision.h"
#include "plugin/command/files/tiff.h"
#include "plugin/recipe/input-error.h"

#include <stdlib.h>
#include <string.h>

#define PDF_DPI 100.0 /* as GIMP opens them */
#define DEFAULT_RESOLUTION (72 / 25.4)

/* The opening of one file. */
typedef struct {
  ClfxPicture *picture;
  const char *path;
  ClfxWish wish;
  GBytes *bytes;
  ClfxHeader header;
} Opening;

static gboolean loads_with(const Opening *opening, const char *format) {
  return g_str_has_prefix(opening->header.loader, format);
}

static int unref_bytes(G_GNUC_UNUSED void *data, void *area) {
  g_bytes_unref(((VipsArea *)area)->client);
  return 0;
}

/* `option` is one more whole number for the loader, or NULL. */
static VipsImage *call_loader(const Opening *opening, const char *option, int value,
                              GError **error) {
  VipsBlob *blob = vips_blob_new(unref_bytes, g_bytes_get_data(opening->bytes, NULL),
                                 g_bytes_get_size(opening->bytes));
  VIPS_AREA(blob)->client = g_bytes_ref(opening->bytes);
  g_autoptr(VipsSource) source = vips_source_new_from_blob(blob);
  vips_area_unref(VIPS_AREA(blob));
  const VipsAccess access =
      opening->header.paging == CLFX_FRAMES ? VIPS_ACCESS_RANDOM : VIPS_ACCESS_SEQUENTIAL;
  VipsImage *image = NULL;
  const int status = loads_with(opening, "pdf")
                         ? vips_pdfload_source(source, &image, "dpi", PDF_DPI, option, value, NULL)
                         : vips_call(opening->header.loader, source, &image, "access", access,
                                     "memory", access == VIPS_ACCESS_RANDOM, "fail_on",
                                     VIPS_FAIL_ON_ERROR, option, value, NULL);
  if (status != 0)
    clfx_vips_fail(error, _("It cannot be opened: %s"));
  return status == 0 ? image : NULL;
}

static int int_field(VipsImage *image, const char *field, int otherwise) {
  int value = otherwise;
  if (vips_image_get_typeof(image, field))
    vips_image_get_int(image, field, &value);
  return value;
}

static gboolean has_other_color_model(const VipsImage *image) {
  return image->Type == VIPS_INTERPRETATION_CMYK || image->Type == VIPS_INTERPRETATION_LAB ||
         image->Type == VIPS_INTERPRETATION_LABS || image->Type == VIPS_INTERPRETATION_LABQ ||
         image->Type == VIPS_INTERPRETATION_XYZ;
}

static void bring_to_rgb(ClfxChain *chain) {
  const VipsImage *image = chain->image;
  const gboolean is_deep = image->BandFmt != VIPS_FORMAT_UCHAR;
  if (image->Type == VIPS_INTERPRETATION_CMYK)
    CLFX_THEN(chain, vips_icc_transform, "srgb", "embedded", TRUE, "input_profile", "cmyk", "depth",
              is_deep ? 16 : 8, NULL);
  else
    CLFX_THEN(chain, vips_colourspace,
              is_deep ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_sRGB, NULL);
}

/* Moves signed samples up by half their range, as GIMP does. */
static void make_unsigned(ClfxChain *chain, VipsBandFormat format) {
  const VipsBandFormat to = format == VIPS_FORMAT_CHAR    ? VIPS_FORMAT_UCHAR
                            : format == VIPS_FORMAT_SHORT ? VIPS_FORMAT_USHORT
                                                          : VIPS_FORMAT_UINT;
  CLFX_THEN(chain, vips_cast, VIPS_FORMAT_DOUBLE, NULL);
  CLFX_THEN(chain, vips_linear1, 1, (vips_image_get_format_max(to) + 1) / 2, NULL);
  CLFX_THEN(chain, vips_cast, to, NULL);
}

static void stretch_to_white(ClfxChain *chain, int white) {
  const VipsBandFormat format = chain->image->BandFmt;
  if (white == (int)vips_image_get_format_max(format))
    return;
  CLFX_THEN(chain, vips_linear1, vips_image_get_format_max(format) / white, 0.5, NULL);
  CLFX_THEN(chain, vips_cast, format, NULL);
}

static ClfxSampleType sample_type(VipsBandFormat format) {
  return format == VIPS_FORMAT_UCHAR    ? CLFX_U8
         : format == VIPS_FORMAT_USHORT ? CLFX_U16
         : format == VIPS_FORMAT_UINT   ? CLFX_U32
         : format == VIPS_FORMAT_FLOAT  ? CLFX_FLOAT
                                        : CLFX_DOUBLE;
}

/* Makes the samples grey or RGB, unsigned or floating, with at most an alpha channel besides. */
static gboolean normalize(Opening *opening, ClfxPage *page, gboolean is_grey, GError **error) {
  const VipsImage *loaded = page->image;
  ClfxChain chain = clfx_chain_begin(page->image);
  if (has_other_color_model(loaded)) {
    opening->picture->loss = CLFX_LOSS_COLOR_MODEL;
    bring_to_rgb(&chain);
  } else if (loaded->Coding == VIPS_CODING_RAD) {
    CLFX_THEN(&chain, vips_rad2float, NULL);
  } else if (vips_band_format_iscomplex(loaded->BandFmt)) {
    opening->picture->loss = CLFX_LOSS_CHANNELS;
    CLFX_THEN(&chain, vips_abs, NULL);
  } else if (vips_band_format_isint(loaded->BandFmt) && !vips_band_format_isuint(loaded->BandFmt)) {
    opening->picture->loss = CLFX_LOSS_PRECISION;
    make_unsigned(&chain, loaded->BandFmt);
  } else if (opening->header.white) {
    stretch_to_white(&chain, opening->header.white);
  }
  if (opening->header.is_upside_down)
    CLFX_THEN(&chain, vips_flip, VIPS_DIRECTION_VERTICAL, NULL);
  const int bands = chain.image ? chain.image->Bands : 0, colors = is_grey || bands < 3 ? 1 : 3;
  if (bands > colors + 1) {
    opening->picture->loss = CLFX_LOSS_CHANNELS;
    clfx_warn("%s", _("Its extra channels were left out."));
    CLFX_THEN(&chain, vips_extract_band, 0, "n", colors + 1, NULL);
  }
  if (!clfx_chain_end(&chain, page, error))
    return FALSE;
  page->format = (ClfxFormat){sample_type(page->image->BandFmt), colors, bands > colors,
                              opening->header.linear ? CLFX_LIGHT_LINEAR : CLFX_LIGHT_PERCEPTUAL};
  return TRUE;
}

static void find_profile(const Opening *opening, VipsImage *loaded, ClfxPage *page) {
  const ClfxHeader *header = &opening->header;
  const void *bytes = NULL;
  size_t length = 0;
  g_autoptr(GBytes) made = NULL;
  if (vips_image_get_typeof(loaded, VIPS_META_ICC_NAME))
    vips_image_get_blob(loaded, VIPS_META_ICC_NAME, &bytes, &length);
  else if (header->has_primaries || header->gamma > 0)
    made = clfx_profile_new(page->format.colors,
                            header->has_primaries ? &header->primaries : &clfx_srgb_primaries,
                            header->gamma);
  if (made)
    bytes = g_bytes_get_data(made, &length);
  if (length && !has_other_color_model(loaded))
    clfx_page_assign_profile(page, bytes, length);
}

static int find_orientation(const Opening *opening, VipsImage *loaded) {
  const ClfxMetadata *metadata = opening->picture->metadata;
  /* libvips does not read the Exif data that GIMP and ImageMagick put in a PNG. */
  g_autofree char *tag = metadata && loads_with(opening, "png")
                             ? clfx_metadata_text(metadata, "Exif.Image.Orientation")
                             : NULL;
  return opening->header.is_upright
             ? 0
             : int_field(loaded, VIPS_META_ORIENTATION, tag ? (int)strtol(tag, NULL, 10) : 0);
}

/* Takes what belongs to the whole file from its first page. */
static void describe_picture(Opening *opening, VipsImage *loaded) {
  ClfxPicture *picture = opening->picture;
  picture->metadata = clfx_metadata_read(opening->bytes, loaded, opening->header.png_texts);
  /* One pixel a millimetre is how libvips says that it does not know. */
  picture->resolution[0] = loaded->Xres > 1 ? loaded->Xres : DEFAULT_RESOLUTION;
  picture->resolution[1] = loaded->Yres > 1 ? loaded->Yres : DEFAULT_RESOLUTION;
}

/* `tiff` is NULL for other formats. */
static ClfxPage *add_page(Opening *opening, VipsImage *loaded, const ClfxTiffPage *tiff,
                          GError **error) {
  if (!loaded ||
      !clfx_check_size(loaded->Xsize, loaded->Ysize, VIPS_IMAGE_SIZEOF_PEL(loaded), error))
    return NULL;
  if (!opening->picture->pages->len)
    describe_picture(opening, loaded);
  VipsImage *image = tiff && tiff->has_planar_tiles
                         ? clfx_tiff_read_planar_tiles(opening->path, tiff->index, loaded, error)
                         : g_object_ref(loaded);
  if (!image)
    return NULL;
  ClfxPage *page = clfx_page_new(image, (ClfxFormat){0});
  g_ptr_array_add(opening->picture->pages, page);
  if (!normalize(opening, page, tiff && tiff->is_grey, error))
    return NULL;
  find_profile(opening, loaded, page);
  page->orientation = find_orientation(opening, loaded);
  page->unturned = opening->wish.unturned;
  return page;
}

/* libjpeg can decode at a half, a quarter or an eighth. The shrink chosen here leaves at least
 * twice the wanted side, so that the later Lanczos resize decides the quality. */
static gboolean add_only_page(Opening *opening, GError **error) {
  g_autoptr(VipsImage) loaded = call_loader(opening, NULL, 0, error);
  if (!loaded || !clfx_check_size(loaded->Xsize, loaded->Ysize, 0, error))
    return FALSE;
  int shrink = 1;
  while (loads_with(opening, "jpeg") && opening->wish.least_side && shrink < 8 &&
         MAX(loaded->Xsize, loaded->Ysize) >= 4 * shrink * opening->wish.least_side &&
         MIN(loaded->Xsize, loaded->Ysize) >= 64 * shrink)
    shrink *= 2;
  g_autoptr(VipsImage) shrunk =
      shrink > 1 ? call_loader(opening, "shrink", shrink, error) : g_object_ref(loaded);
  ClfxPage *page = add_page(opening, shrunk, NULL, error);
  if (page) {
    page->full_width = loaded->Xsize;
    page->full_height = loaded->Ysize;
  }
  return page != NULL;
}

static gboolean add_pages(Opening *opening, GError **error) {
  for (int index = 0, count = 1; index < count; index++) {
    g_autoptr(VipsImage) loaded = call_loader(opening, "page", index, error);
    if (!add_page(opening, loaded, NULL, error))
      return FALSE;
    count = vips_image_get_n_pages(loaded);
  }
  return TRUE;
}

static gboolean add_tiff_pages(Opening *opening, const GArray *listed, GError **error) {
  for (guint i = 0; i < listed->len; i++) {
    const ClfxTiffPage *entry = &g_array_index(listed, ClfxTiffPage, i);
    g_autoptr(VipsImage) loaded = call_loader(opening, "page", entry->index, error);
    ClfxPage *page = add_page(opening, loaded, entry, error);
    if (!page)
      return FALSE;
    page->name = g_strdup(entry->name);
    clfx_tell_alive();
  }
  return TRUE;
}

/* Each frame builds on the one before, so they are loaded together, as one tall image. */
static gboolean add_frames(Opening *opening, GError **error) {
  g_autoptr(VipsImage) loaded = call_loader(opening, "n", -1, error);
  if (!loaded)
    return FALSE;
  const int height = vips_image_get_page_height(loaded), count = loaded->Ysize / height;
  if (!clfx_check_size(loaded->Xsize, height, VIPS_IMAGE_SIZEOF_PEL(loaded) * (size_t)count, error))
    return FALSE;
  for (int i = 0; i < count; i++) {
    g_autoptr(VipsImage) frame = NULL;
    if (vips_crop(loaded, &frame, 0, i * height, loaded->Xsize, height, NULL) != 0)
      return clfx_vips_fail(error, _("It cannot be opened: %s"));
    if (!add_page(opening, frame, NULL, error))
      return FALSE;
  }
  int *delays = NULL, n_delays = 0;
  if (count > 1 && vips_image_get_array_int(loaded, "delay", &delays, &n_delays) == 0) {
    opening->picture->delays =
        g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(int)), delays, (guint)n_delays);
    opening->picture->loops = int_field(loaded, "loop", 0);
  }
  return TRUE;
}

static ClfxPicture *open_with_gimp(const Opening *opening, GError **error) {
  const ClfxHeader *header = &opening->header;
  const ClfxFileFormat *named = clfx_file_format_find(opening->path);
  if (!header->recognized && named && named->writer != CLFX_WRITER_GIMP) {
    clfx_refuse(error, _("It is not a picture of the type that its name says."));
    return NULL;
  }
  if (!clfx_check_size(header->width, header->height, 3, error))
    return NULL;
  ClfxPicture *picture = clfx_converter_load(opening->path, header, opening->wish.layers, error);
  if (picture) {
    picture->loss = header->loss ? header->loss : picture->loss;
    picture->more_frames = header->more_frames;
  }
  return picture;
}

static ClfxPicture *open_with_libvips(Opening *opening, const GArray *tiff_pages, GError **error) {
  const ClfxHeader *header = &opening->header;
  g_autoptr(ClfxPicture) picture = opening->picture = g_new(ClfxPicture, 1);
  *picture = (ClfxPicture){.pages = clfx_page_array_new(),
                           .layers = clfx_page_array_new(),
                           .loss = header->loss,
                           .more_frames = header->more_frames,
                           .jpeg_quality = header->jpeg_quality};
  const gboolean opened = tiff_pages ? add_tiff_pages(opening, tiff_pages, error)
                          : header->paging == CLFX_PAGES  ? add_pages(opening, error)
                          : header->paging == CLFX_FRAMES ? add_frames(opening, error)
                                                          : add_only_page(opening, error);
  return opened ? g_steal_pointer(&picture) : NULL;
}

static ClfxPicture *open_bytes(Opening *opening, GError **error) {
  ClfxHeader *header = &opening->header;
  if (!clfx_check_size(header->width, header->height, 0, error))
    return NULL;
  if (header->cut_short) {
    clfx_refuse(error, _("It is damaged or cut short."));
    return NULL;
  }
  g_autoptr(GArray) tiff_pages = NULL;
  if (header->loader && loads_with(opening, "tiff")) {
    if (!(tiff_pages = clfx_tiff_list_pages(opening->path, header, error)))
      return NULL;
    header->more_frames = !header->loader && tiff_pages->len > 1;
  }
  /* Some of libvips' loaders are modules, which may not be installed. */
  return header->loader && vips_type_find("VipsOperation", header->loader)
             ? open_with_libvips(opening, tiff_pages, error)
             : open_with_gimp(opening, error);
}

ClfxPicture *clfx_picture_open(const char *path, ClfxWish wish, GError **error) {
  g_autoptr(GMappedFile) mapped = g_mapped_file_new(path, FALSE, error);
  if (!mapped)
    return NULL;
  g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(mapped);
  if (!g_bytes_get_size(bytes)) {
    clfx_refuse(error, _("The file is empty."));
    return NULL;
  }
  Opening opening = {.path = path, .wish = wish, .bytes = bytes};
  clfx_header_read(&opening.header, bytes, path);
  vips_error_clear();
  ClfxPicture *picture = open_bytes(&opening, error);
  clfx_header_clear(&opening.header);
  return picture;
}

void clfx_picture_free(ClfxPicture *picture) {
  g_ptr_array_unref(picture->pages);
  g_ptr_array_unref(picture->layers);
  g_clear_pointer(&picture->metadata, clfx_metadata_free);
  g_clear_pointer(&picture->delays, g_array_unref);
  g_free(picture);
}
