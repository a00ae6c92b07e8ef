/* An operation's properties: what writing one does, and the recipe that they make together. */
#include "plugin/base/i18n.h"
#include "plugin/gegl/choices.h"
#include "plugin/gegl/operation.h"
#include "plugin/gegl/properties.h"
#include "plugin/gegl/runners.h"
#include "plugin/recipe/carried-looks.h"
#include "plugin/recipe/carried-outlines.h"
#include "plugin/recipe/lut-store.h"
#include "plugin/recipe/preset.h"
#include "plugin/recipe/recipe-text.h"
#include "plugin/recipe/recipe-tokens.h"

#include <gmodule.h>

/* A dialog shows properties in the order of their IDs, and GIMP and XCF files write them in that
 * order. GIMP sets those that a script leaves out to their defaults, so a property that changes
 * another comes first if a script must be able to overrule it, and last if it is to win. */
enum {
  BY_HAND = 1,
  FIRST_VALUE, /* each parameter has two IDs: its twin's, if it has one, and then its own */
  FORMAT = FIRST_VALUE + 2 * CLFX_MAX_PARAMS,
  TABLES,
  OUTLINES,
  PRESET,
  MASKED,
  PROBLEM,
  HAS_PROBLEM,
  LOOK,
  PATH /* libgimp 3.0 hides a file's path from scripts, and every property after it */
};

static guint id_of(int index) {
  return FIRST_VALUE + 2 * (guint)index + 1;
}

static int index_of(guint id) {
  return (int)(id - FIRST_VALUE) / 2;
}

static GValue *value_at(ClfxOperation *self, int index) {
  GValue *value = &self->values[index];
  if (G_IS_VALUE(value))
    return value;
  const ClfxFilter *filter = clfx_kind_of(self)->filter;
  GParamSpec *property = g_object_class_find_property(
      G_OBJECT_GET_CLASS(self), filter ? filter->params[index].name : "recipe");
  g_param_value_set_default(property, g_value_init(value, property->value_type));
  return value;
}

static GHashTable *looks_of(ClfxOperation *self) {
  if (!self->looks)
    self->looks = clfx_looks_new();
  return self->looks;
}

static const ClfxParam *look_param(const ClfxFilter *filter) {
  for (int i = 0; filter && i < filter->n_params; i++)
    if (filter->params[i].type == CLFX_PARAM_FILE)
      return &filter->params[i];
  return NULL;
}

/* A file's loader sets the properties before the node has an input. A dialog or a script sets them
 * afterwards. */
static gboolean is_in_graph(ClfxOperation *self) {
  GeglNode *node = GEGL_OPERATION(self)->node;
  return node && gegl_node_get_producer(node, "input", NULL);
}

static const ClfxParam *measured_param(const ClfxFilter *filter) {
  for (int i = 0; filter && i < filter->n_params; i++)
    if (filter->params[i].is_measured)
      return &filter->params[i];
  return NULL;
}

/* The result depends on the measured parameter alone, where 0 means "measure it". `by-hand` hides
 * its slider at 0, and ticking it starts the slider at what was measured. This waits until the host
 * has written all that it has, which may hold a value for the slider. */
static void settle_by_hand(ClfxOperation *self, const char *name) {
  const ClfxParam *param = measured_param(clfx_kind_of(self)->filter);
  const GValue *value = value_at(self, (int)(param - clfx_kind_of(self)->filter->params));
  const double measured = self->kept.by_step[0].values[0];
  if (self->was_ticked && g_value_get_double(value) == 0)
    g_object_set(self, name, measured > 0 ? MIN(measured, param->max) : param->instead_of_zero,
                 NULL);
  self->was_ticked = FALSE;
  if (self->by_hand != (g_value_get_double(value) != 0)) {
    self->by_hand = !self->by_hand;
    clfx_notify_now(self, CLFX_BY_HAND);
  }
}

