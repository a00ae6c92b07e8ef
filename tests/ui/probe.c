/* A GTK module through which tests read what GIMP and the dialogs show. Whoever connects to
 * PROGRAM.probe in the working folder gets a record for each widget on the screen, and for each
 * menu entry: type, text, x, y, width, height, focused, sensitive, mnemonic. */
#include "ui/toolkit/widgets.h"

#include <gdk/gdkkeysyms.h>
#include <gio/gunixsocketaddress.h>
#include <glib/gstdio.h>

static void report(GString *out, GtkWidget *widget, const char *type, const char *text) {
  GtkAllocation box = {0};
  int x = 0, y = 0;
  if (gtk_widget_get_mapped(widget)) {
    gtk_widget_get_allocation(widget, &box);
    gdk_window_get_origin(gtk_widget_get_window(widget), &x, &y);
    x += gtk_widget_get_has_window(widget) ? 0 : box.x;
    y += gtk_widget_get_has_window(widget) ? 0 : box.y;
  }
  const guint key = GTK_IS_LABEL(widget) ? gtk_label_get_mnemonic_keyval(GTK_LABEL(widget)) : 0;
  g_string_append_printf(out, "%s\037%s\037%d\037%d\037%d\037%d\037%d\037%d\037%u\036", type,
                         text ? text : "", x, y, box.width, box.height, gtk_widget_is_focus(widget),
                         gtk_widget_is_sensitive(widget), key == GDK_KEY_VoidSymbol ? 0 : key);
}

/* What the layout's text cells show at present. */
static char *cell_text(GtkCellLayout *layout) {
  g_autoptr(GList) cells = gtk_cell_layout_get_cells(layout);
  char *text = NULL;
  for (const GList *cell = cells; cell && !text; cell = cell->next)
    if (GTK_IS_CELL_RENDERER_TEXT(cell->data))
      g_object_get(cell->data, "text", &text, NULL);
  return text;
}

static void report_rows(GString *out, GtkTreeView *view) {
  GtkTreeModel *model = gtk_tree_view_get_model(view);
  g_autoptr(GList) columns = gtk_tree_view_get_columns(view);
  GtkTreeIter row;
  for (int i = 0; model && gtk_tree_model_iter_nth_child(model, &row, NULL, i); i++)
    for (const GList *column = columns; column; column = column->next) {
      gtk_tree_view_column_cell_set_cell_data(column->data, model, &row, FALSE, FALSE);
      g_autofree char *text = cell_text(column->data);
      if (text)
        report(out, GTK_WIDGET(view), "Row", text);
    }
}

/* GIMP 3 puts an entry's label into a box. */
static const char *first_label(GtkWidget *widget) {
  if (GTK_IS_LABEL(widget))
    return gtk_label_get_text(GTK_LABEL(widget));
  g_autoptr(GList) children =
      GTK_IS_CONTAINER(widget) ? gtk_container_get_children(GTK_CONTAINER(widget)) : NULL;
  const char *text = NULL;
  for (const GList *child = children; child && !text; child = child->next)
    text = first_label(child->data);
  return text;
}

/* A menu entry's text is its path, in which a separator is "-". */
static void report_menu(GString *out, GtkWidget *menu, const char *path) {
  g_autoptr(GList) items = gtk_container_get_children(GTK_CONTAINER(menu));
  for (const GList *item = items; item; item = item->next) {
    if (!gtk_widget_get_visible(item->data))
      continue;
    GtkWidget *submenu = gtk_menu_item_get_submenu(item->data);
    const char *label = first_label(item->data);
    g_autofree char *text = g_strconcat(path, "/", label ? label : "-", NULL);
    report(out, item->data, "MenuEntry", text);
    if (submenu)
      report_menu(out, submenu, text);
  }
}

