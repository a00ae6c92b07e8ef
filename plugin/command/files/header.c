#include "plugin/command/files/header.h"

#include "plugin/command/files/formats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SEARCHED_BYTES 65536 /* HEIF and PNM files have their headers within so many */
#define CAMERA_RAW "3fr arw cr2 dcr dng erf iiq kdc mef mos nef nrw orf pef rw2 rwl sr2 srf srw"

typedef struct {
  const guint8 *bytes;
  size_t size;
} File;

/* Past the file's end, every byte is zero. */
static guint32 big(File file, size_t at, int bytes) {
  guint32 value = 0;
  for (size_t i = at; i < at + (size_t)bytes; i++)
    value = value << 8 | (i < file.size ? file.bytes[i] : 0);
  return value;
}

static guint32 little(File file, size_t at, int bytes) {
  return GUINT32_SWAP_LE_BE(big(file, at, bytes)) >> (32 - 8 * bytes);
}

static gboolean has_at(File file, size_t at, const char *text) {
  return at + strlen(text) <= file.size && memcmp(file.bytes + at, text, strlen(text)) == 0;
}

/* The place just after `text` near the file's start, or 0. */
static size_t find(File file, const char *text) {
  const guint8 *found = memmem(file.bytes, MIN(file.size, SEARCHED_BYTES), text, strlen(text));
  return found ? (size_t)(found - file.bytes) + strlen(text) : 0;
}

/* Returns the place after the table. */
static size_t read_quantization_table(ClfxHeader *header, File file, size_t at) {
  /* The sums of libjpeg's luma and chroma tables at qualities 90 to 99. */
  static const guint32 sums[][2] = {{736, 1110}, {667, 999}, {592, 891}, {518, 779}, {441, 668},
                                    {369, 558},  {292, 443}, {221, 333}, {151, 224}, {86, 115}};
  const int bytes = big(file, at, 1) >> 4 ? 2 : 1, is_chroma = (big(file, at, 1) & 15) != 0;
  guint32 sum = 0;
  for (int i = 0; i < 64; i++)
    sum += big(file, at + 1 + (size_t)(i * bytes), bytes);
  while (header->jpeg_quality < 100 && sums[header->jpeg_quality - 90][is_chroma] > sum)
    header->jpeg_quality++;
  return at + 1 + 64 * (size_t)bytes;
}

static void read_jpeg(ClfxHeader *header, File file) {
  enum { TABLES = 0xdb, SCAN = 0xda };
  header->jpeg_quality = 90;
  for (size_t at = 2; at < file.size;) {
    const guint32 marker = big(file, at + 1, 1);
    if (file.bytes[at] != 0xff || marker == 0xff) {
      at++; /* padding between segments */
      continue;
    }
    if (marker == SCAN)
      return;
    const size_t end = at + 2 + big(file, at + 2, 2);
    for (size_t table = at + 4; marker == TABLES && table < end;)
      table = read_quantization_table(header, file, table);
    at = end;
  }
}

static void read_png_colors(ClfxHeader *header, File file, size_t chunk) {
  const double unit = 100000;
  const size_t data = chunk + 8;
  if (has_at(file, chunk + 4, "gAMA") && big(file, data, 4)) {
    /* Programs write a gamma of 1/2.2 when they mean sRGB. */
    const double gamma = unit / big(file, data, 4);
    header->gamma = fabs(gamma - 2.2) < 0.05 ? 0 : gamma;
  } else if (has_at(file, chunk + 4, "cHRM")) {
    for (size_t i = 0; i < 8; i++) {
      const double value = big(file, data + 4 * i, 4) / unit;
      header->primaries.xy[i / 2][i % 2] = value;
      header->has_primaries |= fabs(value - clfx_srgb_primaries.xy[i / 2][i % 2]) > 0.005;
    }
  }
}

