#include "ui/editor/matrix-editor.h"

#include "plugin/base/i18n.h"
#include "ui/editor/matrix-grid.h"

typedef struct {
  ClfxMatrix **matrix;
  ClfxListener edited;
  GtkWidget *widget, *names, *width, *height;
  ClfxMatrixGrid *grid;
  gboolean showing;
} Editor;

/* The first entry of the names stands for a matrix that has none. */
static void show_name_and_size(Editor *editor) {
  const ClfxMatrix *matrix = *editor->matrix;
  const ClfxNamedMatrix *named = clfx_matrix_find_name(matrix);
  editor->showing = TRUE;
  gtk_combo_box_set_active(GTK_COMBO_BOX(editor->names),
                           named ? (int)(named - clfx_named_matrices()) + 1 : 0);
  gtk_spin_button_set_value(GTK_SPIN_BUTTON(editor->width), matrix->width);
  gtk_spin_button_set_value(GTK_SPIN_BUTTON(editor->height), matrix->height);
  editor->showing = FALSE;
}

static void on_edited(void *data) {
  Editor *editor = data;
  show_name_and_size(editor);
  clfx_notify(editor->edited);
}

/* Takes the matrix, or where it is NULL shows the error. */
static void replace(Editor *editor, ClfxMatrix *matrix, const GError *error) {
  if (!matrix) {
    clfx_show_error(editor->widget, error->message);
    return;
  }
  clfx_matrix_unref(*editor->matrix);
  *editor->matrix = matrix;
  clfx_matrix_grid_reload(editor->grid);
  on_edited(editor);
}

static void read_text(Editor *editor, const char *text) {
  g_autoptr(GError) error = NULL;
  ClfxMatrix *matrix = clfx_matrix_parse(text, &error);
  replace(editor, matrix, error);
}

static void on_name_chosen(Editor *editor) {
  const int index = gtk_combo_box_get_active(GTK_COMBO_BOX(editor->names));
  if (!editor->showing && index > 0)
    read_text(editor, clfx_named_matrices()[index - 1].name);
}

static int odd_value(GtkWidget *spin) {
  return gtk_spin_button_get_value_as_int(GTK_SPIN_BUTTON(spin)) | 1;
}

static void on_resized(Editor *editor) {
  if (!editor->showing)
    replace(
        editor,
        clfx_matrix_resize(*editor->matrix, odd_value(editor->width), odd_value(editor->height)),
        NULL);
}

static GtkClipboard *clipboard(const Editor *editor) {
  return gtk_widget_get_clipboard(editor->widget, GDK_SELECTION_CLIPBOARD);
}

static void copy(Editor *editor) {
  g_autofree char *text = clfx_matrix_to_text(*editor->matrix, CLFX_MATRIX_TABS);
  gtk_clipboard_set_text(clipboard(editor), text, -1);
}

/* The editor may be gone by the time that the text comes. */
static void on_pasted(G_GNUC_UNUSED GtkClipboard *from, const char *text, void *data) {
  Editor *editor = data;
  g_autoptr(GtkWidget) widget = editor->widget;
  if (!gtk_widget_get_parent(widget))
    return;
  if (text)
    read_text(editor, text);
  else
    clfx_show_error(widget, _("There is no text on the clipboard."));
}

static void paste(Editor *editor) {
  g_object_ref(editor->widget);
  gtk_clipboard_request_text(clipboard(editor), on_pasted, editor);
}

static void load(Editor *editor) {
  g_autofree char *path =
      clfx_choose_path(editor->widget, _("Load Matrix"), GTK_FILE_CHOOSER_ACTION_OPEN, NULL);
  if (!path)
    return;
  g_autoptr(GError) error = NULL;
  ClfxMatrix *matrix = clfx_matrix_load(path, &error);
  replace(editor, matrix, error);
}

static void save(Editor *editor) {
  g_autofree char *path = clfx_choose_path(editor->widget, _("Save Matrix"),
                                           GTK_FILE_CHOOSER_ACTION_SAVE, "matrix.csv");
  g_autoptr(GError) error = NULL;
  if (path && !clfx_matrix_save(*editor->matrix, path, &error))
    clfx_show_error(editor->widget, error->message);
}

static GtkWidget *side_new(Editor *editor, const char *tooltip) {
  GtkWidget *spin = gimp_spin_button_new_with_range(1, CLFX_MAX_MATRIX_SIDE, 2);
  gtk_widget_set_tooltip_text(spin, tooltip);
  g_signal_connect_swapped(spin, "value-changed", G_CALLBACK(on_resized), editor);
  return spin;
}

static void pack_names(Editor *editor, const ClfxParam *param) {
  GtkWidget *row = clfx_pack(editor->widget, gtk_hbox_new(FALSE, CLFX_SPACING), FALSE);
  editor->names = gtk_combo_box_text_new();
  gtk_combo_box_text_append_text(GTK_COMBO_BOX_TEXT(editor->names), C_("matrix", "Custom"));
  for (const ClfxNamedMatrix *named = clfx_named_matrices(); named->name; named++)
    gtk_combo_box_text_append_text(GTK_COMBO_BOX_TEXT(editor->names), _(named->label));
  g_signal_connect_swapped(editor->names, "changed", G_CALLBACK(on_name_chosen), editor);
  clfx_pack(row, clfx_label_new(_(param->label), editor->names), FALSE);
  clfx_pack(row, editor->names, TRUE);
}

static void pack_size_and_files(Editor *editor) {
  GtkWidget *row = clfx_pack(editor->widget, gtk_hbox_new(FALSE, CLFX_SPACING / 2), FALSE);
  editor->width = side_new(editor, _("The number of columns, which is odd"));
  editor->height = side_new(editor, _("The number of rows, which is odd"));
  clfx_pack(row, clfx_label_new(_("Si_ze"), editor->width), FALSE);
  clfx_pack(row, editor->width, FALSE);
  clfx_pack(row, gtk_label_new("×"), FALSE);
  clfx_pack(row, editor->height, FALSE);
  clfx_pack(row, gtk_label_new(NULL), TRUE);
  clfx_pack_button(row, GIMP_ICON_EDIT_COPY, NULL, _("Copy the matrix"), G_CALLBACK(copy), editor);
  clfx_pack_button(row, GIMP_ICON_EDIT_PASTE, NULL,
                   _("Paste a matrix from text or from a spreadsheet"), G_CALLBACK(paste), editor);
  clfx_pack_button(row, GIMP_ICON_DOCUMENT_OPEN, NULL, _("Load a matrix from a text or CSV file"),
                   G_CALLBACK(load), editor);
  clfx_pack_button(row, GIMP_ICON_DOCUMENT_SAVE, NULL, _("Save the matrix as a text or CSV file"),
                   G_CALLBACK(save), editor);
}

GtkWidget *clfx_matrix_editor_new(const ClfxParam *param, ClfxMatrix **matrix,
                                  ClfxListener edited) {
  GtkWidget *box = gtk_vbox_new(FALSE, CLFX_SPACING);
  Editor *editor = clfx_widget_own(box, g_new(Editor, 1), g_free);
  *editor = (Editor){.matrix = matrix, .edited = edited, .widget = box};
  pack_names(editor, param);
  pack_size_and_files(editor);
  editor->grid = clfx_matrix_grid_new(matrix, (ClfxListener){on_edited, editor});
  clfx_pack(box, clfx_matrix_grid_widget(editor->grid), FALSE);
  show_name_and_size(editor);
  return box;
}
