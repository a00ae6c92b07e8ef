#include "ui/editor/step-list.h"

#include "kernels/api/filter.h"
#include "plugin/base/i18n.h"
#include "ui/editor/field.h"
#include "ui/editor/masks.h"

#define LIST_HEIGHT 150

struct ClfxStepList {
  ClfxRecipe *recipe;
  ClfxListener edited, chosen, added;
  GtkWidget *widget, *view, *menu;
  GtkWidget *add, *duplicate, *raise, *lower, *remove;
  GtkListStore *store; /* of ClfxStep pointers */
  int index;           /* of the chosen step, or -1 */
  gboolean filling;    /* while rows come and go, the selection means nothing */
};

int clfx_step_list_chosen(const ClfxStepList *list) {
  return list->index;
}

static ClfxStep *chosen_step(const ClfxStepList *list) {
  return list->index < 0 ? NULL : g_ptr_array_index(list->recipe->steps, list->index);
}

static void choose(ClfxStepList *list, int index) {
  const int count = (int)list->recipe->steps->len;
  list->index = index;
  gtk_widget_set_sensitive(list->add, count < CLFX_MAX_STEPS);
  gtk_widget_set_sensitive(list->duplicate, index >= 0 && count < CLFX_MAX_STEPS);
  gtk_widget_set_sensitive(list->raise, index > 0);
  gtk_widget_set_sensitive(list->lower, index >= 0 && index < count - 1);
  gtk_widget_set_sensitive(list->remove, index >= 0);
  clfx_notify(list->chosen);
}

void clfx_step_list_reload(ClfxStepList *list, int index) {
  const GPtrArray *steps = list->recipe->steps;
  list->filling = TRUE;
  gtk_list_store_clear(list->store);
  for (guint i = 0; i < steps->len; i++)
    gtk_list_store_insert_with_values(list->store, NULL, -1, 0, steps->pdata[i], -1);
  index = MIN(index, (int)steps->len - 1);
  if (index >= 0) {
    g_autoptr(GtkTreePath) path = gtk_tree_path_new_from_indices(index, -1);
    gtk_tree_view_set_cursor(GTK_TREE_VIEW(list->view), path, NULL, FALSE);
  }
  list->filling = FALSE;
  choose(list, index);
}

void clfx_step_list_refresh(const ClfxStepList *list) {
  gtk_widget_queue_draw(list->view);
}

static void show_change(ClfxStepList *list, int index) {
  clfx_step_list_reload(list, index);
  clfx_notify(list->edited);
}

void clfx_step_list_insert(ClfxStepList *list, ClfxStep *step, int index) {
  g_ptr_array_insert(list->recipe->steps, index, step);
  show_change(list, index);
}

static void on_add(GObject *item, ClfxStepList *list) {
  ClfxStep *step = clfx_step_new_for_dialog(g_object_get_data(item, "filter"));
  const int index = (int)list->recipe->steps->len;
  if (step->filter->makes_mask)
    clfx_mask_name_new(list->recipe, index, step);
  clfx_step_list_insert(list, step, index);
  clfx_notify(list->added);
}

static void on_duplicate(ClfxStepList *list) {
  clfx_step_list_insert(list, clfx_step_copy(chosen_step(list)), list->index + 1);
}

static void move(ClfxStepList *list, int by) {
  clfx_step_list_insert(list, g_ptr_array_steal_index(list->recipe->steps, (guint)list->index),
                        list->index + by);
}

static void on_raise(ClfxStepList *list) {
  move(list, -1);
}

static void on_lower(ClfxStepList *list) {
  move(list, 1);
}

static void on_remove(ClfxStepList *list) {
  clfx_mask_detach(list->recipe, list->index);
  ClfxStep *removed = g_ptr_array_steal_index(list->recipe->steps, (guint)list->index);
  show_change(list, list->index);
  clfx_step_free(removed);
}

static ClfxStep *step_at(GtkTreeModel *model, GtkTreeIter *row) {
  ClfxStep *step = NULL;
  gtk_tree_model_get(model, row, 0, &step, -1);
  return step;
}

/* Rows come and go in a drag, and the selection with them. */
static void on_drag_begun(ClfxStepList *list) {
  list->filling = TRUE;
}

/* A drag has reordered the rows: the recipe follows. */
static void on_dragged(ClfxStepList *list) {
  const ClfxStep *dragged = chosen_step(list);
  GtkTreeModel *model = GTK_TREE_MODEL(list->store);
  GtkTreeIter row;
  int index = 0;
  for (int i = 0; gtk_tree_model_iter_nth_child(model, &row, NULL, i); i++) {
    list->recipe->steps->pdata[i] = step_at(model, &row);
    index = step_at(model, &row) == dragged ? i : index;
  }
  show_change(list, index);
}

static void on_selected(GtkTreeSelection *selection, ClfxStepList *list) {
  GtkTreeModel *model = NULL;
  GtkTreeIter row;
  guint index = 0;
  if (!list->filling && gtk_tree_selection_get_selected(selection, &model, &row) &&
      g_ptr_array_find(list->recipe->steps, step_at(model, &row), &index) &&
      (int)index != list->index)
    choose(list, (int)index);
}

static void on_toggled(ClfxStepList *list, const char *path) {
  ClfxStep *step = g_ptr_array_index(list->recipe->steps, g_ascii_strtoull(path, NULL, 10));
  step->enabled = !step->enabled;
  clfx_notify(list->edited);
}

