#include "ui/editor/step-editor.h"

#include "plugin/base/i18n.h"
#include "ui/editor/gestures.h"

#define BRUSHES_ACROSS 50 /* the picture, at the size that a brush starts with */

struct ClfxStepEditor {
  ClfxEditorContext context;
  ClfxStep *step;
  GtkWidget *widget;
  GtkWidget *expander, *summary; /* of the blend settings */
  GtkWidget *measured;           /* NULL unless the filter measures a parameter */
  gboolean has_histogram;
  ClfxFieldGroup group;
  ClfxGestures gestures;
  ClfxField *fields;  /* one per parameter; a blend setting has no row until it is unfolded */
  GtkWidget **chains; /* per parameter: the button that links it with its neighbours, or NULL */
};

static gboolean are_linked(const ClfxStepEditor *editor, int a, int b) {
  GtkWidget *chain = editor->chains[a];
  return chain && chain == editor->chains[b] &&
         gimp_chain_button_get_active(GIMP_CHAIN_BUTTON(chain));
}

/* Moves the numbers that are linked to this field's number, or that it would cross. */
static void pull_other_numbers(const ClfxField *field) {
  const ClfxStepEditor *editor = field->group->owner;
  const double number = field->value->number;
  for (int i = 0; i < editor->step->filter->n_params; i++) {
    const ClfxField *other = &editor->fields[i];
    if (are_linked(editor, (int)(field - editor->fields), i) ||
        (g_strcmp0(field->param->at_most, other->param->name) == 0 &&
         number > other->value->number) ||
        (g_strcmp0(other->param->at_most, field->param->name) == 0 &&
         number < other->value->number))
      gtk_adjustment_set_value(other->adjustment, number);
  }
}

static void show_summary(const ClfxStepEditor *editor) {
  g_autofree char *text = clfx_describe_blend(editor->step);
  gtk_label_set_text(GTK_LABEL(editor->summary), text);
  gtk_widget_set_visible(editor->summary, *text && !*editor->context.shows_blend);
}

static void pack_field(ClfxStepEditor *editor, GtkWidget *box, int index) {
  clfx_pack(box, clfx_field_build(&editor->fields[index]), FALSE);
  if (editor->fields[index].param->is_measured && editor->context.preview)
    editor->measured = clfx_pack(box, clfx_hint_new(""), FALSE);
}

/* Neighbours with the same link stand beside one chain button. Returns the index after them. The
 * blend settings, which have no link, end any run. */
static int pack_linked_fields(ClfxStepEditor *editor, int first) {
  const ClfxField *fields = editor->fields;
  GtkWidget *pair = clfx_pack(editor->widget, clfx_row_new(CLFX_SPACING / 2), FALSE);
  GtkWidget *rows = clfx_pack(pair, clfx_column_new(CLFX_SPACING), TRUE);
  GtkWidget *chain = clfx_pack(pair, gimp_chain_button_new(GIMP_CHAIN_RIGHT), FALSE);
  gboolean equal = TRUE;
  int index = first;
  for (; g_strcmp0(fields[index].param->link, fields[first].param->link) == 0; index++) {
    editor->chains[index] = chain;
    equal = equal && fields[index].value->number == fields[first].value->number;
    pack_field(editor, rows, index);
  }
  gimp_chain_button_set_active(GIMP_CHAIN_BUTTON(chain), equal);
  gtk_widget_set_tooltip_text(chain, _("Keep these values equal"));
  g_signal_connect_swapped(chain, "toggled", G_CALLBACK(pull_other_numbers),
                           &editor->fields[first]);
  return index;
}

/* Neighbours that have pages share one notebook. Returns the index after them. */
static int pack_pages(ClfxStepEditor *editor, int index) {
  GtkWidget *notebook = clfx_pack(editor->widget, gtk_notebook_new(), FALSE);
  for (const char *name; (name = editor->fields[index].param->page);) {
    GtkWidget *page = clfx_column_new(CLFX_SPACING / 2);
    gtk_container_set_border_width(GTK_CONTAINER(page), CLFX_SPACING);
    gtk_notebook_append_page(GTK_NOTEBOOK(notebook), page, gtk_label_new(_(name)));
    while (g_strcmp0(editor->fields[index].param->page, name) == 0)
      pack_field(editor, page, index++);
  }
  return index;
}

