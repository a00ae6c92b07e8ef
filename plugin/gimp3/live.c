#include "plugin/gimp3/live.h"

#include "plugin/gegl/properties.h"
#include "plugin/gimp/pixels/guides.h"
#include "plugin/recipe/carried-looks.h"
#include "plugin/recipe/carried-outlines.h"
#include "plugin/recipe/input-error.h"
#include "plugin/recipe/recipe-text.h"

#define PREFIX "clfx:"
#define CHAIN PREFIX "recipe"

/* More would widen GIMP's list of filters. */
#define STEPS_IN_A_NAME 3

GPtrArray *clfx_live_filters(ClfxItem drawable) {
  g_autofree GimpDrawableFilter **filters = gimp_drawable_get_filters(drawable);
  GPtrArray *list = g_ptr_array_new();
  for (GimpDrawableFilter **filter = filters; filter && *filter; filter++)
    g_ptr_array_add(list, *filter);
  return list;
}

gboolean clfx_live_is_clfx(GimpDrawableFilter *filter) {
  g_autofree char *operation = gimp_drawable_filter_get_operation_name(filter);
  return operation && g_str_has_prefix(operation, PREFIX);
}

gboolean clfx_live_is_chain(GimpDrawableFilter *filter) {
  g_autofree char *operation = gimp_drawable_filter_get_operation_name(filter);
  return g_strcmp0(operation, CHAIN) == 0;
}

gboolean clfx_live_is_masked(GimpDrawableFilter *filter) {
  gboolean masked = FALSE;
  g_object_get(gimp_drawable_filter_get_config(filter), "masked", &masked, NULL);
  return masked;
}

static ClfxRecipe *read_step(GObject *config, const ClfxFilter *filter, GError **error) {
  g_autoptr(ClfxStep) step = clfx_step_new(filter);
  for (int i = 0; i < filter->n_params; i++) {
    const ClfxParam *param = &filter->params[i];
    g_auto(GValue) held = G_VALUE_INIT;
    if (!clfx_param_is_property(param))
      continue;
    g_object_get_property(config, param->name, &held);
    if (!clfx_property_read(param, &held, &step->values[i], error))
      return NULL;
  }
  return clfx_recipe_of_step(g_steal_pointer(&step));
}

/* NULL where the operation has no such property. */
static char *text_of(GObject *config, const char *property) {
  char *text = NULL;
  if (g_object_class_find_property(G_OBJECT_GET_CLASS(config), property))
    g_object_get(config, property, &text, NULL);
  return text;
}

ClfxRecipe *clfx_live_read(GimpDrawableFilter *filter, GError **error) {
  GObject *config = G_OBJECT(gimp_drawable_filter_get_config(filter));
  g_autofree char *operation = gimp_drawable_filter_get_operation_name(filter);
  const ClfxFilter *declared = clfx_filter_find(operation + strlen(PREFIX));
  g_auto(GValue) text = G_VALUE_INIT;
  if (!declared)
    g_object_get_property(config, "recipe", &text);
  ClfxRecipe *recipe =
      declared ? read_step(config, declared, error) : clfx_recipe_property_read(&text, error);
  if (!recipe)
    return NULL;
  g_autofree char *tables = text_of(config, "tables"), *outlines = text_of(config, "outlines");
  g_autoptr(GHashTable) looks = clfx_looks_new();
  clfx_looks_read(looks, tables);
  clfx_looks_attach(looks, recipe, NULL);
  clfx_outlines_attach(outlines, recipe);
  return recipe;
}

const char *clfx_live_obstacle(ClfxItem drawable, const ClfxRecipe *recipe) {
  if (!gimp_item_is_layer(drawable) || gimp_layer_is_floating_sel(drawable))
    return _("Only a layer can have a live filter.");
  if (!gegl_has_operation(CHAIN))
    return _("clfx's GEGL module is not installed.");
  if (clfx_guides_include_selection(recipe, drawable))
    return _("A live filter cannot take the selection as its hole.");
  return clfx_recipe_needs_layers(recipe) ? _("A live filter cannot read other layers.") : NULL;
}

static char *name_of(const ClfxRecipe *recipe) {
  GString *name = g_string_new(NULL);
  for (guint i = 0; i < recipe->steps->len && i <= STEPS_IN_A_NAME; i++) {
    g_autofree char *label = clfx_plain_label(((ClfxStep *)recipe->steps->pdata[i])->filter->label);
    g_string_append_printf(name, "%s%s", i ? ", " : "", i < STEPS_IN_A_NAME ? label : "…");
  }
  return g_string_free(name, FALSE);
}