static void show_cell(G_GNUC_UNUSED GtkTreeViewColumn *column, GtkCellRenderer *cell,
                      GtkTreeModel *model, GtkTreeIter *row, G_GNUC_UNUSED void *data) {
  const ClfxStep *step = step_at(model, row);
  if (!step) /* a row that a drag is still filling */
    return;
  if (GTK_IS_CELL_RENDERER_TOGGLE(cell)) {
    g_object_set(cell, "active", step->enabled, NULL);
    return;
  }
  g_autofree char *label = gimp_strip_uline(_(step->filter->label));
  g_autofree char *settings = clfx_describe_step(step);
  /* The last space keeps every row two lines high. */
  g_autofree char *markup = g_markup_printf_escaped("%s\n<small>%s </small>", label, settings);
  g_object_set(cell, "markup", markup, "strikethrough", !step->enabled, "ellipsize",
               PANGO_ELLIPSIZE_END, "ypad", 1, NULL);
}

static GtkWidget *view_new(ClfxStepList *list) {
  g_autoptr(GtkListStore) store = gtk_list_store_new(1, G_TYPE_POINTER);
  list->store = store;
  GtkTreeView *view = GTK_TREE_VIEW(gtk_tree_view_new_with_model(GTK_TREE_MODEL(store)));
  GtkCellRenderer *toggle = gtk_cell_renderer_toggle_new();
  gtk_tree_view_insert_column_with_data_func(view, -1, NULL, toggle, show_cell, NULL, NULL);
  gtk_tree_view_insert_column_with_data_func(view, -1, NULL, gtk_cell_renderer_text_new(),
                                             show_cell, NULL, NULL);
  gtk_tree_view_set_headers_visible(view, FALSE);
  gtk_tree_view_set_reorderable(view, TRUE);
  gtk_tree_selection_set_mode(gtk_tree_view_get_selection(view), GTK_SELECTION_BROWSE);
  gtk_widget_set_tooltip_text(GTK_WIDGET(view),
                              _("The steps run from the top down. Drag one to move it."));
  g_signal_connect_swapped(toggle, "toggled", G_CALLBACK(on_toggled), list);
  g_signal_connect_swapped(view, "drag-begin", G_CALLBACK(on_drag_begun), list);
  g_signal_connect_swapped(view, "drag-end", G_CALLBACK(on_dragged), list);
  g_signal_connect(gtk_tree_view_get_selection(view), "changed", G_CALLBACK(on_selected), list);
  return GTK_WIDGET(view);
}

static void append_group(GtkWidget *groups, ClfxGroup group, ClfxStepList *list) {
  GtkWidget *menu = NULL;
  for (int i = 0; i < clfx_filter_count(); i++) {
    const ClfxFilter *filter = clfx_filter_at(i);
    if (filter->group != group)
      continue;
    if (!menu) {
      GtkWidget *heading = gtk_menu_item_new_with_mnemonic(_(clfx_group_label(group)));
      menu = gtk_menu_new();
      gtk_menu_item_set_submenu(GTK_MENU_ITEM(heading), menu);
      gtk_menu_shell_append(GTK_MENU_SHELL(groups), heading);
    }
    GtkWidget *item = gtk_menu_item_new_with_mnemonic(_(filter->label));
    gtk_widget_set_tooltip_text(item, _(filter->blurb));
    g_object_set_data(G_OBJECT(item), "filter", (void *)filter);
    g_signal_connect(item, "activate", G_CALLBACK(on_add), list);
    gtk_menu_shell_append(GTK_MENU_SHELL(menu), item);
  }
}

static GtkWidget *menu_new(ClfxStepList *list) {
  GtkWidget *menu = gtk_menu_new();
  for (ClfxGroup group = 0; group < CLFX_GROUPS; group++)
    append_group(menu, group, list);
  gtk_menu_attach_to_widget(GTK_MENU(menu), list->add, NULL);
  gtk_widget_show_all(menu);
  return menu;
}

static void pop_up_menu(const ClfxStepList *list) {
  clfx_menu_pop_up(list->menu, list->add);
}

ClfxStepList *clfx_step_list_new(ClfxRecipe *recipe, ClfxListener edited, ClfxListener chosen,
                                 ClfxListener added) {
  GtkWidget *box = clfx_column_new(CLFX_SPACING / 2);
  ClfxStepList *list = clfx_widget_own(box, g_new(ClfxStepList, 1), g_free);
  *list = (ClfxStepList){.recipe = recipe,
                         .edited = edited,
                         .chosen = chosen,
                         .added = added,
                         .widget = box,
                         .index = -1};
  list->view = view_new(list);
  clfx_pack(box, clfx_sunken_frame_new(list->view, LIST_HEIGHT), TRUE);

  GtkWidget *row = clfx_pack(box, clfx_row_new(CLFX_SPACING / 2), FALSE);
  list->add =
      clfx_pack_button(row, GIMP_ICON_LIST_ADD, _("_New Step"),
                       _("Add a filter at the end of the chain"), G_CALLBACK(pop_up_menu), list);
  list->menu = menu_new(list);
  clfx_pack(row, gtk_label_new(NULL), TRUE);
  list->raise = clfx_pack_button(row, GIMP_ICON_GO_UP, NULL, _("Run this step earlier"),
                                 G_CALLBACK(on_raise), list);
  list->lower = clfx_pack_button(row, GIMP_ICON_GO_DOWN, NULL, _("Run this step later"),
                                 G_CALLBACK(on_lower), list);
  list->duplicate = clfx_pack_button(row, GIMP_ICON_OBJECT_DUPLICATE, NULL,
                                     _("Duplicate this step"), G_CALLBACK(on_duplicate), list);
  list->remove = clfx_pack_button(row, GIMP_ICON_EDIT_DELETE, NULL, _("Remove this step"),
                                  G_CALLBACK(on_remove), list);
  return list;
}

GtkWidget *clfx_step_list_widget(const ClfxStepList *list) {
  return list->widget;
}

void clfx_step_list_focus_add(const ClfxStepList *list) {
  gtk_widget_grab_focus(list->add);
}
