/* gimp_file_save() gives a saver zero for every option: PNG without compression, WebP at the lowest
 * quality. So the common savers are called by name, with options. */
#include "plugin/gimp/image-save.h"

#include "plugin/base/error.h"

#include <libgimp/gimp.h>
#include <string.h>

#define LEAST_JPEG_QUALITY 90 /* GIMP's own default */
#define LOSSY_QUALITY 95
#define MAX_ARGUMENTS 18

typedef struct {
  gint32 image;
  int count;
  GimpParam values[MAX_ARGUMENTS];
} Arguments;

static void add(Arguments *arguments, GimpPDBArgType type, GimpParamData data) {
  arguments->values[arguments->count++] = (GimpParam){type, data};
}

static void add_int(Arguments *arguments, int value) {
  add(arguments, GIMP_PDB_INT32, (GimpParamData){.d_int32 = value});
}

static void add_float(Arguments *arguments, double value) {
  add(arguments, GIMP_PDB_FLOAT, (GimpParamData){.d_float = value});
}

static void add_string(Arguments *arguments, char *owned) {
  add(arguments, GIMP_PDB_STRING, (GimpParamData){.d_string = owned});
}

/* The quality that the image was loaded at, or 0 if it was no JPEG. The loader leaves four bytes:
 * colour space, quality, components, and the number of custom quantisation tables. */
static int source_jpeg_quality(gint32 image) {
  GimpParasite *settings = gimp_image_get_parasite(image, "jpeg-settings");
  if (!settings)
    return 0;
  const guint8 *bytes = gimp_parasite_data(settings);
  int quality = 100;
  if (gimp_parasite_data_size(settings) >= 4 && bytes[1] > 0)
    quality = MIN(bytes[1] + (bytes[3] ? 1 : 0), 100); /* custom tables were rounded down */
  gimp_parasite_free(settings);
  return quality;
}

static char *comment_of(gint32 image) {
  GimpParasite *comment = gimp_image_get_parasite(image, "gimp-comment");
  if (!comment)
    return g_strdup("");
  char *text = g_strndup(gimp_parasite_data(comment), (gsize)gimp_parasite_data_size(comment));
  gimp_parasite_free(comment);
  return text;
}

static void add_jpeg_options(Arguments *arguments) {
  const int quality = source_jpeg_quality(arguments->image);
  add_float(arguments, MAX(quality, LEAST_JPEG_QUALITY) / 100.0);
  add_float(arguments, 0);   /* smoothing */
  add_int(arguments, TRUE);  /* optimise */
  add_int(arguments, FALSE); /* progressive */
  add_string(arguments, comment_of(arguments->image));
  add_int(arguments, 2);    /* chroma at full resolution */
  add_int(arguments, TRUE); /* baseline */
  add_int(arguments, 0);    /* restart markers */
  add_int(arguments, 0);    /* the exact integer DCT */
}

static void add_png_options(Arguments *arguments) {
  add_int(arguments, FALSE); /* interlace */
  add_int(arguments, 6);     /* zlib's default */
  add_int(arguments, FALSE); /* background colour */
  add_int(arguments, FALSE); /* gamma */
  add_int(arguments, FALSE); /* layer offset */
  add_int(arguments, TRUE);  /* resolution */
  add_int(arguments, FALSE); /* time */
}

static void add_tiff_options(Arguments *arguments) {
  add_int(arguments, 3); /* deflate */
}

static void add_webp_options(Arguments *arguments) {
  add_int(arguments, 0);                                      /* preset */
  add_int(arguments, !source_jpeg_quality(arguments->image)); /* lossless */
  add_float(arguments, LOSSY_QUALITY);
  add_float(arguments, 100); /* alpha quality */
  for (int unused = 0; unused < 4; unused++)
    add_int(arguments, 0); /* animation */
  add_int(arguments, gimp_export_exif());
  add_int(arguments, gimp_export_iptc());
  add_int(arguments, gimp_export_xmp());
  add_int(arguments, 0);     /* frame delay */
  add_int(arguments, FALSE); /* force it */
}

