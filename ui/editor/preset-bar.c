#include "ui/editor/preset-bar.h"

#include "plugin/base/i18n.h"
#include "plugin/recipe/preset.h"
#include "ui/editor/preset-name.h"

/* The combo box's values are these, or an index into the presets. */
enum { NONE = -1, EDITED = -2 };

struct ClfxPresetBar {
  const ClfxFilter *filter;
  ClfxRecipeFunc chosen;
  void *data;
  GtkWidget *widget, *combo, *save, *remove;
  GPtrArray *presets;
  ClfxRecipe *recipe;
  int origin;       /* an index into `presets`, or NONE */
  gboolean showing; /* while the combo box is being set, a change is not the user's */
};

/* A damaged preset is offered in every dialog, since its filter is unknown. */
static gboolean is_offered(const ClfxPresetBar *bar, const ClfxPreset *preset) {
  if (!bar->filter || !preset->recipe)
    return TRUE;
  const GPtrArray *steps = preset->recipe->steps;
  return steps->len == 1 && ((const ClfxStep *)steps->pdata[0])->filter == bar->filter;
}

static const ClfxPreset *origin_of(const ClfxPresetBar *bar) {
  return bar->origin == NONE ? NULL : bar->presets->pdata[bar->origin];
}

const char *clfx_preset_bar_origin(const ClfxPresetBar *bar) {
  return bar->origin == NONE ? NULL : origin_of(bar)->name;
}

void clfx_preset_bar_set_origin(ClfxPresetBar *bar, const char *name) {
  bar->origin = NONE;
  for (guint i = 0; i < bar->presets->len; i++) {
    const ClfxPreset *preset = bar->presets->pdata[i];
    if (is_offered(bar, preset) && g_strcmp0(preset->name, name) == 0)
      bar->origin = (int)i;
  }
}

/* An edited preset gets a row of its own after the preset's, so that choosing the preset again
 * takes the edits back. */
static void show_origin(ClfxPresetBar *bar) {
  const ClfxPreset *origin = origin_of(bar);
  const gboolean edited =
      origin && origin->recipe && !clfx_recipe_equal(origin->recipe, bar->recipe);
  GtkTreeModel *model = gtk_combo_box_get_model(GTK_COMBO_BOX(bar->combo));
  GtkTreeIter row, after;
  bar->showing = TRUE;
  if (gimp_int_store_lookup_by_value(model, EDITED, &row))
    gtk_list_store_remove(GTK_LIST_STORE(model), &row);
  if (edited && gimp_int_store_lookup_by_value(model, bar->origin, &after)) {
    /* Translators: the name of a preset whose settings have been changed. */
    g_autofree char *label = g_strdup_printf(_("%s (edited)"), origin->label);
    gtk_list_store_insert_after(GTK_LIST_STORE(model), &row, &after);
    gtk_list_store_set(GTK_LIST_STORE(model), &row, GIMP_INT_STORE_VALUE, EDITED,
                       GIMP_INT_STORE_LABEL, label, -1);
  }
  gimp_int_combo_box_set_active(GIMP_INT_COMBO_BOX(bar->combo), edited ? EDITED : bar->origin);
  bar->showing = FALSE;
  gtk_widget_set_sensitive(bar->remove, origin && !origin->shipped);
}

/* Makes a preset that equals the recipe the origin. If several do, the current origin is kept. */
static void show_match(ClfxPresetBar *bar) {
  const ClfxPreset *origin = origin_of(bar);
  if (origin && !origin->recipe)
    bar->origin = NONE;
  for (guint i = 0; i < bar->presets->len; i++) {
    const ClfxPreset *preset = bar->presets->pdata[i];
    origin = origin_of(bar);
    if (clfx_recipe_equal(preset->recipe, bar->recipe) &&
        !(origin && clfx_recipe_equal(origin->recipe, bar->recipe)))
      bar->origin = (int)i;
  }
  show_origin(bar);
}

