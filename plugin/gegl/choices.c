#include "plugin/gegl/choices.h"

#include "plugin/base/i18n.h"
#include "plugin/recipe/lut-store.h"
#include "plugin/recipe/preset-store.h"
#include "plugin/recipe/preset.h"
#include "plugin/recipe/recipe-text.h"

#include <gegl-plugin.h>

static GMutex lock;

GParamSpec *clfx_choice_property_new(GType owner, const char *name, const char *label,
                                     const char *help, const GEnumValue *values, int initial) {
  g_autofree char *type_name = g_strdup_printf("%s-%s", g_type_name(owner), name);
  return gegl_param_spec_enum(name, label, help, g_enum_register_static(type_name, values), initial,
                              G_PARAM_READWRITE);
}

static GParamSpec *list_new(GType owner, const char *name, const char *label, const char *help,
                            const char *prompt) {
  const GEnumValue values[] = {{0, prompt, "none"}, {0}};
  return clfx_choice_property_new(owner, name, label, help, g_memdup2(values, sizeof values), 0);
}

/* GIMP reads the enum's class whenever it builds a dialog. The rows that are replaced stay
 * allocated, since GIMP may point into them. */
static void add_rows(GParamSpec *list, const GPtrArray *names,
                     gboolean (*is_offered)(const char *)) {
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
  GEnumClass *class = G_PARAM_SPEC_ENUM(list)->enum_class;
  g_autoptr(GArray) rows = g_array_new(TRUE, TRUE, sizeof(GEnumValue));
  g_array_append_vals(rows, class->values, class->n_values);
  for (guint i = 0; i < names->len; i++) {
    const char *name = g_intern_string(names->pdata[i]);
    if (!g_enum_get_value_by_nick(class, name) && (!is_offered || is_offered(name)))
      g_array_append_vals(rows, &(GEnumValue){(int)rows->len, _(name), name}, 1);
  }
  if (rows->len == class->n_values)
    return;
  const guint count = rows->len;
  class->values = (GEnumValue *)g_array_free(g_steal_pointer(&rows), FALSE);
  class->maximum = (int)count - 1;
  class->n_values = count;
}

/* This runs while GIMP starts, so tables are read only for a preset that names other files. */
static gboolean can_be_live(const char *name) {
  g_autofree char *path = NULL, *text = clfx_preset_text(name, &path, NULL);
  g_autoptr(ClfxRecipe) recipe = text ? clfx_recipe_parse_without_tables(text, NULL) : NULL;
  if (!recipe)
    recipe = clfx_preset_load(name, NULL);
  return recipe && !clfx_recipe_needs_layers(recipe);
}

void clfx_preset_list_refresh(GParamSpec *list) {
  g_autoptr(GPtrArray) names = clfx_preset_names();
  add_rows(list, names, can_be_live);
}

void clfx_look_list_refresh(GParamSpec *list) {
  g_autoptr(GPtrArray) names = clfx_lut_list();
  add_rows(list, names, NULL);
}

GParamSpec *clfx_preset_list_new(GType owner) {
  GParamSpec *list =
      list_new(owner, "preset", _("clfx preset"), _("Fills in the steps of a preset"),
               _("Choose to replace the steps"));
  clfx_preset_list_refresh(list);
  return list;
}

GParamSpec *clfx_look_list_new(GType owner) {
  GParamSpec *list = list_new(owner, "look", _("From the list"),
                              _("The looks that come with clfx, and those that you have used"),
                              _("Choose a look"));
  clfx_look_list_refresh(list);
  return list;
}

const char *clfx_list_chosen(GParamSpec *list, const GValue *value) {
  const int row = g_value_get_enum(value);
  return row ? g_enum_get_value(G_PARAM_SPEC_ENUM(list)->enum_class, row)->value_nick : NULL;
}