static void add_heif_options(Arguments *arguments) {
  add_int(arguments, LOSSY_QUALITY);
  add_int(arguments, FALSE); /* lossless */
}

static void add_pnm_options(Arguments *arguments) {
  add_int(arguments, TRUE); /* binary */
}

static void flatten(gint32 image) {
  static const GimpRGB white = {1, 1, 1, 1};
  if (!gimp_drawable_has_alpha(gimp_image_get_active_layer(image)))
    return;
  gimp_context_push();
  gimp_context_set_background(&white);
  gimp_image_flatten(image);
  gimp_context_pop();
}

static void reduce_to_palette(gint32 image) {
  if (gimp_image_get_precision(image) != GIMP_PRECISION_U8_GAMMA)
    gimp_image_convert_precision(image, GIMP_PRECISION_U8_GAMMA);
  /* One entry is left for transparency. */
  gimp_image_convert_indexed(image, GIMP_CONVERT_DITHER_FS, GIMP_CONVERT_PALETTE_GENERATE, 255,
                             FALSE, FALSE, "");
}

typedef struct {
  const char *extensions[4];
  const char *procedure;
  void (*add_options)(Arguments *arguments);
  void (*prepare)(gint32 image);
  gboolean takes_uri;
} Saver;

static const Saver *find_saver(const char *path) {
  static const Saver savers[] = {
      {{"jpg", "jpeg", "jpe"}, "file-jpeg-save", add_jpeg_options, flatten, FALSE},
      {{"png"}, "file-png-save", add_png_options, NULL, FALSE},
      {{"tif", "tiff"}, "file-tiff-save", add_tiff_options, NULL, TRUE},
      {{"webp"}, "file-webp-save", add_webp_options, NULL, FALSE},
      {{"heic", "heif"}, "file-heif-save", add_heif_options, NULL, TRUE},
      {{"avif"}, "file-heif-av1-save", add_heif_options, NULL, TRUE},
      {{"pnm"}, "file-pnm-save", add_pnm_options, flatten, TRUE},
      {{"ppm"}, "file-ppm-save", add_pnm_options, flatten, TRUE},
      {{"pgm"}, "file-pgm-save", add_pnm_options, flatten, TRUE},
      {{"gif"}, "gimp-file-save", NULL, reduce_to_palette, FALSE},
  };
  static const Saver any = {.procedure = "gimp-file-save"};
  const char *dot = strrchr(path, '.');
  for (size_t i = 0; dot && i < G_N_ELEMENTS(savers); i++)
    for (const char *const *extension = savers[i].extensions; *extension; extension++)
      if (g_ascii_strcasecmp(dot + 1, *extension) == 0)
        return &savers[i];
  return &any;
}

gboolean clfx_image_save(gint32 image, const char *path, GError **error) {
  const Saver *saver = find_saver(path);
  if (saver->prepare)
    saver->prepare(image);

  Arguments arguments = {.image = image};
  add_int(&arguments, GIMP_RUN_NONINTERACTIVE);
  add(&arguments, GIMP_PDB_IMAGE, (GimpParamData){.d_image = image});
  add(&arguments, GIMP_PDB_DRAWABLE,
      (GimpParamData){.d_drawable = gimp_image_get_active_layer(image)});
  add_string(&arguments, saver->takes_uri ? g_filename_to_uri(path, NULL, NULL) : g_strdup(path));
  add_string(&arguments, g_filename_to_uri(path, NULL, NULL));
  if (saver->add_options)
    saver->add_options(&arguments);

  int count = 0;
  GimpParam *reply =
      gimp_run_procedure2(saver->procedure, &count, arguments.count, arguments.values);
  const gboolean saved = reply[0].data.d_status == GIMP_PDB_SUCCESS;
  if (!saved)
    g_set_error_literal(error, CLFX_ERROR, CLFX_ERROR_TRANSPORT, gimp_get_pdb_error());
  gimp_destroy_params(reply, count);
  for (int i = 0; i < arguments.count; i++)
    if (arguments.values[i].type == GIMP_PDB_STRING)
      g_free(arguments.values[i].data.d_string);
  return saved;
}
