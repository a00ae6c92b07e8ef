#include "ui/editor/history.h"

#include "plugin/base/i18n.h"

struct ClfxHistory {
  GtkWidget *dialog, *widget, *undo, *redo;
  void (*restore)(void *data, const ClfxSnapshot *snapshot);
  void *data;
  GPtrArray *snapshots;
  int current;           /* an index into `snapshots`; -1 before the first */
  gboolean step_is_open; /* whether the next edit replaces the current snapshot */
  gboolean restoring;
  gulong press_hook, focus_handler;
};

static void snapshot_free(void *data) {
  ClfxSnapshot *snapshot = data;
  clfx_recipe_free(snapshot->recipe);
  g_free(snapshot->preset);
  g_free(snapshot);
}

static ClfxSnapshot *snapshot_at(const ClfxHistory *history, int index) {
  return index < 0 ? NULL : history->snapshots->pdata[index];
}

static gboolean is_at(const ClfxHistory *history, int index, const ClfxRecipe *recipe) {
  return index >= 0 && clfx_recipe_equal(snapshot_at(history, index)->recipe, recipe);
}

static void update_buttons(const ClfxHistory *history) {
  gtk_widget_set_sensitive(history->undo, history->current > 0);
  gtk_widget_set_sensitive(history->redo, history->current + 1 < (int)history->snapshots->len);
}

static void forget_redo(const ClfxHistory *history) {
  g_ptr_array_set_size(history->snapshots, history->current + 1);
  update_buttons(history);
}

void clfx_history_record(ClfxHistory *history, const ClfxRecipe *recipe, int chosen,
                         const char *preset) {
  if (history->restoring || is_at(history, history->current, recipe))
    return;
  if (history->step_is_open)
    history->current--;
  forget_redo(history);
  history->step_is_open = FALSE;
  if (is_at(history, history->current, recipe)) /* the step has come back to where it began */
    return;
  ClfxSnapshot *snapshot = g_new(ClfxSnapshot, 1);
  *snapshot = (ClfxSnapshot){clfx_recipe_copy(recipe), chosen, g_strdup(preset)};
  g_ptr_array_add(history->snapshots, snapshot);
  history->step_is_open = ++history->current > 0;
  update_buttons(history);
}

void clfx_history_end_step(ClfxHistory *history) {
  history->step_is_open = FALSE;
}

/* Undo and redo both select the recipe step that was edited, which the later snapshot names. */
static void move(ClfxHistory *history, int by) {
  clfx_dialog_take_typed_number(history->dialog);
  const int target = history->current + by;
  if (target < 0 || target >= (int)history->snapshots->len)
    return;
  ClfxSnapshot snapshot = *snapshot_at(history, target);
  snapshot.chosen = snapshot_at(history, MAX(target, history->current))->chosen;
  history->current = target;
  history->step_is_open = FALSE;
  history->restoring = TRUE;
  history->restore(history->data, &snapshot);
  history->restoring = FALSE;
  update_buttons(history);
}

static void undo(ClfxHistory *history) {
  move(history, -1);
}

static void redo(ClfxHistory *history) {
  move(history, 1);
}

void clfx_history_retract(ClfxHistory *history) {
  undo(history);
  forget_redo(history);
}

static gboolean on_any_press(G_GNUC_UNUSED GSignalInvocationHint *hint, G_GNUC_UNUSED guint count,
                             G_GNUC_UNUSED const GValue *values, void *data) {
  clfx_history_end_step(data);
  return TRUE;
}

static guint press_signal(void) {
  return g_signal_lookup("button-press-event", GTK_TYPE_WIDGET);
}

static void history_free(void *data) {
  ClfxHistory *history = data;
  g_signal_remove_emission_hook(press_signal(), history->press_hook);
  if (g_signal_handler_is_connected(history->dialog, history->focus_handler))
    g_signal_handler_disconnect(history->dialog, history->focus_handler);
  g_ptr_array_unref(history->snapshots);
  g_free(history);
}

ClfxHistory *clfx_history_new(GtkWidget *dialog,
                              void (*restore)(void *data, const ClfxSnapshot *snapshot),
                              void *data) {
  GtkWidget *row = clfx_row_new(0);
  ClfxHistory *history = clfx_widget_own(row, g_new(ClfxHistory, 1), history_free);
  *history = (ClfxHistory){.dialog = dialog,
                           .widget = row,
                           .restore = restore,
                           .data = data,
                           .snapshots = g_ptr_array_new_with_free_func(snapshot_free),
                           .current = -1};
  history->undo = clfx_pack_button(row, GIMP_ICON_EDIT_UNDO, NULL, _("Undo (Ctrl+Z)"),
                                   G_CALLBACK(undo), history);
  history->redo = clfx_pack_button(row, GIMP_ICON_EDIT_REDO, NULL, _("Redo (Ctrl+Y)"),
                                   G_CALLBACK(redo), history);
  clfx_dialog_add_shortcut(dialog, history->undo, "<Control>z");
  clfx_dialog_add_shortcut(dialog, history->redo, "<Control>y");
  clfx_dialog_add_shortcut(dialog, history->redo, "<Control><Shift>z");
  history->press_hook = g_signal_add_emission_hook(press_signal(), 0, on_any_press, history, NULL);
  /* After the change, because a spin button reports what was typed as it loses the focus. */
  history->focus_handler =
      g_signal_connect_data(dialog, "set-focus", G_CALLBACK(clfx_history_end_step), history, NULL,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  return history;
}

GtkWidget *clfx_history_widget(const ClfxHistory *history) {
  return history->widget;
}