static void set_by_hand(ClfxOperation *self, gboolean by_hand) {
  const char *name = measured_param(clfx_kind_of(self)->filter)->name;
  const gboolean was_by_hand = self->by_hand;
  self->by_hand = by_hand;
  self->was_ticked = by_hand && (self->was_ticked || !was_by_hand);
  if (was_by_hand && !by_hand)
    g_object_set(self, name, 0.0, NULL);
  clfx_do_later(self, settle_by_hand, name);
}

/* Only a file's loader writes "no preset", which is what the property always reads as. A file that
 * has not named the recipe's format by then is of format 1. */
static void mark_stored_recipe(ClfxOperation *self) {
  if (self->has_format)
    return;
  const char *stored = g_value_get_string(value_at(self, 0));
  g_autofree char *text =
      clfx_recipe_text_of_format_1(stored ? stored : "", clfx_recipe_parse_without_tables);
  g_object_set(self, "recipe", text, NULL);
}

/* The lists and the file button read as unset again, so that only what they chose is stored. */

static void fill_in_preset(ClfxOperation *self, const char *name) {
  g_autoptr(GError) error = NULL;
  g_autoptr(ClfxRecipe) recipe = clfx_preset_load(name, &error);
  if (recipe) {
    clfx_looks_carry(looks_of(self), recipe);
    g_autofree char *steps = clfx_recipe_to_text(recipe, CLFX_TEXT_FULL_LINES);
    g_object_set(self, "recipe", steps, NULL);
  } else {
    clfx_tell_user(error->message);
  }
  clfx_notify_later(self, "preset");
}

/* The folder's table replaces a carried one of that name. */
static void choose_look(ClfxOperation *self, const char *name) {
  g_hash_table_remove(looks_of(self), name);
  g_object_set(self, look_param(clfx_kind_of(self)->filter)->name, name, NULL);
}

/* GIMP's file button writes a path in one of GIMP's own folders as "${gimp_dir}/…". */
static char *expand_path(const char *path) {
  char *(*expand)(const char *path, gboolean recode, GError **error) = NULL;
  GModule *host = g_module_open(NULL, 0);
  g_module_symbol(host, "gimp_config_path_expand", (void **)&expand);
  g_module_close(host);
  char *expanded = expand ? expand(path, TRUE, NULL) : NULL;
  return expanded ? expanded : g_strdup(path);
}

static void import_look(ClfxOperation *self, const char *path) {
  g_autoptr(GError) error = NULL;
  g_autofree char *expanded = expand_path(path), *name = clfx_lut_import(expanded, &error);
  if (name)
    choose_look(self, name);
  else
    clfx_tell_user(error->message);
}

static void set_value(ClfxOperation *self, int index, const GValue *value, GParamSpec *property) {
  GValue *held = value_at(self, index);
  if (G_VALUE_HOLDS_ENUM(held)) /* a twin has a type of its own */
    g_value_set_enum(held, g_value_get_enum(value));
  else
    g_value_copy(value, held);
  self->current = FALSE;
  self->was_edited |= is_in_graph(self);
  const ClfxFilter *filter = clfx_kind_of(self)->filter;
  if (filter && filter->params[index].is_measured)
    clfx_do_later(self, settle_by_hand, property->name);
}

/* GIMP's dialog writes back the empty text that it started with, at each change of a setting. */
static void set_outlines(ClfxOperation *self, const char *text) {
  if (!text || !*text || g_strcmp0(text, self->outlines) == 0)
    return;
  g_free(self->outlines);
  self->outlines = g_strdup(text);
  self->current = self->kept.outlines_fit = FALSE;
}

