#include "ui/editor/step-editor.h"

#include "plugin/base/i18n.h"
#include "ui/editor/matrix-editor.h"
#include "ui/editor/number-row.h"

#include <math.h>

#define SWATCH_WIDTH 64
#define SWATCH_HEIGHT 18

typedef struct Editor Editor;

typedef struct {
  Editor *editor;
  const ClfxParam *param;
  ClfxValue *value;
  GtkWidget *control;
  GtkAdjustment *adjustment; /* numbers */
  GtkWidget *chain;          /* linked numbers */
  GtkWidget *picker;         /* colours */
} Field;

struct Editor {
  ClfxHost *host;
  ClfxPreview *preview;
  ClfxListener edited;
  GtkWidget *box;
  GtkSizeGroup *labels;
  GtkWidget *linked_rows; /* where the next linked number goes */
  GtkWidget *first_picker;
  Field fields[CLFX_MAX_PARAMS];
  int n_fields;
};

static gboolean are_linked(const Field *a, const Field *b) {
  return a->chain && a->chain == b->chain &&
         gimp_chain_button_get_active(GIMP_CHAIN_BUTTON(a->chain));
}

/* Drags along the numbers that are linked to this one, or that it would cross. */
static void pull_others(const Field *field) {
  const double number = field->value->number;
  for (int i = 0; i < field->editor->n_fields; i++) {
    const Field *other = &field->editor->fields[i];
    if (are_linked(field, other) ||
        (g_strcmp0(field->param->at_most, other->param->name) == 0 &&
         number > other->value->number) ||
        (g_strcmp0(other->param->at_most, field->param->name) == 0 &&
         number < other->value->number))
      gtk_adjustment_set_value(other->adjustment, number);
  }
}

static void on_number(Field *field) {
  /* Steps of 0.1 add up to noise, which would show in presets and scripts. */
  const double unit = field->param->type == CLFX_PARAM_COUNT ? 1 : 1e9;
  field->value->number = round(gtk_adjustment_get_value(field->adjustment) * unit) / unit + 0.0;
  pull_others(field);
  clfx_notify(field->editor->edited);
}

static void on_choice(Field *field) {
  field->value->choice = gtk_combo_box_get_active(GTK_COMBO_BOX(field->control));
  clfx_notify(field->editor->edited);
}

static void on_color(Field *field) {
  GimpRGB rgb;
  gimp_color_button_get_color(GIMP_COLOR_BUTTON(field->control), &rgb);
  gimp_rgb_clamp(&rgb);
  field->value->color[0] = rgb.r;
  field->value->color[1] = rgb.g;
  field->value->color[2] = rgb.b;
  clfx_notify(field->editor->edited);
}

static void on_guide(Field *field) {
  const int index = gtk_combo_box_get_active(GTK_COMBO_BOX(field->control));
  GtkTreeIter row;
  GtkTreeModel *model = gtk_combo_box_get_model(GTK_COMBO_BOX(field->control));
  const ClfxGuideOffer *offer = NULL;
  gtk_tree_model_iter_nth_child(model, &row, NULL, index);
  gtk_tree_model_get(model, &row, GIMP_INT_STORE_USER_DATA, &offer, -1);
  g_free(field->value->text);
  field->value->text = offer ? g_strdup(offer->guide) : NULL;
  clfx_notify(field->editor->edited);
}

static void on_guide_typed(Field *field) {
  const char *text = gtk_entry_get_text(GTK_ENTRY(field->control));
  g_free(field->value->text);
  field->value->text = *text ? g_strdup(text) : NULL;
  clfx_notify(field->editor->edited);
}

static void on_picked(void *data, const double color[3]) {
  const Editor *editor = data;
  for (int i = 0; i < editor->n_fields; i++) {
    const Field *field = &editor->fields[i];
    if (field->picker && gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(field->picker)))
      gimp_color_button_set_color(GIMP_COLOR_BUTTON(field->control),
                                  &(GimpRGB){color[0], color[1], color[2], 1});
  }
}

static GtkWidget *labelled(Field *field, GtkWidget *control, const char *signal, GCallback edited) {
  GtkWidget *row = gtk_hbox_new(FALSE, CLFX_SPACING);
  GtkWidget *label = clfx_pack(row, clfx_label_new(_(field->param->label), control), FALSE);
  gtk_size_group_add_widget(field->editor->labels, label);
  field->control = clfx_pack(row, control, TRUE);
  g_signal_connect_swapped(control, signal, edited, field);
  return row;
}

static GtkWidget *choice_row(Field *field) {
  GtkWidget *combo = gtk_combo_box_text_new();
  for (const ClfxChoice *choice = field->param->choices; choice->name; choice++)
    gtk_combo_box_text_append_text(GTK_COMBO_BOX_TEXT(combo), _(choice->label));
  gtk_combo_box_set_active(GTK_COMBO_BOX(combo), field->value->choice);
  return labelled(field, combo, "changed", G_CALLBACK(on_choice));
}

static GtkWidget *color_row(Field *field) {
  Editor *editor = field->editor;
  const double *color = field->value->color;
  g_autofree char *title = gimp_strip_uline(_(field->param->label));
  GtkWidget *button =
      gimp_color_button_new(title, SWATCH_WIDTH, SWATCH_HEIGHT,
                            &(GimpRGB){color[0], color[1], color[2], 1}, GIMP_COLOR_AREA_FLAT);
  gimp_color_button_set_update(GIMP_COLOR_BUTTON(button), TRUE);
  GtkWidget *row = labelled(field, button, "color-changed", G_CALLBACK(on_color));

  field->picker = gtk_radio_button_new_from_widget(GTK_RADIO_BUTTON(editor->first_picker));
  gtk_container_add(GTK_CONTAINER(field->picker),
                    gtk_image_new_from_icon_name(GIMP_ICON_TOOL_COLOR_PICKER, GTK_ICON_SIZE_MENU));
  gtk_widget_set_tooltip_text(field->picker, _("A click in the preview picks this colour"));
  clfx_pack(row, field->picker, FALSE);
  if (!editor->first_picker)
    editor->first_picker = field->picker;
  return row;
}