static char *text_of(GtkWidget *widget) {
  GtkTreeIter row;
  char *text = NULL;
  if (GTK_IS_LABEL(widget))
    return g_strdup(gtk_label_get_text(GTK_LABEL(widget)));
  if (GTK_IS_ENTRY(widget))
    return g_strdup(gtk_entry_get_text(GTK_ENTRY(widget)));
  if (GTK_IS_WINDOW(widget))
    return g_strdup(gtk_window_get_title(GTK_WINDOW(widget)));
  if (!GTK_IS_COMBO_BOX(widget) || !gtk_combo_box_get_active_iter(GTK_COMBO_BOX(widget), &row))
    return gtk_widget_get_tooltip_text(widget);
  if (GIMP_IS_INT_COMBO_BOX(widget) || GTK_IS_COMBO_BOX_TEXT(widget))
    gtk_tree_model_get(gtk_combo_box_get_model(GTK_COMBO_BOX(widget)), &row,
                       GTK_IS_COMBO_BOX_TEXT(widget) ? 0 : GIMP_INT_STORE_LABEL, &text, -1);
  return text;
}

static void report_widget(GtkWidget *widget, void *out) {
  if (!gtk_widget_get_mapped(widget))
    return;
  g_autofree char *text = text_of(widget);
  report(out, widget, G_OBJECT_TYPE_NAME(widget), text);
  if (GTK_IS_TREE_VIEW(widget))
    report_rows(out, GTK_TREE_VIEW(widget));
  else if (GTK_IS_MENU_SHELL(widget))
    report_menu(out, widget, "");
  else if (GTK_IS_CONTAINER(widget))
    gtk_container_forall(GTK_CONTAINER(widget), report_widget, out);
}

static gboolean answer(void *connection) {
  g_autoptr(GString) out = g_string_new(NULL);
  g_autoptr(GList) windows = gtk_window_list_toplevels();
  for (const GList *window = windows; window; window = window->next)
    report_widget(window->data, out);
  g_output_stream_write_all(g_io_stream_get_output_stream(connection), out->str, out->len, NULL,
                            NULL, NULL);
  g_io_stream_close(connection, NULL, NULL);
  return G_SOURCE_REMOVE;
}

/* Input, layout and drawing all come before an idle function of this priority. */
static gboolean on_connected(G_GNUC_UNUSED GSocketService *service, GSocketConnection *connection,
                             G_GNUC_UNUSED GObject *source, G_GNUC_UNUSED void *data) {
  gdk_display_sync(gdk_display_get_default());
  g_idle_add_full(G_PRIORITY_DEFAULT_IDLE, answer, g_object_ref(connection), g_object_unref);
  return TRUE;
}

G_MODULE_EXPORT void gtk_module_init(int *argc, char ***argv);
G_MODULE_EXPORT void gtk_module_display_init(GdkDisplay *display);

static gboolean has_no_tooltip(G_GNUC_UNUSED GtkWidget *widget, G_GNUC_UNUSED int x,
                               G_GNUC_UNUSED int y, G_GNUC_UNUSED gboolean by_keyboard,
                               G_GNUC_UNUSED GtkTooltip *tooltip) {
  return FALSE;
}

void gtk_module_init(G_GNUC_UNUSED int *argc, G_GNUC_UNUSED char ***argv) {
  /* The clock must not decide whether a tooltip covers the picture. */
  GTK_WIDGET_CLASS(g_type_class_ref(GTK_TYPE_WIDGET))->query_tooltip = has_no_tooltip;
  g_autofree char *path = g_strconcat(
      g_str_has_prefix(g_get_prgname(), "gimp") ? "gimp" : g_get_prgname(), ".probe", NULL);
  g_autoptr(GSocketAddress) address = g_unix_socket_address_new(path);
  GSocketService *service = g_socket_service_new(); /* it lasts as long as the program */
  g_unlink(path);
  g_socket_listener_add_address(G_SOCKET_LISTENER(service), address, G_SOCKET_TYPE_STREAM,
                                G_SOCKET_PROTOCOL_DEFAULT, NULL, NULL, NULL);
  g_signal_connect(service, "incoming", G_CALLBACK(on_connected), NULL);
}

/* Nor whether two clicks in one place are a double click. */
void gtk_module_display_init(GdkDisplay *display) {
  g_object_set(gtk_settings_get_for_screen(gdk_display_get_default_screen(display)),
               "gtk-double-click-time", 600000, NULL);
}