/* GIMP shows only writable properties. It writes back what it remembers, which may be stale. */
static void correct_problem(ClfxOperation *self, const GValue *value, GParamSpec *property) {
  g_autofree char *text = clfx_problem_text(self->problem);
  if (G_VALUE_HOLDS_STRING(value) ? g_strcmp0(g_value_get_string(value), text) != 0
                                  : g_value_get_boolean(value) != (self->problem != NULL))
    clfx_notify_later(self, property->name);
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *property) {
  ClfxOperation *self = (ClfxOperation *)object;
  if (id == BY_HAND) {
    set_by_hand(self, g_value_get_boolean(value));
  } else if (id == LOOK && clfx_list_chosen(property, value)) {
    choose_look(self, clfx_list_chosen(property, value));
    clfx_notify_later(self, property->name);
  } else if (id == PATH && g_value_get_string(value) && *g_value_get_string(value)) {
    if (is_in_graph(self))
      import_look(self, g_value_get_string(value));
    clfx_notify_later(self, property->name);
  } else if (id == FORMAT) {
    self->has_format = TRUE;
  } else if (id == TABLES) {
    clfx_looks_read(looks_of(self), g_value_get_string(value));
    self->current = FALSE;
  } else if (id == OUTLINES) {
    set_outlines(self, g_value_get_string(value));
  } else if (id == PRESET && clfx_list_chosen(property, value)) {
    fill_in_preset(self, clfx_list_chosen(property, value));
  } else if (id == PRESET) {
    mark_stored_recipe(self);
  } else if (id == PROBLEM || id == HAS_PROBLEM) {
    correct_problem(self, value, property);
  } else if (id >= FIRST_VALUE && id < FORMAT) {
    set_value(self, index_of(id), value, property);
  }
}

/* GIMP stores every property in an XCF, and a message may name the user's folders and files. Its
 * dialog reads the text while it is notified, so at any other time GIMP gets none. */
static const char *readable_problem(const ClfxOperation *self) {
  return self->notifying || !g_type_from_name("GimpDrawableFilter") ? self->problem : NULL;
}

static char *carried_tables(ClfxOperation *self) {
  g_autoptr(ClfxRecipe) recipe = clfx_settings_recipe(self, NULL);
  g_autoptr(GError) error = NULL;
  char *text = clfx_looks_text(looks_of(self), recipe, &error);
  if (error)
    clfx_tell_user_once(error->message);
  return text;
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *property) {
  ClfxOperation *self = (ClfxOperation *)object;
  if (id == BY_HAND)
    g_value_set_boolean(value, self->by_hand);
  else if (id == TABLES)
    g_value_take_string(value, carried_tables(self));
  else if (id == OUTLINES)
    g_value_set_string(value, self->outlines ? self->outlines : "");
  else if (id == MASKED)
    g_value_set_boolean(value, clfx_stack_has_mask(GEGL_OPERATION(self)));
  else if (id == PROBLEM)
    g_value_take_string(value, clfx_problem_text(readable_problem(self)));
  else if (id == HAS_PROBLEM)
    g_value_set_boolean(value, self->problem != NULL);
  else if (id < FIRST_VALUE || id >= FORMAT)
    g_param_value_set_default(property, value);
  else if (G_VALUE_HOLDS_ENUM(value))
    g_value_set_enum(value, g_value_get_enum(value_at(self, index_of(id))));
  else
    g_value_copy(value_at(self, index_of(id)), value);
}

static ClfxRecipe *read_step(ClfxOperation *self, const ClfxFilter *filter, GError **error) {
  g_autoptr(ClfxStep) step = clfx_step_new(filter);
  for (int i = 0; i < filter->n_params; i++) {
    const ClfxParam *param = &filter->params[i];
    if (param == clfx_kind_of(self)->guide)
      step->values[i].text = self->aux.format ? g_strdup(CLFX_AUX_GUIDE) : NULL;
    else if (clfx_param_is_property(param) &&
             !clfx_property_read(param, value_at(self, i), &step->values[i], error))
      return NULL;
  }
  return clfx_recipe_of_step(g_steal_pointer(&step));
}

