/* What Script-Fu cannot do: a drawable's native bytes, from and to a file. */
#include <libgimp/gimp.h>

#define DUMP "plug-in-clfx-test-dump"
#define LOAD "plug-in-clfx-test-load"

/* A layer's bytes are those that its live filters give. */
static gboolean dump(GimpImage *image, void *drawable, const char *path) {
  GimpImage *copy = gimp_item_is_layer(drawable) ? gimp_image_duplicate(image) : NULL;
  if (copy) {
    g_autofree char *name = gimp_item_get_name(drawable);
    drawable = gimp_image_get_layer_by_name(copy, name);
    gimp_drawable_merge_filters(drawable);
  }
  GeglBuffer *buffer = gimp_drawable_get_buffer(drawable);
  const gssize size = (gssize)gimp_drawable_get_bpp(drawable) * gegl_buffer_get_pixel_count(buffer);
  g_autofree char *bytes = g_malloc((gsize)size);
  gegl_buffer_get(buffer, NULL, 1, NULL, bytes, GEGL_AUTO_ROWSTRIDE, GEGL_ABYSS_NONE);
  g_object_unref(buffer);
  if (copy)
    gimp_image_delete(copy);
  return g_file_set_contents(path, bytes, size, NULL);
}

/* It removes the live filters. */
static gboolean load(GimpDrawable *drawable, const char *path) {
  g_autofree char *bytes = NULL;
  if (!g_file_get_contents(path, &bytes, NULL, NULL))
    return FALSE;
  g_autofree GimpDrawableFilter **filters = gimp_drawable_get_filters(drawable);
  for (GimpDrawableFilter **filter = filters; filter && *filter; filter++)
    gimp_drawable_filter_delete(*filter);
  GeglBuffer *buffer = gimp_drawable_get_buffer(drawable);
  const GeglRectangle all = *gegl_buffer_get_extent(buffer);
  gegl_buffer_set(buffer, &all, 0, NULL, bytes, GEGL_AUTO_ROWSTRIDE);
  g_object_unref(buffer);
  return gimp_drawable_update(drawable, 0, 0, all.width, all.height);
}

static GimpValueArray *run(GimpProcedure *procedure, G_GNUC_UNUSED GimpRunMode mode,
                           GimpImage *image, GimpDrawable **drawables, GimpProcedureConfig *config,
                           G_GNUC_UNUSED void *data) {
  g_autofree char *path = NULL;
  g_object_get(config, "path", &path, NULL);
  const gboolean done = g_str_equal(gimp_procedure_get_name(procedure), DUMP)
                            ? dump(image, *drawables, path)
                            : load(*drawables, path);
  return gimp_procedure_new_return_values(procedure,
                                          done ? GIMP_PDB_SUCCESS : GIMP_PDB_EXECUTION_ERROR, NULL);
}

static GimpProcedure *create(GimpPlugIn *plug_in, const char *name) {
  GimpProcedure *procedure =
      gimp_image_procedure_new(plug_in, name, GIMP_PDB_PROC_TYPE_PLUGIN, run, NULL, NULL);
  gimp_procedure_add_string_argument(procedure, "path", "path", "The file", "", G_PARAM_READWRITE);
  return procedure;
}

static GList *query(G_GNUC_UNUSED GimpPlugIn *plug_in) {
  return g_list_append(g_list_append(NULL, g_strdup(DUMP)), g_strdup(LOAD));
}

static void init_class(void *data, G_GNUC_UNUSED void *class_data) {
  GimpPlugInClass *class = data;
  class->query_procedures = query;
  class->create_procedure = create;
  class->set_i18n = NULL;
}

int main(int argc, char **argv) {
  return gimp_main(g_type_register_static_simple(GIMP_TYPE_PLUG_IN, "ClfxTest",
                                                 sizeof(GimpPlugInClass), init_class,
                                                 sizeof(GimpPlugIn), NULL, 0),
                   argc, argv);
}
