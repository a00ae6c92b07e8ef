/* Select Object: one select-object step, and what is to become of the object. */
#include "ui/dialogs.h"

#include "kernels/filters/select-object.h"
#include "plugin/base/i18n.h"
#include "ui/editor/help.h"
#include "ui/editor/history.h"
#include "ui/editor/masks.h"
#include "ui/editor/model-box.h"
#include "ui/editor/step-editor.h"

/* A button that changes the picture answers with its ClfxObjectUse. */
enum { RESPONSE_RESET = CLFX_OBJECT_USES };
enum { SHOW_TINT, SHOW_MASK, SHOW_CUT_OUT };

typedef struct {
  ClfxHost *host;
  ClfxObjectChoice *choice;
  ClfxRecipe *recipe; /* of the one step */
  GtkWidget *window, *editor_box, *shown, *result, *changes;
  ClfxPreview *preview;
  ClfxHistory *history;
  ClfxStepEditor *editor;
  gboolean is_ready; /* the model is there */
  gboolean shows_blend;
  double brush_size;
} Dialog;

static ClfxStep *step_of(const Dialog *dialog) {
  return dialog->recipe->steps->pdata[0];
}

static gboolean is_marked(const Dialog *dialog) {
  return step_of(dialog)->values[POINTS].matrix || step_of(dialog)->values[BOX].matrix;
}

/* Until something is marked, a mask that does not show gets the picture encoded. */
static ClfxRecipe *recipe_to_show(const Dialog *dialog) {
  const int shown =
      is_marked(dialog) ? gtk_combo_box_get_active(GTK_COMBO_BOX(dialog->shown)) : SHOW_TINT;
  g_autoptr(ClfxRecipe) recipe = clfx_object_recipe(
      step_of(dialog), shown == SHOW_CUT_OUT ? CLFX_OBJECT_CUT_OUT : CLFX_OBJECT_SELECT,
      clfx_preview_bounds(dialog->preview));
  if (shown != SHOW_TINT)
    return g_steal_pointer(&recipe);
  ClfxStep *step = recipe->steps->pdata[0];
  step->values[step->filter->n_params + CLFX_OPACITY].number = is_marked(dialog);
  clfx_mask_name_new(recipe, 0, step);
  return clfx_mask_overlay(recipe, 0);
}

static void show_preview(Dialog *dialog) {
  g_autoptr(ClfxRecipe) recipe = recipe_to_show(dialog);
  const gboolean has_object = dialog->is_ready && is_marked(dialog);
  gtk_dialog_set_response_sensitive(GTK_DIALOG(dialog->window), GTK_RESPONSE_OK, has_object);
  gtk_widget_set_sensitive(dialog->changes, has_object && dialog->choice->can_change);
  clfx_preview_show(dialog->preview, recipe,
                    dialog->is_ready ? NULL : _("Select Object needs its model first."));
}

static void on_edited(void *data) {
  Dialog *dialog = data;
  clfx_history_record(dialog->history, dialog->recipe, 0, NULL);
  show_preview(dialog);
}

static void on_completed(void *data) {
  const Dialog *dialog = data;
  clfx_history_end_step(dialog->history);
  on_edited(data);
  clfx_history_end_step(dialog->history);
}

static void on_retracted(void *data) {
  clfx_history_retract(((const Dialog *)data)->history);
}

static void on_model_arrived(void *data) {
  ((Dialog *)data)->is_ready = TRUE;
  show_preview(data);
}

/* Takes `step`. */
static void set_step(Dialog *dialog, ClfxStep *step) {
  clfx_container_clear(dialog->editor_box);
  g_ptr_array_set_size(dialog->recipe->steps, 0);
  g_ptr_array_add(dialog->recipe->steps, step);
  const ClfxEditorContext context = {.host = dialog->host,
                                     .preview = dialog->preview,
                                     .edited = {on_edited, dialog},
                                     .retracted = {on_retracted, dialog},
                                     .completed = {on_completed, dialog},
                                     .shows_blend = &dialog->shows_blend,
                                     .brush_size = &dialog->brush_size,
                                     .is_bare = TRUE};
  dialog->editor = clfx_step_editor_new(&context, step);
  gtk_widget_show_all(
      clfx_pack(dialog->editor_box, clfx_step_editor_widget(dialog->editor), FALSE));
  on_completed(dialog);
}

static void restore(void *data, const ClfxSnapshot *snapshot) {
  set_step(data, clfx_step_copy(snapshot->recipe->steps->pdata[0]));
}

/* `entries` are in the order of their numbers, and end with NULL. */
static GtkWidget *pack_list(GtkWidget *panel, const char *label, const char *const *entries) {
  GtkWidget *row = clfx_pack(panel, clfx_row_new(CLFX_SPACING), FALSE);
  GtkWidget *list = gtk_combo_box_text_new();
  for (; *entries; entries++)
    gtk_combo_box_text_append_text(GTK_COMBO_BOX_TEXT(list), *entries);
  gtk_combo_box_set_active(GTK_COMBO_BOX(list), 0);
  clfx_pack(row, clfx_label_new(label, list), FALSE);
  return clfx_pack(row, list, TRUE);
}

static void on_change_chosen(GtkWidget *button, GtkDialog *window) {
  gtk_dialog_response(window, GPOINTER_TO_INT(g_object_get_data(G_OBJECT(button), "use")));
}