ClfxRecipe *clfx_settings_recipe(ClfxOperation *self, GError **error) {
  const ClfxFilter *filter = clfx_kind_of(self)->filter;
  ClfxRecipe *recipe =
      filter ? read_step(self, filter, error) : clfx_recipe_property_read(value_at(self, 0), error);
  if (!recipe)
    return NULL;
  clfx_looks_attach(looks_of(self), recipe, error);
  clfx_outlines_attach(self->outlines, recipe);
  return recipe;
}

void clfx_settings_clear(ClfxOperation *self) {
  for (int i = 0; i < CLFX_MAX_PARAMS; i++)
    if (G_IS_VALUE(&self->values[i]))
      g_value_unset(&self->values[i]);
  g_clear_pointer(&self->looks, g_hash_table_unref);
  g_clear_pointer(&self->outlines, g_free);
}

void clfx_settings_refresh_lists(ClfxOperation *self) {
  const ClfxFilter *filter = clfx_kind_of(self)->filter;
  if (!filter)
    clfx_preset_list_refresh(g_object_class_find_property(G_OBJECT_GET_CLASS(self), "preset"));
  if (look_param(filter))
    clfx_look_list_refresh(g_object_class_find_property(G_OBJECT_GET_CLASS(self), "look"));
}

static void install_params(GObjectClass *class, const ClfxKind *kind) {
  const ClfxFilter *filter = kind->filter;
  const GType owner = G_TYPE_FROM_CLASS(class);
  if (measured_param(filter))
    g_object_class_install_property(class, BY_HAND, clfx_by_hand_property_new());
  if (look_param(filter)) {
    g_object_class_install_property(class, LOOK, clfx_look_list_new(owner));
    g_object_class_install_property(
        class, PATH,
        gegl_param_spec_file_path("path", _("From a file"),
                                  _("Choose any .cube file or Hald CLUT picture"), FALSE, TRUE,
                                  NULL, G_PARAM_READWRITE));
  }
  for (int i = 0; i < filter->n_params; i++) {
    GParamSpec *twin = clfx_twin_property_new(owner, filter, i);
    if (twin)
      g_object_class_install_property(class, id_of(i) - 1, twin);
    if (clfx_param_is_property(&filter->params[i]))
      g_object_class_install_property(class, id_of(i),
                                      clfx_property_new(owner, filter, i, kind->guide != NULL));
  }
}

static void install_chain(GObjectClass *class) {
  g_object_class_install_property(class, id_of(0), clfx_recipe_property_new());
  /* It makes an XCF say which format's defaults its recipe has. */
  g_object_class_install_property(
      class, FORMAT,
      clfx_hidden(g_param_spec_int("recipe-format", "recipe-format", "", 1, G_MAXINT,
                                   CLFX_RECIPE_VERSION, G_PARAM_READWRITE)));
  g_object_class_install_property(class, PRESET, clfx_preset_list_new(G_TYPE_FROM_CLASS(class)));
}

void clfx_settings_install(GObjectClass *class, const ClfxKind *kind) {
  class->set_property = set_property;
  class->get_property = get_property;
  if (kind->filter)
    install_params(class, kind);
  else
    install_chain(class);
  if (!kind->filter || look_param(kind->filter))
    g_object_class_install_property(
        class, TABLES,
        clfx_hidden(g_param_spec_string("tables", "tables", "", "", G_PARAM_READWRITE)));
  if (!kind->filter || kind->filter->finds_object)
    g_object_class_install_property(
        class, OUTLINES,
        clfx_hidden(g_param_spec_string("outlines", "outlines", "", "", G_PARAM_READWRITE)));
  /* libgimp cannot say whether a live filter was made in a selection. */
  g_object_class_install_property(class, MASKED, clfx_hidden_flag_new("masked"));
  g_object_class_install_property(class, PROBLEM, clfx_problem_property_new());
  g_object_class_install_property(class, HAS_PROBLEM, clfx_hidden_flag_new("has-error"));
}
