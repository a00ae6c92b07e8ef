#include "ui/editor/gestures.h"

#include "plugin/base/i18n.h"

#define MARK_REACH 8 /* pixels on the screen */

static ClfxField *field_with_gesture(const ClfxGestures *gestures, ClfxGesture gesture) {
  for (int i = 0; i < gestures->n_fields; i++)
    if (gestures->fields[i].param->gesture == gesture)
      return &gestures->fields[i];
  return NULL;
}

/* The first field of that type, or NULL. For a position this is x, and the next field is y. */
static ClfxField *field_of_type(const ClfxGestures *gestures, ClfxParamType type) {
  for (int i = 0; i < gestures->n_fields; i++)
    if (gestures->fields[i].param->type == type)
      return &gestures->fields[i];
  return NULL;
}

static ClfxField *field_with_active_pipette(const ClfxGestures *gestures) {
  for (int i = 0; i < gestures->n_fields; i++) {
    GtkWidget *pipette = gestures->fields[i].pipette;
    if (pipette && gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(pipette)))
      return &gestures->fields[i];
  }
  return NULL;
}

static void ignore_edit(G_GNUC_UNUSED void *data) {
}

/* Reports one edit, so that no frame is begun with the first number new and the second old. */
static void set_both(const ClfxGestures *gestures, ClfxField *a, double to_a, ClfxField *b,
                     double to_b) {
  const ClfxListener edited = gestures->group->edited;
  gestures->group->edited = (ClfxListener){ignore_edit, NULL};
  clfx_field_set_number(a, to_a);
  clfx_field_set_number(b, to_b);
  gestures->group->edited = edited;
  clfx_notify(edited);
}

static int count_points(const ClfxGestures *gestures) {
  int coordinates = 0;
  for (int i = 0; i < gestures->n_fields; i++)
    coordinates += gestures->fields[i].param->type == CLFX_PARAM_POSITION;
  return coordinates / 2;
}

/* A second point's fields directly follow the first's. */
static ClfxField *fields_of_point(const ClfxGestures *gestures, int index) {
  return field_of_type(gestures, CLFX_PARAM_POSITION) + (ptrdiff_t)2 * index;
}

static ClfxPoint get_point(void *data, int index) {
  const ClfxField *x = fields_of_point(data, index);
  return (ClfxPoint){x[0].value->number, x[1].value->number};
}

static void set_point(void *data, int index, ClfxPoint point) {
  ClfxField *x = fields_of_point(data, index);
  set_both(data, &x[0], point.x, &x[1], point.y);
}

/* A second point keeps its place beside the first. */
static void move_points(ClfxGestures *gestures, ClfxPoint to) {
  const ClfxPoint from = get_point(gestures, 0);
  const ClfxListener edited = gestures->group->edited;
  gestures->group->edited = (ClfxListener){ignore_edit, NULL};
  for (int i = 0; i < count_points(gestures); i++) {
    const ClfxPoint own = get_point(gestures, i);
    set_point(gestures, i, (ClfxPoint){own.x - from.x + to.x, own.y - from.y + to.y});
  }
  gestures->group->edited = edited;
  clfx_notify(edited);
}

static ClfxLine get_line(void *data) {
  return (ClfxLine){field_with_gesture(data, CLFX_GESTURE_LENGTH)->value->number,
                    field_with_gesture(data, CLFX_GESTURE_DIRECTION)->value->number};
}

static void set_line(void *data, ClfxLine line) {
  ClfxField *direction = field_with_gesture(data, CLFX_GESTURE_DIRECTION);
  set_both(data, field_with_gesture(data, CLFX_GESTURE_LENGTH), line.length, direction,
           line.angle < direction->param->slider_min ? line.angle + 360 : line.angle);
}

static ClfxField *field_for_color(const ClfxGestures *gestures, GdkModifierType modifiers) {
  ClfxField *to_catch = field_with_gesture(gestures, CLFX_GESTURE_CATCH);
  ClfxField *to_spare = field_with_gesture(gestures, CLFX_GESTURE_SPARE);
  if (to_spare && modifiers & GDK_CONTROL_MASK)
    return to_spare;
  return to_catch && modifiers & GDK_SHIFT_MASK ? to_catch : field_with_active_pipette(gestures);
}

static void apply_click(ClfxGestures *gestures, ClfxPoint at, GdkModifierType modifiers) {
  ClfxField *colored = field_for_color(gestures, modifiers);
  ClfxField *focus = field_with_gesture(gestures, CLFX_GESTURE_FOCUS);
  if (colored) {
    double color[3];
    if (clfx_preview_color_at(gestures->preview, at, color))
      clfx_field_take_color(colored, color);
  } else if (focus) {
    const char *guide = field_of_type(gestures, CLFX_PARAM_GUIDE)->value->text;
    double depth = 0;
    if (guide && clfx_preview_depth_at(gestures->preview, at, guide, &depth))
      clfx_field_set_number(focus, depth);
  } else {
    move_points(gestures, clfx_preview_fraction_at(gestures->preview, at));
  }
}

