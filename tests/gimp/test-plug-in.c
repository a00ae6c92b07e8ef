/* Procedures for tests and the benchmark: what Script-Fu cannot do, or not quickly. */
#include "plugin/gimp/api/drawable.h"

#include <libgimp/gimp.h>
#include <stdio.h>

#define PREFIX "plug-in-clfx-test-"

static void install(const char *name, const char *blurb, int n_arguments) {
  static const GimpParamDef arguments[] = {
      {GIMP_PDB_INT32, "run-mode", "Ignored"},
      {GIMP_PDB_IMAGE, "image", "The image"},
      {GIMP_PDB_DRAWABLE, "drawable", "The drawable"},
      {GIMP_PDB_STRING, "name", "A file, a layer or a procedure"},
      {GIMP_PDB_INT32, "count", "How many of the first three arguments to pass on"},
  };
  gimp_install_procedure(name, blurb, blurb, "The clfx authors", "GPL-3.0-or-later", "2026", NULL,
                         "*", GIMP_PLUGIN, n_arguments, 0, arguments, NULL);
}

static void query(void) {
  install(PREFIX "floor", "Reads what is selected, writes it back and merges it", 3);
  install(PREFIX "guided-floor", "The floor, which also reads another layer", 4);
  install(PREFIX "dump", "Writes the drawable's native bytes to a file", 4);
  install(PREFIX "load", "Fills the drawable from a file of native bytes, which it repeats", 4);
  install(PREFIX "call", "Calls a procedure with too few arguments", 5);
}

/* Without a file, the pixels go from the drawable back to it. */
static gboolean move_pixels(gint32 id, FILE *from, FILE *to) {
  g_autoptr(ClfxDrawable) drawable = clfx_drawable_open(id, NULL);
  if (!drawable)
    return FALSE;
  const ClfxSource source = clfx_drawable_source(drawable);
  const ClfxSink shadow = clfx_drawable_shadow(drawable);
  const ClfxRect region = from || to ? (ClfxRect){0, 0, source.width, source.height}
                                     : clfx_drawable_selected_region(id);
  const size_t stride = clfx_pixel_bytes(source.format) * (size_t)region.width;
  g_autofree guint8 *pixels = g_malloc(stride * CLFX_TRANSPORT_GRID);

  for (int y = region.y - region.y % CLFX_TRANSPORT_GRID; y < region.y + region.height;
       y += CLFX_TRANSPORT_GRID) {
    const ClfxRect strip =
        clfx_rect_intersect(region, (ClfxRect){0, y, source.width, CLFX_TRANSPORT_GRID});
    const size_t rows = (size_t)strip.height;
    if (from && fread(pixels, stride, rows, from) != rows &&
        (fseek(from, 0, SEEK_SET) != 0 || fread(pixels, stride, rows, from) != rows))
      return FALSE;
    if (!from)
      source.read(source.data, strip, pixels, stride, NULL);
    if (to && fwrite(pixels, stride, rows, to) != rows)
      return FALSE;
    if (!to)
      shadow.write(shadow.data, strip, pixels, stride, NULL);
  }
  return to || (gimp_drawable_merge_shadow(id, !from) &&
                gimp_drawable_update(id, region.x, region.y, region.width, region.height));
}

static gboolean read_only(gint32 id) {
  g_autoptr(ClfxDrawable) drawable = clfx_drawable_open(id, NULL);
  if (!drawable)
    return FALSE;
  const ClfxSource source = clfx_drawable_source(drawable);
  const size_t stride = clfx_pixel_bytes(source.format) * (size_t)source.width;
  g_autofree guint8 *pixels = g_malloc(stride * CLFX_TRANSPORT_GRID);
  for (int y = 0; y < source.height; y += CLFX_TRANSPORT_GRID)
    source.read(source.data,
                (ClfxRect){0, y, source.width, MIN(CLFX_TRANSPORT_GRID, source.height - y)}, pixels,
                stride, NULL);
  return TRUE;
}

static gboolean move_file(gint32 id, const char *path, gboolean dump) {
  FILE *file = fopen(path, dump ? "wb" : "rb");
  if (!file)
    return FALSE;
  const gboolean moved = move_pixels(id, dump ? NULL : file, dump ? file : NULL);
  return fclose(file) == 0 && moved;
}

static gboolean move(const char *name, const GimpParam *arguments) {
  const gint32 image = arguments[1].data.d_image, id = arguments[2].data.d_drawable;
  if (g_str_equal(name, PREFIX "floor"))
    return move_pixels(id, NULL, NULL);
  const char *other = arguments[3].data.d_string;
  if (g_str_equal(name, PREFIX "guided-floor"))
    return read_only(gimp_image_get_layer_by_name(image, other)) && move_pixels(id, NULL, NULL);
  return move_file(id, other, g_str_equal(name, PREFIX "dump"));
}

static void run(const char *name, G_GNUC_UNUSED int n_arguments, const GimpParam *arguments,
                int *n_results, GimpParam **results) {
  gimp_plugin_enable_precision();
  if (g_str_equal(name, PREFIX "call")) {
    gimp_plugin_set_pdb_error_handler(GIMP_PDB_ERROR_HANDLER_PLUGIN);
    const int count = arguments[4].data.d_int32;
    *results =
        gimp_run_procedure2(arguments[3].data.d_string, n_results, count, count ? arguments : NULL);
    return;
  }
  static GimpParam status = {.type = GIMP_PDB_STATUS};
  status.data.d_status = move(name, arguments) ? GIMP_PDB_SUCCESS : GIMP_PDB_EXECUTION_ERROR;
  *n_results = 1;
  *results = &status;
}

int main(int argc, char **argv) {
  static const GimpPlugInInfo plug_in = {.query_proc = query, .run_proc = run};
  return gimp_main(&plug_in, argc, argv);
}
