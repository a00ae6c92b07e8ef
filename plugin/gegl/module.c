/* The GEGL module: an operation for each filter, and one for recipes. */
#include "kernels/api/filter.h"
#include "plugin/base/folders.h"
#include "plugin/gegl/operation.h"
#include "plugin/recipe/value.h"

#include <gmodule.h>

G_MODULE_EXPORT const GeglModuleInfo *gegl_module_query(GTypeModule *module);
G_MODULE_EXPORT gboolean gegl_module_register(GTypeModule *module);

/* GEGL loads the system's copy of this module and then the user's, and hangs if two classes take
 * one name. It makes the classes only after loading both, so each copy registers types of its own,
 * and only the last copy's classes become operations. Every version must keep this record's shape.
 */
typedef struct {
  int loaded;
  int serving; /* the number of the copy whose classes have names, or 0 while none has */
} Copies;

static int own_number;

static Copies *copies(void) {
  const GQuark key = g_quark_from_string("clfx-module-copies");
  if (!g_type_get_qdata(GEGL_TYPE_OPERATION, key))
    g_type_set_qdata(GEGL_TYPE_OPERATION, key, g_new0(Copies, 1));
  return g_type_get_qdata(GEGL_TYPE_OPERATION, key);
}

static void init_class(void *class, void *kind) {
  if (!copies()->serving)
    copies()->serving = copies()->loaded;
  if (copies()->serving != own_number)
    return;
  clfx_bind_translations();
  clfx_operation_class_init(class, kind);
}

static void register_operation(ClfxKind kind) {
  g_autofree char *name = clfx_kind_name(&kind);
  g_autofree char *type_name = g_strdup_printf("Clfx%d-%s", own_number, name);
  const GTypeInfo info = {.class_size = sizeof(ClfxOperationClass),
                          .class_init = init_class,
                          .class_data = g_memdup2(&kind, sizeof kind),
                          .instance_size = sizeof(ClfxOperation)};
  /* GIMP hands area filters larger chunks than other operations. */
  g_type_register_static(GEGL_TYPE_OPERATION_AREA_FILTER, type_name, &info, 0);
}

static const ClfxParam *guide_of(const ClfxFilter *filter) {
  for (int i = 0; i < filter->n_params; i++)
    if (clfx_param_form(&filter->params[i]) == CLFX_FORM_DRAWABLE)
      return &filter->params[i];
  return NULL;
}

const GeglModuleInfo *gegl_module_query(G_GNUC_UNUSED GTypeModule *module) {
  static const GeglModuleInfo info = {GEGL_MODULE_ABI_VERSION};
  return &info;
}

/* The types are static, since the module is never unloaded: it has threads. */
gboolean gegl_module_register(G_GNUC_UNUSED GTypeModule *module) {
  if (own_number)
    return TRUE; /* A second link to the same file. */
  clfx_stay_loaded();
  own_number = ++copies()->loaded;
  for (int i = 0; i < clfx_filter_count(); i++) {
    const ClfxFilter *filter = clfx_filter_at(i);
    const ClfxParam *guide = guide_of(filter);
    /* GIMP cannot keep an operation that has an aux pad as a live filter, even with no guide. */
    if (!guide || !guide->required)
      register_operation((ClfxKind){filter, NULL});
    if (guide)
      register_operation((ClfxKind){filter, guide});
  }
  register_operation((ClfxKind){NULL, NULL});
  return TRUE;
}
