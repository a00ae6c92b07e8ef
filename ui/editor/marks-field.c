/* The fields of points and boxes that are marked in the preview. */
#include "plugin/base/i18n.h"
#include "plugin/recipe/matrix.h"
#include "ui/editor/field.h"

#include <math.h>

/* A network sees a thousandth of the picture at best. */
static double rounded(double fraction) {
  return round(1e4 * CLAMP(fraction, 0, 1)) / 1e4;
}

void clfx_field_set_table(ClfxField *field, ClfxMatrix *table) {
  clfx_value_clear(field->value);
  field->value->matrix = table;
  gtk_widget_set_sensitive(field->control, table != NULL);
  clfx_notify(field->group->completed);
}

gboolean clfx_points_field_add(ClfxField *field, ClfxPoint point) {
  const ClfxMatrix *old = field->value->matrix;
  const size_t count = old ? (size_t)old->height : 0;
  if (count == CLFX_MAX_POINTS) {
    clfx_show_error(field->row, _("This step can hold no more points. Click one to remove it."));
    return FALSE;
  }
  ClfxMatrix *points = clfx_matrix_new(2, (int)count + 1);
  if (old)
    memcpy(points->cells, old->cells, sizeof(double) * 2 * count);
  points->cells[2 * count] = rounded(point.x);
  points->cells[2 * count + 1] = rounded(point.y);
  clfx_field_set_table(field, points);
  return TRUE;
}

gboolean clfx_points_field_remove(ClfxField *field, ClfxPoint point, ClfxPoint reach) {
  const ClfxMatrix *old = field->value->matrix;
  for (size_t i = 0; old && i < (size_t)old->height; i++) {
    const double *cell = old->cells + 2 * i;
    if (hypot((cell[0] - point.x) / reach.x, (cell[1] - point.y) / reach.y) > 1)
      continue;
    ClfxMatrix *points = old->height > 1 ? clfx_matrix_new(2, old->height - 1) : NULL;
    for (size_t to = 0; points && to < 2 * (size_t)points->height; to++)
      points->cells[to] = old->cells[to < 2 * i ? to : to + 2];
    clfx_field_set_table(field, points);
    return TRUE;
  }
  return FALSE;
}

void clfx_box_field_set(ClfxField *field, ClfxPoint a, ClfxPoint b) {
  const double sides[] = {rounded(MIN(a.x, b.x)), rounded(MIN(a.y, b.y)), rounded(MAX(a.x, b.x)),
                          rounded(MAX(a.y, b.y))};
  if (sides[0] == sides[2] || sides[1] == sides[3])
    return;
  ClfxMatrix *box = clfx_matrix_new(G_N_ELEMENTS(sides), 1);
  memcpy(box->cells, sides, sizeof sides);
  clfx_field_set_table(field, box);
}

static void on_cleared(ClfxField *field) {
  clfx_field_set_table(field, NULL);
}

GtkWidget *clfx_marks_field_new(ClfxField *field) {
  if (!field->group->host)
    return clfx_text_field_new(field);
  GtkWidget *row = clfx_row_new(CLFX_SPACING);
  clfx_pack(row, clfx_field_label_new(field), TRUE);
  field->control =
      clfx_pack_button(row, NULL, _("Clear"), _(field->param->help), G_CALLBACK(on_cleared), field);
  gtk_widget_set_sensitive(field->control, field->value->matrix != NULL);
  return row;
}