static void pack_own_fields(ClfxStepEditor *editor) {
  int index = 0;
  while (index < editor->step->filter->n_params) {
    if (editor->context.is_bare && editor->fields[index].param->recipe_only)
      index++;
    else if (editor->fields[index].param->link)
      index = pack_linked_fields(editor, index);
    else if (editor->fields[index].param->page)
      index = pack_pages(editor, index);
    else
      pack_field(editor, editor->widget, index++);
  }
}

/* The fields are built only when they are first shown, since a list of masks costs a thumbnail for
 * every layer. */
static void on_folded_or_unfolded(ClfxStepEditor *editor) {
  GtkWidget *expander = editor->expander;
  *editor->context.shows_blend = gtk_expander_get_expanded(GTK_EXPANDER(expander));
  if (*editor->context.shows_blend && !gtk_bin_get_child(GTK_BIN(expander))) {
    GtkWidget *box = clfx_column_new(CLFX_SPACING);
    for (int i = editor->step->filter->n_params; i < clfx_step_n_params(editor->step); i++)
      if (editor->group.kept || editor->fields[i].param->type != CLFX_PARAM_NAME)
        pack_field(editor, box, i);
    gtk_container_add(GTK_CONTAINER(expander), clfx_padded(box, CLFX_SPACING, 0, 0));
    gtk_widget_show_all(expander);
  }
  show_summary(editor);
}

static void on_expander_allocated(GtkWidget *expander) {
  g_signal_handlers_disconnect_by_func(expander, on_expander_allocated, NULL);
  clfx_scroll_into_view(expander);
}

/* The expander's size is known only after the next layout. */
static void on_expander_activated(GtkWidget *expander) {
  g_signal_connect(expander, "size-allocate", G_CALLBACK(on_expander_allocated), NULL);
}

static void pack_blend_fields(ClfxStepEditor *editor) {
  editor->expander =
      clfx_pack(editor->widget, gtk_expander_new_with_mnemonic(_("Opacity and mas_k")), FALSE);
  gtk_expander_set_expanded(GTK_EXPANDER(editor->expander), *editor->context.shows_blend);
  editor->summary = clfx_pack(editor->widget, clfx_hint_new(NULL), FALSE);
  gtk_widget_set_no_show_all(editor->summary, TRUE);
  g_signal_connect_swapped(editor->expander, "notify::expanded", G_CALLBACK(on_folded_or_unfolded),
                           editor);
  g_signal_connect(editor->expander, "activate", G_CALLBACK(on_expander_activated), NULL);
  on_folded_or_unfolded(editor);
}

static void release_preview(const ClfxStepEditor *editor) {
  clfx_preview_set_tool(editor->context.preview, NULL);
}

static void take_preview(ClfxStepEditor *editor) {
  editor->gestures = (ClfxGestures){.preview = editor->context.preview,
                                    .group = &editor->group,
                                    .fields = editor->fields,
                                    .n_fields = editor->step->filter->n_params,
                                    .retracted = editor->context.retracted};
  const ClfxTool tool = clfx_gestures_tool(&editor->gestures);
  clfx_preview_set_tool(editor->context.preview, &tool);
  g_signal_connect_swapped(editor->widget, "destroy", G_CALLBACK(release_preview), editor);

  g_autofree char *text = clfx_gestures_hint(&editor->gestures);
  if (!*text)
    return;
  GtkWidget *hint = clfx_pack(editor->widget, clfx_hint_new(text), FALSE);
  gimp_label_set_attributes(GTK_LABEL(hint), PANGO_ATTR_WEIGHT, PANGO_WEIGHT_BOLD, PANGO_ATTR_SCALE,
                            PANGO_SCALE_SMALL, -1);
  gtk_box_reorder_child(GTK_BOX(editor->widget), hint, 1); /* under the blurb */
}