/* Reads the presets again, and makes the one of that name the origin. */
static void reload(ClfxPresetBar *bar, const char *name) {
  GimpIntComboBox *combo = GIMP_INT_COMBO_BOX(bar->combo);
  bar->showing = TRUE;
  /* A GimpIntStore that is cleared loses track of its "(Empty)" row. */
  g_autoptr(GtkListStore) store = clfx_int_store_new();
  gtk_combo_box_set_model(GTK_COMBO_BOX(combo), GTK_TREE_MODEL(store));
  g_clear_pointer(&bar->presets, g_ptr_array_unref);
  bar->presets = clfx_preset_list();
  gimp_int_combo_box_append(combo, GIMP_INT_STORE_VALUE, NONE, GIMP_INT_STORE_LABEL,
                            C_("preset", "None"), -1);
  for (guint i = 0; i < bar->presets->len; i++) {
    const ClfxPreset *preset = bar->presets->pdata[i];
    if (is_offered(bar, preset))
      gimp_int_combo_box_append(combo, GIMP_INT_STORE_VALUE, (int)i, GIMP_INT_STORE_LABEL,
                                preset->label, GIMP_INT_STORE_ICON_NAME,
                                preset->recipe ? NULL : GIMP_ICON_DIALOG_WARNING, -1);
  }
  clfx_preset_bar_set_origin(bar, name);
  show_origin(bar);
}

/* A damaged preset becomes the origin too, so that it can be deleted. */
static void on_chosen(ClfxPresetBar *bar) {
  int index = EDITED;
  if (bar->showing || !gimp_int_combo_box_get_active(GIMP_INT_COMBO_BOX(bar->combo), &index) ||
      index == EDITED)
    return;
  bar->origin = index;
  const ClfxPreset *preset = origin_of(bar);
  if (preset && preset->recipe)
    bar->chosen(bar->data, preset->recipe);
  else if (preset)
    clfx_show_error(bar->widget, preset->problem);
  bar->origin = index;
  show_origin(bar);
}

static void on_save(ClfxPresetBar *bar) {
  const ClfxPreset *origin = origin_of(bar);
  g_autofree char *name = clfx_save_preset_dialog(
      bar->widget, bar->recipe, origin && !origin->shipped ? origin->name : NULL, NULL);
  if (name)
    reload(bar, name);
}

static void on_remove(ClfxPresetBar *bar) {
  const ClfxPreset *preset = origin_of(bar);
  if (!preset)
    return;
  g_autofree char *question = g_strdup_printf(_("Delete the preset “%s”?"), preset->label);
  if (!clfx_confirm(bar->widget, question, _("_Delete")))
    return;
  g_autoptr(GError) error = NULL;
  if (!clfx_preset_delete(preset->name, &error))
    clfx_show_error(bar->widget, error->message);
  reload(bar, NULL);
}

void clfx_preset_bar_follow(ClfxPresetBar *bar, const ClfxRecipe *recipe) {
  g_clear_pointer(&bar->recipe, clfx_recipe_free);
  bar->recipe = recipe ? clfx_recipe_copy(recipe) : NULL;
  gtk_widget_set_sensitive(bar->save, recipe != NULL);
  show_match(bar);
}

static void bar_free(void *data) {
  ClfxPresetBar *bar = data;
  g_ptr_array_unref(bar->presets);
  g_clear_pointer(&bar->recipe, clfx_recipe_free);
  g_free(bar);
}

ClfxPresetBar *clfx_preset_bar_new(GtkWidget *dialog, const ClfxFilter *filter,
                                   ClfxRecipeFunc chosen, void *data) {
  GtkWidget *row = clfx_row_new(CLFX_SPACING);
  ClfxPresetBar *bar = clfx_widget_own(row, g_new(ClfxPresetBar, 1), bar_free);
  *bar = (ClfxPresetBar){.filter = filter, .chosen = chosen, .data = data, .widget = row};
  bar->combo = g_object_new(GIMP_TYPE_INT_COMBO_BOX, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
  clfx_pack(row, clfx_label_new(_("_Preset"), bar->combo), FALSE);
  gtk_widget_set_tooltip_text(bar->combo, _("Settings that were saved under a name"));
  clfx_pack(row, bar->combo, TRUE);
  bar->save =
      clfx_pack_button(row, GIMP_ICON_LIST_ADD, NULL, _("Save these settings as a preset (Ctrl+S)"),
                       G_CALLBACK(on_save), bar);
  bar->remove = clfx_pack_button(row, GIMP_ICON_EDIT_DELETE, NULL, _("Delete this preset"),
                                 G_CALLBACK(on_remove), bar);
  clfx_dialog_add_shortcut(dialog, bar->save, "<Control>s");
  reload(bar, NULL);
  g_signal_connect_swapped(bar->combo, "changed", G_CALLBACK(on_chosen), bar);
  return bar;
}

GtkWidget *clfx_preset_bar_widget(const ClfxPresetBar *bar) {
  return bar->widget;
}
