/* The field of strokes that are brushed in the preview. */
#include "plugin/base/i18n.h"
#include "plugin/recipe/matrix.h"
#include "ui/editor/field.h"

#include <math.h>

#define LARGEST_BRUSH 2000

/* Five decimals are a tenth of a pixel in a large photograph, and keep the recipe short. */
static double fraction_of(double pixels, int side) {
  return round(1e5 * CLAMP(pixels / side, -1, 2)) / 1e5;
}

gboolean clfx_strokes_field_add(ClfxField *field, const GArray *path, ClfxRect bounds) {
  const ClfxMatrix *old = field->value->matrix;
  const int first = old ? old->height : 0, count = MAX((int)path->len - 1, 1);
  if (first + count > CLFX_MAX_MATRIX_SIDE) {
    clfx_show_error(field->row, _("This step can hold no more strokes. Press OK, and heal again."));
    return FALSE;
  }
  ClfxMatrix *strokes = clfx_matrix_new(CLFX_STROKE_NUMBERS, first + count);
  if (old)
    memcpy(strokes->cells, old->cells, sizeof(double) * CLFX_STROKE_NUMBERS * first);
  double *cell = strokes->cells + (size_t)CLFX_STROKE_NUMBERS * first;
  for (guint i = 0; i < (guint)count; i++) {
    for (guint end = i; end <= i + 1; end++) {
      const ClfxPoint at = g_array_index(path, ClfxPoint, MIN(end, path->len - 1));
      *cell++ = fraction_of(at.x, bounds.width);
      *cell++ = fraction_of(at.y, bounds.height);
    }
    *cell++ = MIN(fraction_of(*field->group->brush_size / 2, MAX(bounds.width, bounds.height)), 1);
  }
  clfx_field_set_table(field, strokes);
  return TRUE;
}

static void on_resized(GtkAdjustment *size, const ClfxField *field) {
  *field->group->brush_size = gtk_adjustment_get_value(size);
}

static void pack_brush_size(GtkWidget *box, ClfxField *field) {
  GtkWidget *row = clfx_pack(box, clfx_row_new(CLFX_SPACING), FALSE);
  GtkAdjustment *size =
      GTK_ADJUSTMENT(gtk_adjustment_new(*field->group->brush_size, 1, LARGEST_BRUSH, 2, 20, 0));
  GtkWidget *spin = gtk_spin_button_new(size, 5, 0);
  clfx_pack(row, clfx_label_new(_("_Brush size"), spin), TRUE);
  clfx_pack(row, spin, FALSE);
  g_signal_connect(size, "value-changed", G_CALLBACK(on_resized), field);
}

GtkWidget *clfx_strokes_field_new(ClfxField *field) {
  if (!field->group->host || field->param->gesture != CLFX_GESTURE_BRUSH)
    return clfx_marks_field_new(field);
  GtkWidget *box = clfx_column_new(CLFX_SPACING);
  pack_brush_size(box, field);
  clfx_pack(box, clfx_marks_field_new(field), FALSE);
  return box;
}