static void read_png(ClfxHeader *header, File file) {
  gboolean says_srgb = FALSE;
  header->width = big(file, 16, 4);
  header->height = big(file, 20, 4);
  header->png_texts = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  for (size_t at = 8, length = 0; at < file.size && !has_at(file, at + 4, "IEND"); at += length) {
    length = (size_t)big(file, at, 4) + 12;
    if (at + length > file.size) {
      header->cut_short = TRUE;
      break;
    }
    read_png_colors(header, file, at);
    says_srgb |= has_at(file, at + 4, "sRGB");
    header->more_frames |= has_at(file, at + 4, "fdAT");
    const gboolean is_text = has_at(file, at + 4, "tEXt") || has_at(file, at + 4, "zTXt") ||
                             has_at(file, at + 4, "iTXt");
    /* Exif, IPTC and XMP data are read as such. */
    if (is_text && !has_at(file, at + 8, "Raw profile type") && !has_at(file, at + 8, "XML:com"))
      g_ptr_array_add(header->png_texts, g_bytes_new(file.bytes + at, length));
  }
  header->gamma = says_srgb ? 0 : header->gamma;
  header->has_primaries &= !says_srgb;
}

static void read_heif(ClfxHeader *header, File file) {
  /* Code points of ITU-T H.273. */
  enum { BT_2020 = 9, DISPLAY_P3 = 12, LINEAR = 8 };
  static const ClfxPrimaries bt_2020 = {
      {{0.3127, 0.3290}, {0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}}};
  static const ClfxPrimaries display_p3 = {
      {{0.3127, 0.3290}, {0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}}};
  const size_t colors = find(file, "colrnclx");
  const guint32 primaries = colors ? big(file, colors, 2) : 0;
  header->has_primaries = primaries == BT_2020 || primaries == DISPLAY_P3;
  header->primaries = primaries == BT_2020 ? bt_2020 : display_p3;
  header->gamma = colors && big(file, colors + 2, 2) == LINEAR;
  header->is_upright = TRUE;
  header->more_frames = has_at(file, 8, "avis") || has_at(file, 8, "msf1");
  /* Depth maps, gain maps and mattes. */
  if (find(file, "auxid:2") || find(file, "auxiliary:depth") || find(file, "urn:com:apple:photo"))
    header->loss = CLFX_LOSS_CHANNELS;
}

/* The next number in a PNM header, past white space and comments. */
static gint64 read_pnm_number(File file, size_t *at) {
  for (gboolean in_comment = FALSE; *at < file.size; ++*at) {
    const char letter = (char)file.bytes[*at];
    in_comment = letter == '#' || (in_comment && letter != '\n');
    if (!in_comment && !g_ascii_isspace(letter))
      break;
  }
  gint64 number = 0;
  for (; *at < file.size && g_ascii_isdigit(file.bytes[*at]) && number < G_MAXINT32; ++*at)
    number = 10 * number + file.bytes[*at] - '0';
  return number;
}

static void read_pnm(ClfxHeader *header, File file) {
  const char kind = (char)file.bytes[1];
  size_t at = 2;
  header->width = read_pnm_number(file, &at);
  header->height = read_pnm_number(file, &at);
  const double width = (double)header->width, height = (double)header->height;
  header->is_upside_down = header->linear = kind == 'f' || kind == 'F';
  if (strchr("2356", kind)) {
    const gint64 white = read_pnm_number(file, &at);
    header->white = (int)MIN(white, G_MAXUINT16);
  }
  const double samples = height * width * (strchr("36F", kind) ? 3 : 1);
  const double bytes = kind == '4'      ? height * ceil(width / 8)
                       : header->linear ? 4 * samples
                       : kind > '4'     ? samples * (header->white > G_MAXUINT8 ? 2 : 1)
                                        : samples;
  header->cut_short = (double)at + bytes >= (double)file.size;
  /* Netpbm lets one picture follow another. */
  header->more_frames =
      !header->cut_short && strchr("456", kind) && has_at(file, at + 1 + (size_t)bytes, "P");
}

static void read_radiance(ClfxHeader *header, G_GNUC_UNUSED File file) {
  header->linear = TRUE;
}

static void read_jxl(ClfxHeader *header, G_GNUC_UNUSED File file) {
  header->is_upright = TRUE;
  header->loss = CLFX_LOSS_UNKNOWN;
}