static void editor_free(void *data) {
  ClfxStepEditor *editor = data;
  g_object_unref(editor->group.labels);
  g_clear_pointer(&editor->group.kept, g_ptr_array_unref);
  g_free(editor->fields);
  g_free(editor->chains);
  g_free(editor);
}

ClfxStepEditor *clfx_step_editor_new(const ClfxEditorContext *context, ClfxStep *step) {
  GtkWidget *box = clfx_column_new(CLFX_SPACING);
  ClfxStepEditor *editor = clfx_widget_own(box, g_new(ClfxStepEditor, 1), editor_free);
  const int count = clfx_step_n_params(step);
  *editor =
      (ClfxStepEditor){.context = *context,
                       .step = step,
                       .widget = box,
                       .group = {.host = context->host,
                                 .kept = context->kept ? g_ptr_array_ref(context->kept) : NULL,
                                 .edited = context->edited,
                                 .completed = context->completed,
                                 .brush_size = context->brush_size,
                                 .number_changed = pull_other_numbers,
                                 .owner = editor,
                                 .labels = gtk_size_group_new(GTK_SIZE_GROUP_HORIZONTAL)},
                       .fields = g_new(ClfxField, count),
                       .chains = g_new0(GtkWidget *, count)};
  for (int i = 0; i < count; i++)
    editor->fields[i] = (ClfxField){.group = &editor->group,
                                    .param = clfx_step_param(step, i),
                                    .value = &step->values[i],
                                    .index = i,
                                    .is_blend = i >= step->filter->n_params};
  if (context->preview && *context->brush_size == 0) {
    const ClfxRect bounds = clfx_preview_bounds(context->preview);
    *context->brush_size = MAX(MAX(bounds.width, bounds.height) / BRUSHES_ACROSS, 4);
  }
  GtkWidget *blurb =
      clfx_pack(box, clfx_paragraph_new(_(step->filter->blurb), CLFX_TEXT_WIDTH), FALSE);
  gimp_label_set_attributes(GTK_LABEL(blurb), PANGO_ATTR_STYLE, PANGO_STYLE_ITALIC, -1);
  pack_own_fields(editor);
  if (!context->is_bare)
    pack_blend_fields(editor);
  if (context->preview)
    take_preview(editor);
  return editor;
}

GtkWidget *clfx_step_editor_widget(const ClfxStepEditor *editor) {
  return editor->widget;
}

int clfx_step_editor_focused(const ClfxStepEditor *editor) {
  GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(gtk_widget_get_toplevel(editor->widget)));
  for (int i = 0; focus && i < clfx_step_n_params(editor->step); i++) {
    GtkWidget *row = editor->fields[i].row;
    if (row && (focus == row || gtk_widget_is_ancestor(focus, row)))
      return i;
  }
  return -1;
}

void clfx_step_editor_focus(const ClfxStepEditor *editor, int index) {
  if (index < clfx_step_n_params(editor->step) && editor->fields[index].control)
    gtk_widget_grab_focus(editor->fields[index].control);
}

static void show_histogram(ClfxStepEditor *editor) {
  ClfxHistogram histogram;
  if (editor->has_histogram || editor->fields[0].param->type != CLFX_PARAM_CURVE ||
      !clfx_preview_histogram(editor->context.preview, &histogram))
    return;
  editor->has_histogram = TRUE;
  for (int i = 0; editor->fields[i].param->type == CLFX_PARAM_CURVE; i++)
    clfx_curve_field_show_histogram(&editor->fields[i], &histogram);
}

void clfx_step_editor_show_measured(ClfxStepEditor *editor, double figure) {
  show_histogram(editor);
  if (!editor->measured || figure <= 0)
    return;
  g_autofree char *text = g_strdup_printf(_("Measured in this layer: %.4f, or %.1f of 255 levels"),
                                          figure, 255 * figure);
  gtk_label_set_text(GTK_LABEL(editor->measured), text);
}
