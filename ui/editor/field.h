/* A field: the controls of one parameter. field.c has the table that says, for each parameter type,
 * how its field is built and how its value is put into a few words. */
#pragma once

#include "ui/host.h"
#include "ui/preview/viewport.h"
#include "ui/render/probe.h"

typedef struct ClfxField ClfxField;

/* What the fields of one step share. */
typedef struct {
  ClfxHost *host;  /* NULL without an image */
  GPtrArray *kept; /* the names that earlier steps keep; NULL outside a chain */
  ClfxListener edited;
  ClfxListener completed; /* in place of `edited`, for an edit that is undone by itself */
  double *brush_size;     /* its diameter in pixels */
  void (*number_changed)(const ClfxField *field); /* called before `edited` is told */
  void *owner;                                    /* for `number_changed` */
  GtkSizeGroup *labels;
  GtkWidget *pipette; /* any of the step's pipettes, which are one group of radio buttons */
} ClfxFieldGroup;

/* An edit changes `*value` in place, and then tells the group's listener. */
struct ClfxField {
  ClfxFieldGroup *group;
  const ClfxParam *param;
  ClfxValue *value;
  int index;         /* of the parameter */
  gboolean is_blend; /* opacity, mask and the like, which every step has */

  /* Set by clfx_field_build() */
  GtkWidget *row;
  GtkWidget *control;        /* takes the focus */
  GtkAdjustment *adjustment; /* numbers */
  GtkWidget *pipette;        /* colours and colour lists, where there is an image */
};

/* Returns the row. The field must outlive it. */
GtkWidget *clfx_field_build(ClfxField *field);

/* A step's main settings and its opacity and mask, on one line; or only the latter. */
char *clfx_describe_step(const ClfxStep *step);
char *clfx_describe_blend(const ClfxStep *step);

/* Edits as the user would. A number is rounded to the digits that are shown, and kept in range. */
void clfx_field_set_number(ClfxField *field, double number);
/* Sets a colour, or adds one to a list. */
void clfx_field_take_color(ClfxField *field, const double color[3]);

/* Adds a stroke along `path`, which is of ClfxPoint in a drawable of these bounds. FALSE where
 * the field is full. */
gboolean clfx_strokes_field_add(ClfxField *field, const GArray *path, ClfxRect bounds);
/* These take fractions of the drawable, and return whether they have changed the field. The point
 * that is removed lies within `reach`. */
gboolean clfx_points_field_add(ClfxField *field, ClfxPoint point);
gboolean clfx_points_field_remove(ClfxField *field, ClfxPoint point, ClfxPoint reach);
void clfx_box_field_set(ClfxField *field, ClfxPoint a, ClfxPoint b);
void clfx_curve_field_show_histogram(const ClfxField *field, const ClfxHistogram *histogram);

/* For the files that build fields. */
GtkWidget *clfx_field_label_new(const ClfxField *field);
/* A row of the label and `control`. The control's `signal`, if any, calls `edited` with the field.
 */
GtkWidget *clfx_field_row_new(ClfxField *field, GtkWidget *control, const char *signal,
                              GCallback edited);
GtkWidget *clfx_choice_field_new(ClfxField *field);
GtkWidget *clfx_boolean_field_new(ClfxField *field);
GtkWidget *clfx_text_field_new(ClfxField *field);
GtkWidget *clfx_number_field_new(ClfxField *field);
GtkWidget *clfx_color_field_new(ClfxField *field);
GtkWidget *clfx_colors_field_new(ClfxField *field);
GtkWidget *clfx_matrix_field_new(ClfxField *field);
GtkWidget *clfx_guide_field_new(ClfxField *field);
GtkWidget *clfx_file_field_new(ClfxField *field);
GtkWidget *clfx_curve_field_new(ClfxField *field);
GtkWidget *clfx_name_field_new(ClfxField *field);
GtkWidget *clfx_strokes_field_new(ClfxField *field);
GtkWidget *clfx_marks_field_new(ClfxField *field);
/* For a field that has that row. It takes `table`, which may be NULL. */
void clfx_field_set_table(ClfxField *field, ClfxMatrix *table);
