/* A Hald CLUT of level n is n³ pixels square, and holds a cube of side n² in reading order. Its
 * stored values are the entries, so no gamma or profile is applied. */
#include "plugin/recipe/lut-table.h"

#include "plugin/base/system/files.h"
#include "plugin/recipe/input-error.h"

#include <errno.h>
#include <png.h>

/* All that must outlast libpng's longjmp(). */
typedef struct {
  png_structp png;
  png_infop info;
  guint8 *pixels;
  int width, side;
  GError **error;
} Reader;

static void on_error(png_structp png, png_const_charp message) {
  const Reader *reader = png_get_error_ptr(png);
  clfx_refuse(reader->error, _("The picture is damaged: %s."), message);
  png_longjmp(png, 1);
}

static void on_warning(G_GNUC_UNUSED png_structp png, G_GNUC_UNUSED png_const_charp message) {
}

static gboolean find_side(Reader *reader) {
  const png_uint_32 width = png_get_image_width(reader->png, reader->info),
                    height = png_get_image_height(reader->png, reader->info);
  for (png_uint_32 level = 2; level * level <= CLFX_MAX_LUT_SIDE; level++)
    if (width == level * level * level && height == width) {
      reader->width = (int)width;
      reader->side = (int)(level * level);
      return TRUE;
    }
  return clfx_refuse(
      reader->error,
      _("A Hald CLUT is a square of 8, 27, 64 and so on up to 4096 pixels. This picture is %u×%u."),
      width, height);
}

/* As 16-bit RGB, high byte first. */
static gboolean read_pixels(Reader *reader) {
  if (setjmp(png_jmpbuf(reader->png)))
    return FALSE;
  png_read_info(reader->png, reader->info);
  if (!find_side(reader))
    return FALSE;
  png_set_expand_16(reader->png);
  png_set_gray_to_rgb(reader->png);
  png_set_strip_alpha(reader->png);
  const int passes = png_set_interlace_handling(reader->png);
  png_read_update_info(reader->png, reader->info);
  const size_t stride = png_get_rowbytes(reader->png, reader->info);
  reader->pixels = g_malloc_n((size_t)reader->width, stride);
  for (int row = 0; row < passes * reader->width; row++)
    png_read_row(reader->png, reader->pixels + (size_t)(row % reader->width) * stride, NULL);
  return TRUE;
}

static ClfxLut *table_of(const Reader *reader) {
  ClfxLut *lut = clfx_lut_new(clfx_lut_unit_axes(0), clfx_lut_unit_axes(reader->side));
  const guint8 *sample = reader->pixels;
  for (size_t i = 0; i < clfx_lut_entries(lut->shaper, lut->cube); i++)
    for (int channel = 0; channel < 3; channel++, sample += 2)
      lut->entries[i][channel] = (float)(sample[0] << 8 | sample[1]) / 65535;
  return clfx_lut_seal(lut);
}

static ClfxLut *read_file(FILE *file, GError **error) {
  Reader reader = {.error = error};
  reader.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &reader, on_error, on_warning);
  reader.info = png_create_info_struct(reader.png);
  png_init_io(reader.png, file);
  ClfxLut *lut = read_pixels(&reader) ? table_of(&reader) : NULL;
  png_destroy_read_struct(&reader.png, &reader.info, NULL);
  g_free(reader.pixels);
  return lut;
}

ClfxLut *clfx_hald_load(const char *path, GError **error) {
  FILE *file = clfx_file_open_to_read(path);
  ClfxLut *lut = file ? read_file(file, error) : NULL;
  if (file)
    fclose(file);
  else
    clfx_refuse(error, _("The file cannot be read: %s."), g_strerror(errno));
  if (!lut)
    clfx_prefix_path(error, path);
  return lut;
}
