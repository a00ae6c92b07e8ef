/* test:copy, which copies pixels in their own format on all of GEGL's threads. In the tests it
 * hands an operation only the area that was asked for. In the benchmark it is the floor. */
#include <gegl-plugin.h>
#include <gmodule.h>

const char *g_module_check_init(GModule *module);
const GeglModuleInfo *gegl_module_query(GTypeModule *module);
gboolean gegl_module_register(GTypeModule *module);

static void prepare(GeglOperation *operation) {
  const Babl *source = gegl_operation_get_source_format(operation, "input");
  const Babl *format = source ? source : babl_format("RGBA float");
  gegl_operation_set_format(operation, "input", format);
  gegl_operation_set_format(operation, "output", format);
}

static gboolean process(GeglOperation *operation, void *input, void *output, glong pixels,
                        G_GNUC_UNUSED const GeglRectangle *area, G_GNUC_UNUSED int level) {
  const int bytes = babl_format_get_bytes_per_pixel(gegl_operation_get_format(operation, "output"));
  memmove(output, input, (size_t)pixels * (size_t)bytes);
  return TRUE;
}

static void init_class(void *class, G_GNUC_UNUSED void *data) {
  GEGL_OPERATION_CLASS(class)->prepare = prepare;
  GEGL_OPERATION_CLASS(class)->want_in_place = FALSE;
  GEGL_OPERATION_POINT_FILTER_CLASS(class)->process = process;
  gegl_operation_class_set_keys(class, "name", "test:copy", "title", "Copy", NULL);
}

/* GEGL closes a module once it has registered it. */
const char *g_module_check_init(GModule *module) {
  g_module_make_resident(module);
  return NULL;
}

const GeglModuleInfo *gegl_module_query(G_GNUC_UNUSED GTypeModule *module) {
  static const GeglModuleInfo info = {GEGL_MODULE_ABI_VERSION};
  return &info;
}

gboolean gegl_module_register(G_GNUC_UNUSED GTypeModule *module) {
  g_type_register_static_simple(GEGL_TYPE_OPERATION_POINT_FILTER, "TestCopy",
                                sizeof(GeglOperationPointFilterClass), init_class,
                                sizeof(GeglOperationPointFilter), NULL, 0);
  return TRUE;
}