static void read_opaquely(ClfxHeader *header, G_GNUC_UNUSED File file) {
  header->loss = CLFX_LOSS_UNKNOWN;
}

static void read_bmp(ClfxHeader *header, File file) {
  const gboolean is_old = little(file, 14, 4) == 12;
  header->width = is_old ? little(file, 18, 2) : llabs((gint32)little(file, 18, 4));
  header->height = is_old ? little(file, 20, 2) : llabs((gint32)little(file, 22, 4));
  const gboolean is_packed = !is_old && (little(file, 30, 4) == 1 || little(file, 30, 4) == 2);
  const double row = ceil((double)header->width * little(file, is_old ? 24 : 28, 2) / 8);
  const double pixels = is_packed ? little(file, 34, 4) : row * (double)header->height;
  header->cut_short = little(file, 10, 4) + pixels > (double)file.size;
}

static void read_tga(ClfxHeader *header, File file) {
  header->width = little(file, 12, 2);
  header->height = little(file, 14, 2);
  const size_t pixel = (little(file, 16, 1) + 7) / 8;
  size_t at = 18 + little(file, 0, 1) + little(file, 5, 2) * ((little(file, 7, 1) + 7) / 8);
  gint64 left = header->width * header->height;
  const gboolean has_runs = little(file, 2, 1) & 8;
  for (guint32 packet = 0; has_runs && left > 0 && at < file.size; left -= (packet & 127) + 1) {
    packet = file.bytes[at];
    at += 1 + pixel * (packet & 128 ? 1 : packet + 1);
  }
  header->cut_short = at + (size_t)MAX(left, 0) * pixel > file.size;
}

static void read_xcf(ClfxHeader *header, File file) {
  header->width = big(file, 14, 4);
  header->height = big(file, 18, 4);
}

static void read_psd(ClfxHeader *header, File file) {
  enum { RGB = 3 }; /* the modes before it are bitmap, grey and indexed */
  header->height = big(file, 14, 4);
  header->width = big(file, 18, 4);
  header->loss = big(file, 24, 2) > RGB ? CLFX_LOSS_COLOR_MODEL : CLFX_LOSS_NONE;
}

static void read_exr(ClfxHeader *header, File file) {
  const size_t type_and_size = sizeof "box2i" + 4, multipart_or_deep = 0x1800;
  const size_t window = find(file, "dataWindow") + 1 + type_and_size;
  header->width = (gint64)(gint32)little(file, window + 8, 4) - (gint32)little(file, window, 4) + 1;
  header->height =
      (gint64)(gint32)little(file, window + 12, 4) - (gint32)little(file, window + 4, 4) + 1;
  /* A channel with a name of one letter takes 18 bytes. */
  for (size_t at = find(file, "chlist") + 5; big(file, at, 1) && !header->loss; at += 18)
    if (!strchr("RGBAY", (int)big(file, at, 1)) || big(file, at + 1, 1))
      header->loss = CLFX_LOSS_CHANNELS;
  header->more_frames = (little(file, 4, 4) & multipart_or_deep) != 0;
}

static void read_pcx(ClfxHeader *header, File file) {
  header->width = (gint64)little(file, 8, 2) - little(file, 4, 2) + 1;
  header->height = (gint64)little(file, 10, 2) - little(file, 6, 2) + 1;
}

static void read_dds(ClfxHeader *header, File file) {
  header->height = little(file, 12, 4);
  header->width = little(file, 16, 4);
  header->loss = CLFX_LOSS_UNKNOWN;
}

typedef struct {
  size_t at;
  const char *signature;
  const char *extensions; /* where the signature is too short to go by, or NULL */
  const char *loader;
  ClfxPaging paging;
  void (*read)(ClfxHeader *header, File file);
} Kind;