static GtkWidget *guide_row(Field *field) {
  const ClfxHost *host = field->editor->host;
  const char *guide = field->value->text;
  if (!host)
    return labelled(field, g_object_new(GTK_TYPE_ENTRY, "text", guide ? guide : "", NULL),
                    "changed", G_CALLBACK(on_guide_typed));
  GtkWidget *chooser =
      g_object_new(GIMP_TYPE_INT_COMBO_BOX, "ellipsize", PANGO_ELLIPSIZE_START, NULL);
  GimpIntComboBox *combo = GIMP_INT_COMBO_BOX(chooser);
  const GPtrArray *offers =
      clfx_widget_own(chooser, host->list_guides(host, FALSE), (GDestroyNotify)g_ptr_array_unref);
  if (!field->param->required || !guide)
    gimp_int_combo_box_append(combo, GIMP_INT_STORE_VALUE, -1, GIMP_INT_STORE_LABEL,
                              C_("guide", "None"), -1);
  int active = -1;
  for (int i = 0; i < (int)offers->len; i++) {
    const ClfxGuideOffer *offer = offers->pdata[i];
    gimp_int_combo_box_append(combo, GIMP_INT_STORE_VALUE, i, GIMP_INT_STORE_LABEL, offer->label,
                              GIMP_INT_STORE_PIXBUF, offer->thumbnail, GIMP_INT_STORE_USER_DATA,
                              offer, -1);
    active = g_strcmp0(offer->guide, guide) == 0 ? i : active;
  }
  gimp_int_combo_box_set_active(combo, active);
  gtk_widget_set_size_request(chooser, 0, -1); /* long names are shortened to fit */
  return labelled(field, chooser, "changed", G_CALLBACK(on_guide));
}

static GtkWidget *row_new(Field *field) {
  const ClfxParam *param = field->param;
  switch (param->type) {
  case CLFX_PARAM_CHOICE:
    return choice_row(field);
  case CLFX_PARAM_COLOR:
    return color_row(field);
  case CLFX_PARAM_MATRIX:
    return clfx_matrix_editor_new(param, &field->value->matrix, field->editor->edited);
  case CLFX_PARAM_GUIDE:
    return guide_row(field);
  default:
    break;
  }
  GtkWidget *row = clfx_number_row_new(param, field->value->number, &field->adjustment);
  g_signal_connect_swapped(field->adjustment, "value-changed", G_CALLBACK(on_number), field);
  return row;
}

/* Neighbours with the same link stand beside one chain button. Returns where the row goes. */
static GtkWidget *link_up(Field *field, const Field *previous) {
  Editor *editor = field->editor;
  if (previous && g_strcmp0(previous->param->link, field->param->link) == 0) {
    field->chain = previous->chain;
    if (field->value->number != previous->value->number)
      gimp_chain_button_set_active(GIMP_CHAIN_BUTTON(field->chain), FALSE);
    return editor->linked_rows;
  }
  GtkWidget *group = clfx_pack(editor->box, gtk_hbox_new(FALSE, CLFX_SPACING / 2), FALSE);
  editor->linked_rows = clfx_pack(group, gtk_vbox_new(FALSE, CLFX_SPACING), TRUE);
  field->chain = clfx_pack(group, gimp_chain_button_new(GIMP_CHAIN_RIGHT), FALSE);
  gimp_chain_button_set_active(GIMP_CHAIN_BUTTON(field->chain), TRUE);
  gtk_widget_set_tooltip_text(field->chain, _("Keep these values equal"));
  g_signal_connect_swapped(field->chain, "toggled", G_CALLBACK(pull_others), field);
  return editor->linked_rows;
}

static void stop_picking(const Editor *editor) {
  clfx_preview_set_picker(editor->preview, NULL, NULL);
}

GtkWidget *clfx_step_editor_new(ClfxHost *host, ClfxPreview *preview, ClfxStep *step,
                                ClfxListener edited) {
  GtkWidget *box = gtk_vbox_new(FALSE, CLFX_SPACING);
  Editor *editor = clfx_widget_own(box, g_new(Editor, 1), g_free);
  g_autoptr(GtkSizeGroup) labels = gtk_size_group_new(GTK_SIZE_GROUP_HORIZONTAL);
  *editor =
      (Editor){.host = host, .preview = preview, .edited = edited, .box = box, .labels = labels};
  for (int i = 0; i < step->filter->n_params; i++) {
    Field *field = &editor->fields[i];
    *field =
        (Field){.editor = editor, .param = &step->filter->params[i], .value = &step->values[i]};
    GtkWidget *parent = field->param->link ? link_up(field, i > 0 ? field - 1 : NULL) : box;
    gtk_widget_set_tooltip_text(clfx_pack(parent, row_new(field), FALSE), _(field->param->help));
    editor->n_fields++;
  }
  if (editor->first_picker && preview) {
    clfx_preview_set_picker(preview, on_picked, editor);
    g_signal_connect_swapped(box, "destroy", G_CALLBACK(stop_picking), editor);
  }
  return box;
}