static void pack_change(const Dialog *dialog, ClfxObjectUse use, const char *label,
                        const char *tooltip) {
  GtkWidget *button = clfx_pack(dialog->changes, gtk_button_new_with_mnemonic(label), TRUE);
  gtk_widget_set_tooltip_text(button, tooltip);
  g_object_set_data(G_OBJECT(button), "use", GINT_TO_POINTER(use));
  g_signal_connect(button, "clicked", G_CALLBACK(on_change_chosen), dialog->window);
}

static void pack_uses(Dialog *dialog, GtkWidget *panel) {
  dialog->result =
      pack_list(panel, _("OK _makes"),
                (const char *[]){_("The selection"), _("An addition to the selection"),
                                 _("A hole in the selection"), _("A channel"),
                                 dialog->choice->can_mask ? _("A layer mask") : NULL, NULL});
  dialog->changes = clfx_pack(panel, clfx_row_new(CLFX_SPACING), FALSE);
  pack_change(dialog, CLFX_OBJECT_BLUR_BACKGROUND, _("Blur _Background"),
              _("Blur everything but the object, as a wide aperture would"));
  pack_change(dialog, CLFX_OBJECT_REMOVE, _("R_emove"), _("Make the object disappear"));
  pack_change(dialog, CLFX_OBJECT_CUT_OUT, _("Cu_t Out"), _("Make everything else transparent"));
}

static GtkWidget *panel_new(Dialog *dialog) {
  GtkWidget *panel = clfx_column_new(CLFX_BORDER);
  GtkWidget *top = clfx_pack(panel, clfx_row_new(CLFX_BORDER), FALSE);
  gtk_widget_set_size_request(top, CLFX_TEXT_WIDTH + 2 * CLFX_BORDER, -1);
  dialog->history = clfx_history_new(dialog->window, restore, dialog);
  clfx_pack(top, clfx_history_widget(dialog->history), FALSE);
  dialog->shown = pack_list(
      top, _("_Show"),
      (const char *[]){_("The object in red"), _("The mask"), _("The object, cut out"), NULL});
  g_signal_connect_swapped(dialog->shown, "changed", G_CALLBACK(show_preview), dialog);
  GtkWidget *model =
      clfx_pack(panel, clfx_model_box_new((ClfxListener){on_model_arrived, dialog}), FALSE);
  dialog->is_ready = !gtk_widget_get_visible(model);
  clfx_pack(panel, clfx_rule_new(), FALSE);
  dialog->editor_box = clfx_column_new(0);
  clfx_pack(panel, clfx_scroller_new(dialog->editor_box), TRUE);
  pack_uses(dialog, panel);
  return panel;
}

static void build(Dialog *dialog, const ClfxFilter *filter) {
  g_autofree char *name = gimp_strip_uline(_(filter->label));
  g_autofree char *title = g_strdup_printf("%s (clfx)", name);
  dialog->window = clfx_dialog_new(title, "clfx-recipe", NULL);
  GtkDialog *window = GTK_DIALOG(dialog->window);
  clfx_dialog_add_shortcut(dialog->window,
                           gtk_dialog_add_button(window, _("_Help"), GTK_RESPONSE_HELP), "F1");
  gtk_dialog_add_button(window, _("_Reset"), RESPONSE_RESET);
  clfx_dialog_add_verdict(dialog->window, _("_OK"));
  GtkWidget *row = clfx_pack(clfx_dialog_add_body(dialog->window), clfx_row_new(CLFX_BORDER), TRUE);
  dialog->preview = clfx_preview_new(dialog->host, FALSE, FALSE);
  clfx_pack(row, clfx_preview_widget(dialog->preview), TRUE);
  clfx_pack(row, panel_new(dialog), FALSE);
  dialog->host->adopt_window(GTK_WINDOW(dialog->window));
  clfx_dialog_restore_geometry(dialog->window);
}

static gboolean run_until_closed(Dialog *dialog) {
  static const ClfxObjectUse listed[] = {CLFX_OBJECT_SELECT, CLFX_OBJECT_ADD, CLFX_OBJECT_SUBTRACT,
                                         CLFX_OBJECT_CHANNEL, CLFX_OBJECT_LAYER_MASK};
  for (;;) {
    const int response = clfx_dialog_wait(dialog->window);
    if (response == RESPONSE_RESET) {
      set_step(dialog, clfx_step_new(step_of(dialog)->filter));
    } else if (response == GTK_RESPONSE_HELP) {
      clfx_show_step_help(dialog->window, step_of(dialog));
    } else {
      dialog->choice->use = response > 0
                                ? (ClfxObjectUse)response
                                : listed[gtk_combo_box_get_active(GTK_COMBO_BOX(dialog->result))];
      return response > 0 || response == GTK_RESPONSE_OK;
    }
  }
}

gboolean clfx_object_dialog(ClfxHost *host, ClfxStep *step, ClfxObjectChoice *choice) {
  g_autoptr(ClfxRecipe) recipe = clfx_recipe_new();
  Dialog dialog = {.host = host, .choice = choice, .recipe = recipe};
  build(&dialog, step->filter);
  set_step(&dialog, clfx_step_copy(step));
  const gboolean accepted = run_until_closed(&dialog);
  clfx_container_clear(dialog.editor_box);
  clfx_preview_lend_outlines(dialog.preview, recipe);
  clfx_dialog_put_away(dialog.window);
  clfx_preview_free(dialog.preview);
  gtk_widget_destroy(dialog.window);
  if (accepted) {
    const ClfxStep given = *step;
    *step = *step_of(&dialog);
    *step_of(&dialog) = given;
  }
  return accepted;
}