/* libgimp sends its own idea of the opacity and the mode with every update. */
static void configure(GimpDrawableFilter *filter, GimpDrawableFilter *like,
                      const ClfxRecipe *recipe) {
  g_autoptr(ClfxRecipe) carried = clfx_recipe_copy(recipe);
  g_autoptr(GHashTable) looks = clfx_looks_new();
  clfx_looks_carry(looks, carried);
  g_autoptr(GError) too_large = NULL;
  g_autofree char *text = clfx_recipe_to_text(carried, CLFX_TEXT_FULL_LINES);
  g_autofree char *tables = clfx_looks_text(looks, carried, &too_large);
  if (too_large)
    gimp_message(too_large->message);
  g_autofree char *outlines = clfx_outlines_text(recipe);
  g_object_set(gimp_drawable_filter_get_config(filter), "recipe", text, "tables", tables,
               "outlines", outlines, NULL);
  if (like) {
    gimp_drawable_filter_set_opacity(filter, gimp_drawable_filter_get_opacity(like));
    gimp_drawable_filter_set_blend_mode(filter, gimp_drawable_filter_get_blend_mode(like));
  }
}

static gboolean check_last_call(GError **error) {
  const char *failure = clfx_pdb_failure();
  if (failure)
    g_set_error_literal(error, CLFX_ERROR, CLFX_ERROR_TRANSPORT, failure);
  return !failure;
}

static gboolean append(ClfxItem layer, GimpDrawableFilter *like, const ClfxRecipe *recipe,
                       GError **error) {
  g_autofree char *name = name_of(recipe);
  GimpDrawableFilter *filter = gimp_drawable_filter_new(layer, CHAIN, name);
  if (filter) {
    configure(filter, like, recipe);
    gimp_drawable_append_filter(layer, filter);
  }
  return check_last_call(error);
}

/* A new filter takes the selection for its mask, so that is set aside meanwhile. `old` may be NULL.
 */
static gboolean replace(ClfxItem layer, GimpDrawableFilter *old, const ClfxRecipe *recipe,
                        GError **error) {
  GimpImage *image = gimp_item_get_image(layer);
  ClfxItem selection = clfx_selection_set_aside(image);
  const gboolean appended = append(layer, old, recipe, error);
  if (appended && old)
    gimp_drawable_filter_delete(old);
  if (selection)
    clfx_selection_restore(image, selection);
  return appended;
}

/* GIMP 3.0 neither undoes an update nor counts it as a change, and would close the image without
 * asking. Attaching an undoable parasite counts. */
static void update(ClfxItem layer, GimpDrawableFilter *filter, const ClfxRecipe *recipe) {
  configure(filter, filter, recipe);
  gimp_drawable_filter_update(filter); /* GIMP 3.0 reports its success as a failure */
  GimpParasite *mark = gimp_parasite_new("clfx-edited", GIMP_PARASITE_UNDOABLE, 1, "");
  gimp_item_attach_parasite(layer, mark);
  gimp_parasite_free(mark);
}

gboolean clfx_live_write(ClfxItem layer, GimpDrawableFilter *edited, const ClfxRecipe *recipe,
                         GError **error) {
  g_autoptr(GPtrArray) filters = clfx_live_filters(layer);
  if (edited && !g_ptr_array_find(filters, edited, NULL))
    edited = NULL; /* it was deleted while the dialog was open */
  GimpImage *image = gimp_item_get_image(layer);
  gimp_image_undo_group_start(image);
  if (clfx_recipe_adds_alpha(recipe) && !gimp_drawable_has_alpha(layer))
    gimp_layer_add_alpha(layer);
  /* Replacing can be undone, but libgimp can neither place a filter nor copy its mask. */
  gboolean written = TRUE;
  if (!edited)
    written = append(layer, NULL, recipe, error);
  else if (edited == filters->pdata[0] && !clfx_live_is_masked(edited))
    written = replace(layer, edited, recipe, error);
  else
    update(layer, edited, recipe);
  gimp_image_undo_group_end(image);
  return written;
}

gboolean clfx_live_add_everywhere(ClfxItem layer, const ClfxRecipe *recipe, GError **error) {
  GimpImage *image = gimp_item_get_image(layer);
  gimp_image_undo_group_start(image);
  const gboolean added = replace(layer, NULL, recipe, error);
  gimp_image_undo_group_end(image);
  return added;
}

ClfxItem clfx_live_input(ClfxItem layer, GimpDrawableFilter *filter) {
  g_autoptr(GPtrArray) filters = clfx_live_filters(layer);
  guint above = 0;
  if (filter && g_ptr_array_find(filters, filter, &above))
    above++;
  gboolean is_filtered = FALSE;
  for (guint i = above; i < filters->len; i++)
    is_filtered |= gimp_drawable_filter_get_visible(filters->pdata[i]);
  if (!is_filtered)
    return layer;

  GimpImage *image = gimp_image_duplicate(gimp_item_get_image(layer));
  gimp_image_undo_disable(image);
  g_autofree char *name = gimp_item_get_name(layer);
  ClfxItem twin = gimp_image_get_layer_by_name(image, name);
  g_autoptr(GPtrArray) copies = clfx_live_filters(twin);
  for (guint i = 0; i < MIN(above, copies->len); i++)
    gimp_drawable_filter_delete(copies->pdata[i]);
  if (gimp_item_is_group(twin))
    twin = gimp_group_layer_merge(twin);
  gimp_drawable_merge_filters(twin);
  return twin;
}
