#include "ui/editor/matrix-grid.h"

#include "plugin/base/i18n.h"
#include "plugin/base/rect.h"
#include "plugin/recipe/number.h"

#define SIDE 7 /* entries, each way */

struct ClfxMatrixGrid {
  ClfxMatrix **matrix;
  ClfxListener edited;
  GtkWidget *widget;
  GtkWidget *entries[SIDE * SIDE];
  GtkWidget *across, *down; /* scrollbars */
  gboolean filling;
};

/* The cell that an entry shows. It may lie outside a small matrix. */
static void locate(const ClfxMatrixGrid *grid, int entry, int *x, int *y) {
  *x = entry % SIDE + (int)gtk_range_get_value(GTK_RANGE(grid->across));
  *y = entry / SIDE + (int)gtk_range_get_value(GTK_RANGE(grid->down));
}

static void mark(GtkWidget *entry, const GError *error) {
  gtk_entry_set_icon_from_icon_name(GTK_ENTRY(entry), GTK_ENTRY_ICON_SECONDARY,
                                    error ? GIMP_ICON_DIALOG_WARNING : NULL);
  if (error)
    gtk_entry_set_icon_tooltip_text(GTK_ENTRY(entry), GTK_ENTRY_ICON_SECONDARY, error->message);
}

static void fill(ClfxMatrixGrid *grid) {
  const ClfxMatrix *matrix = *grid->matrix;
  g_autoptr(PangoFontDescription) bold = pango_font_description_from_string("Bold");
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
    mark(entry, NULL);
    gtk_widget_modify_font(entry, x == matrix->width / 2 && y == matrix->height / 2 ? bold : NULL);
    g_autofree char *place = g_strdup_printf(_("Row %d, column %d"), y + 1, x + 1);
    gtk_widget_set_tooltip_text(entry, place);
  }
  grid->filling = FALSE;
}

static void on_typed(GtkWidget *entry, ClfxMatrixGrid *grid) {
  if (grid->filling)
    return;
  g_autofree char *text = g_strstrip(g_strdup(gtk_entry_get_text(GTK_ENTRY(entry))));
  g_autoptr(GError) error = NULL;
  double number = 0;
  if (*text)
    clfx_number_parse(text, &number, &error);
  mark(entry, error);
  if (error)
    return;
  int index = 0, x = 0, y = 0;
  while (grid->entries[index] != entry)
    index++;
  locate(grid, index, &x, &y);
  g_autoptr(ClfxMatrix) old = *grid->matrix; /* a frame may be reading it */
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

void clfx_matrix_grid_reload(ClfxMatrixGrid *grid) {
  center_scrollbar(grid->across, (*grid->matrix)->width);
  center_scrollbar(grid->down, (*grid->matrix)->height);
  fill(grid);
}

static void attach(GtkWidget *table, GtkWidget *child, ClfxRect cells, GtkAttachOptions options) {
  gtk_widget_set_no_show_all(child, TRUE);
  gtk_table_attach(GTK_TABLE(table), child, (guint)cells.x, (guint)(cells.x + cells.width),
                   (guint)cells.y, (guint)(cells.y + cells.height), options, GTK_FILL, 0, 0);
}

ClfxMatrixGrid *clfx_matrix_grid_new(ClfxMatrix **matrix, ClfxListener edited) {
  GtkWidget *table = gtk_table_new(SIDE + 1, SIDE + 1, FALSE);
  ClfxMatrixGrid *grid = clfx_widget_own(table, g_new(ClfxMatrixGrid, 1), g_free);
  *grid = (ClfxMatrixGrid){.matrix = matrix,
                           .edited = edited,
                           .widget = table,
                           .across = gtk_hscrollbar_new(NULL),
                           .down = gtk_vscrollbar_new(NULL)};
  for (int i = 0; i < SIDE * SIDE; i++) {
    GtkWidget *entry = grid->entries[i] = gtk_entry_new();
    gtk_entry_set_width_chars(GTK_ENTRY(entry), 3);
    gtk_entry_set_alignment(GTK_ENTRY(entry), 0.5F);
    g_signal_connect(entry, "changed", G_CALLBACK(on_typed), grid);
    attach(table, entry, (ClfxRect){i % SIDE, i / SIDE, 1, 1}, GTK_EXPAND | GTK_FILL);
  }
  attach(table, grid->across, (ClfxRect){0, SIDE, SIDE, 1}, GTK_FILL);
  attach(table, grid->down, (ClfxRect){SIDE, 0, 1, SIDE}, GTK_FILL);
  g_signal_connect_swapped(grid->across, "value-changed", G_CALLBACK(fill), grid);
  g_signal_connect_swapped(grid->down, "value-changed", G_CALLBACK(fill), grid);
  clfx_matrix_grid_reload(grid);
  return grid;
}

GtkWidget *clfx_matrix_grid_widget(const ClfxMatrixGrid *grid) {
  return grid->widget;
}