static void on_click(void *data, ClfxPoint at, GdkModifierType modifiers) {
  ClfxGestures *gestures = data;
  g_autofree ClfxValue *before = g_new0(ClfxValue, gestures->n_fields);
  for (int i = 0; i < gestures->n_fields; i++)
    clfx_value_assign(&before[i], gestures->fields[i].value);
  apply_click(gestures, at, modifiers);
  gestures->click_has_edited = FALSE;
  for (int i = 0; i < gestures->n_fields; i++) {
    gestures->click_has_edited |= !clfx_value_equal(&before[i], gestures->fields[i].value);
    clfx_value_clear(&before[i]);
  }
}

/* A click on a point takes it away. */
static void on_marked(void *data, ClfxPoint at, GdkModifierType modifiers) {
  ClfxGestures *gestures = data;
  ClfxField *on = field_with_gesture(gestures, CLFX_GESTURE_INCLUDE);
  ClfxField *off = field_with_gesture(gestures, CLFX_GESTURE_EXCLUDE);
  const double pixels = MARK_REACH / clfx_preview_zoom(gestures->preview);
  const ClfxPoint point = clfx_preview_fraction_at(gestures->preview, at),
                  reach = clfx_preview_fraction_at(gestures->preview, (ClfxPoint){pixels, pixels});
  gestures->click_has_edited =
      clfx_points_field_remove(on, point, reach) || clfx_points_field_remove(off, point, reach) ||
      clfx_points_field_add(modifiers & GDK_CONTROL_MASK ? off : on, point);
}

static ClfxMarks get_marks(void *data) {
  return (ClfxMarks){field_with_gesture(data, CLFX_GESTURE_INCLUDE)->value->matrix,
                     field_with_gesture(data, CLFX_GESTURE_EXCLUDE)->value->matrix,
                     field_with_gesture(data, CLFX_GESTURE_BOX)->value->matrix};
}

static void set_box(void *data, ClfxPoint a, ClfxPoint b) {
  clfx_box_field_set(field_with_gesture(data, CLFX_GESTURE_BOX), a, b);
}

static void on_click_retracted(void *data) {
  const ClfxGestures *gestures = data;
  if (gestures->click_has_edited)
    clfx_notify(gestures->retracted);
}

static double get_radius(void *data) {
  return *((const ClfxGestures *)data)->group->brush_size / 2;
}

static void paint(void *data, const GArray *path, GdkModifierType modifiers) {
  ClfxGestures *gestures = data;
  ClfxField *field = field_with_gesture(
      gestures, modifiers & GDK_CONTROL_MASK ? CLFX_GESTURE_SECOND_BRUSH : CLFX_GESTURE_BRUSH);
  gestures->click_has_edited =
      clfx_strokes_field_add(field, path, clfx_preview_bounds(gestures->preview));
}

ClfxTool clfx_gestures_tool(ClfxGestures *gestures) {
  if (field_with_gesture(gestures, CLFX_GESTURE_BOX))
    return (ClfxTool){.data = gestures,
                      .click = on_marked,
                      .retract_click = on_click_retracted,
                      .get_marks = get_marks,
                      .set_box = set_box};
  const gboolean has_point = field_of_type(gestures, CLFX_PARAM_POSITION) != NULL;
  const gboolean has_line = field_with_gesture(gestures, CLFX_GESTURE_LENGTH) &&
                            field_with_gesture(gestures, CLFX_GESTURE_DIRECTION);
  const gboolean has_click =
      has_point || gestures->group->pipette || field_with_gesture(gestures, CLFX_GESTURE_FOCUS);
  return (ClfxTool){.data = gestures,
                    .click = has_click ? on_click : NULL,
                    .get_radius = get_radius,
                    .paint = field_with_gesture(gestures, CLFX_GESTURE_BRUSH) ? paint : NULL,
                    .retract_click = on_click_retracted,
                    .n_points = count_points(gestures),
                    .get_point = get_point,
                    .set_point = set_point,
                    .get_line = has_line ? get_line : NULL,
                    .set_line = has_line ? set_line : NULL};
}

char *clfx_gestures_hint(const ClfxGestures *gestures) {
  static const struct {
    ClfxGesture gesture;
    const char *hint;
  } hints[] = {
      {CLFX_GESTURE_PICK, N_("Click in the preview to pick a colour.")},
      {CLFX_GESTURE_CATCH, N_("Shift+click adds a colour to catch.")},
      {CLFX_GESTURE_SPARE, N_("Ctrl+click adds a colour to spare.")},
      {CLFX_GESTURE_BRUSH, N_("Brush over what should go. The middle button pans.")},
      {CLFX_GESTURE_SECOND_BRUSH, N_("Ctrl+brush over what must not be copied.")},
      {CLFX_GESTURE_BOX, N_("Drag a box round the object, or click it. The middle button pans.")},
      {CLFX_GESTURE_EXCLUDE, N_("Click to add a part, and Ctrl+click to leave one out.")},
      {CLFX_GESTURE_FOCUS, N_("Choose a depth map, then click in the preview to focus.")},
      {CLFX_GESTURE_LENGTH,
       N_("Drag an end of the line in the preview, or Shift+drag to draw it.")},
  };
  GString *text = g_string_new(NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(hints); i++)
    if (field_with_gesture(gestures, hints[i].gesture))
      g_string_append_printf(text, "%s\n", _(hints[i].hint));
  if (count_points(gestures) == 2)
    g_string_append(text, _("Drag either end in the preview, or click to move both."));
  if (count_points(gestures) == 1)
    g_string_append(text, _("Drag the cross in the preview, or click where it should be."));
  return g_strchomp(g_string_free(text, FALSE));
}
