/* The field of a matrix: named matrices, its size, the clipboard and files, and a grid of cells. */
#include "plugin/base/i18n.h"
#include "plugin/recipe/matrix.h"
#include "plugin/recipe/number.h"
#include "ui/editor/field.h"

#define SIDE 7 /* entries, each way */

/* The cells as entries. A large matrix scrolls through a grid of a fixed size. */
typedef struct {
  ClfxMatrix **matrix;
  ClfxListener edited;
  GtkWidget *widget;
  GtkWidget *entries[SIDE * SIDE];
  GtkWidget *across, *down; /* scrollbars */
  gboolean filling;
} Grid;

/* The cell that an entry shows. It may lie outside a small matrix. */
static void locate(const Grid *grid, int entry, int *x, int *y) {
  *x = entry % SIDE + (int)gtk_range_get_value(GTK_RANGE(grid->across));
  *y = entry / SIDE + (int)gtk_range_get_value(GTK_RANGE(grid->down));
}

static void fill(Grid *grid) {
  const ClfxMatrix *matrix = *grid->matrix;
  grid->filling = TRUE;
  for (int i = 0; i < SIDE * SIDE; i++) {
    GtkWidget *entry = grid->entries[i];
    int x = 0, y = 0;
    locate(grid, i, &x, &y);
    gtk_widget_set_visible(entry, x < matrix->width && y < matrix->height);
    if (!gtk_widget_get_visible(entry))
      continue;
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    gtk_entry_set_text(GTK_ENTRY(entry),
                       clfx_number_format(matrix->cells[y * matrix->width + x], text));
    clfx_entry_show_error(entry, NULL);
    clfx_entry_set_bold(entry, x == matrix->width / 2 && y == matrix->height / 2);
    g_autofree char *place = g_strdup_printf(_("Row %d, column %d"), y + 1, x + 1);
    gtk_widget_set_tooltip_text(entry, place);
  }
  grid->filling = FALSE;
}

static void on_typed(GtkWidget *entry, Grid *grid) {
  if (grid->filling)
    return;
  g_autofree char *text = g_strstrip(g_strdup(gtk_entry_get_text(GTK_ENTRY(entry))));
  g_autoptr(GError) error = NULL;
  double number = 0;
  if (*text)
    clfx_number_parse(text, &number, &error);
  clfx_entry_show_error(entry, error);
  if (error)
    return;
  int index = 0, x = 0, y = 0;
  while (grid->entries[index] != entry)
    index++;
  locate(grid, index, &x, &y);
  g_autoptr(ClfxMatrix) old = *grid->matrix; /* a frame may be reading the old matrix */
  *grid->matrix = clfx_matrix_resize(old, old->width, old->height);
  (*grid->matrix)->cells[y * old->width + x] = number;
  clfx_notify(grid->edited);
}

static void center_scrollbar(GtkWidget *scrollbar, int side) {
  const int shown = MIN(side, SIDE), first = (side - shown) / 2;
  gtk_adjustment_configure(gtk_range_get_adjustment(GTK_RANGE(scrollbar)), first, 0, side, 1, shown,
                           shown);
  gtk_widget_set_visible(scrollbar, side > SIDE);
}

static void reload_grid(Grid *grid) {
  center_scrollbar(grid->across, (*grid->matrix)->width);
  center_scrollbar(grid->down, (*grid->matrix)->height);
  fill(grid);
}

static void attach(GtkWidget *table, GtkWidget *child, GdkRectangle cells, gboolean widens) {
  gtk_widget_set_no_show_all(child, TRUE);
  clfx_grid_attach(table, child, cells, widens);
}

static Grid *grid_new(ClfxMatrix **matrix, ClfxListener edited) {
  GtkWidget *table = clfx_grid_new();
  Grid *grid = clfx_widget_own(table, g_new(Grid, 1), g_free);
  *grid = (Grid){.matrix = matrix,
                 .edited = edited,
                 .widget = table,
                 .across = clfx_scrollbar_new(GTK_ORIENTATION_HORIZONTAL),
                 .down = clfx_scrollbar_new(GTK_ORIENTATION_VERTICAL)};
  for (int i = 0; i < SIDE * SIDE; i++) {
    GtkWidget *entry = grid->entries[i] = gtk_entry_new();
    gtk_entry_set_width_chars(GTK_ENTRY(entry), 3);
    gtk_entry_set_alignment(GTK_ENTRY(entry), 0.5F);
    g_signal_connect(entry, "changed", G_CALLBACK(on_typed), grid);
    attach(table, entry, (GdkRectangle){i % SIDE, i / SIDE, 1, 1}, TRUE);
  }
  attach(table, grid->across, (GdkRectangle){0, SIDE, SIDE, 1}, FALSE);
  attach(table, grid->down, (GdkRectangle){SIDE, 0, 1, SIDE}, FALSE);
  g_signal_connect_swapped(grid->across, "value-changed", G_CALLBACK(fill), grid);
  g_signal_connect_swapped(grid->down, "value-changed", G_CALLBACK(fill), grid);
  reload_grid(grid);
  return grid;
}

typedef struct {
  ClfxMatrix **matrix;
  ClfxListener edited;
  GtkWidget *widget, *names, *width, *height;
  Grid *grid;
  gboolean showing;
} Editor;

/* The first row of the list of names, "Custom", stands for a matrix without a name. */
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
  reload_grid(editor->grid);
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

static void copy(Editor *editor) {
  g_autofree char *text = clfx_matrix_to_text(*editor->matrix, CLFX_MATRIX_TABS);
  clfx_copy_text(editor->widget, text);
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
  gtk_clipboard_request_text(gtk_widget_get_clipboard(editor->widget, GDK_SELECTION_CLIPBOARD),
                             on_pasted, editor);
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
  GtkWidget *row = clfx_pack(editor->widget, clfx_row_new(CLFX_SPACING), FALSE);
  editor->names = gtk_combo_box_text_new();
  gtk_combo_box_text_append_text(GTK_COMBO_BOX_TEXT(editor->names), C_("matrix", "Custom"));
  for (const ClfxNamedMatrix *named = clfx_named_matrices(); named->name; named++)
    gtk_combo_box_text_append_text(GTK_COMBO_BOX_TEXT(editor->names), _(named->label));
  g_signal_connect_swapped(editor->names, "changed", G_CALLBACK(on_name_chosen), editor);
  clfx_pack(row, clfx_label_new(_(param->label), editor->names), FALSE);
  clfx_pack(row, editor->names, TRUE);
}

static void pack_size_and_files(Editor *editor) {
  GtkWidget *row = clfx_pack(editor->widget, clfx_row_new(CLFX_SPACING / 2), FALSE);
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

GtkWidget *clfx_matrix_field_new(ClfxField *field) {
  GtkWidget *box = clfx_column_new(CLFX_SPACING);
  Editor *editor = clfx_widget_own(box, g_new(Editor, 1), g_free);
  *editor =
      (Editor){.matrix = &field->value->matrix, .edited = field->group->edited, .widget = box};
  pack_names(editor, field->param);
  field->control = editor->names;
  pack_size_and_files(editor);
  editor->grid = grid_new(editor->matrix, (ClfxListener){on_edited, editor});
  clfx_pack(box, editor->grid->widget, FALSE);
  show_name_and_size(editor);
  return box;
}