/* The loaders are named here, so libvips never tries ImageMagick or another that it has. */
static const Kind kinds[] = {
    {0, "\xff\xd8\xff", NULL, "jpegload_source", CLFX_ONE_PAGE, read_jpeg},
    {0, "\x89PNG", NULL, "pngload_source", CLFX_ONE_PAGE, read_png},
    {0, "II*", NULL, "tiffload_source", CLFX_PAGES, NULL},
    {0, "II+", NULL, "tiffload_source", CLFX_PAGES, NULL},
    {8, "WEBP", NULL, "webpload_source", CLFX_FRAMES, NULL},
    {0, "GIF8", NULL, "gifload_source", CLFX_FRAMES, NULL},
    {4, "ftypcrx", NULL, NULL, CLFX_ONE_PAGE, read_opaquely},
    {4, "ftyp", NULL, "heifload_source", CLFX_PAGES, read_heif},
    {0, "\xff\x0a", NULL, "jxlload_source", CLFX_ONE_PAGE, read_jxl},
    {4, "JXL ", NULL, "jxlload_source", CLFX_ONE_PAGE, read_jxl},
    {4, "jP  ", NULL, "jp2kload_source", CLFX_ONE_PAGE, read_opaquely},
    {0, "\xff\x4f\xff\x51", NULL, "jp2kload_source", CLFX_ONE_PAGE, read_opaquely},
    {0, "#?R", NULL, "radload_source", CLFX_ONE_PAGE, read_radiance},
    {0, "%PDF", NULL, "pdfload_source", CLFX_PAGES, read_opaquely},
    {0, "", "svg svgz", "svgload_source", CLFX_ONE_PAGE, read_opaquely},
    {0, "BM", NULL, NULL, CLFX_ONE_PAGE, read_bmp},
    {0, "gimp xcf", NULL, NULL, CLFX_ONE_PAGE, read_xcf},
    {0, "8BPS", NULL, NULL, CLFX_ONE_PAGE, read_psd},
    /* libvips reads OpenEXR in half precision only. */
    {0, "\x76\x2f\x31\x01", NULL, NULL, CLFX_ONE_PAGE, read_exr},
    {0, "DDS ", NULL, NULL, CLFX_ONE_PAGE, read_dds},
    {0, "\x0a", "pcx pcc", NULL, CLFX_ONE_PAGE, read_pcx},
    {0, "", "tga", NULL, CLFX_ONE_PAGE, read_tga},
    {0, "", "xcf.gz xcf.bz2 xcf.xz xcfgz xcfbz2 xcfxz", NULL, CLFX_ONE_PAGE, NULL},
};

static const Kind *find_kind(File file, const char *path) {
  static const Kind pnm = {0, "P", NULL, "ppmload_source", CLFX_ONE_PAGE, read_pnm};
  static const Kind motorola_tiff = {0, "MM", NULL, "tiffload_source", CLFX_PAGES, NULL};
  if (has_at(file, 0, "P") && big(file, 1, 1) && strchr("123456fF", file.bytes[1]))
    return &pnm;
  if (has_at(file, 0, "MM") && (big(file, 2, 2) == '*' || big(file, 2, 2) == '+'))
    return &motorola_tiff;
  for (const Kind *kind = kinds; kind < kinds + G_N_ELEMENTS(kinds); kind++)
    if (has_at(file, kind->at, kind->signature) &&
        (!kind->extensions || clfx_file_has_extension(path, kind->extensions)))
      return kind;
  return NULL;
}

void clfx_header_read(ClfxHeader *header, GBytes *bytes, const char *path) {
  const File file = {g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)};
  /* Most raw files are TIFFs, of which libvips would load the preview. */
  const Kind *kind = clfx_file_has_extension(path, CAMERA_RAW) ? NULL : find_kind(file, path);
  *header = (ClfxHeader){.recognized = kind != NULL, .loss = CLFX_LOSS_UNKNOWN};
  if (!kind)
    return;
  header->loss = CLFX_LOSS_NONE;
  header->loader = kind->loader;
  header->paging = kind->paging;
  if (kind->read)
    kind->read(header, file);
}

void clfx_header_clear(ClfxHeader *header) {
  g_clear_pointer(&header->png_texts, g_ptr_array_unref);
}
