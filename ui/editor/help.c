#include "ui/editor/help.h"

#include "plugin/base/i18n.h"

#define HELP_WIDTH 560
#define HELP_HEIGHT 480

static void append(GtkTextBuffer *buffer, const char *text, const char *tag) {
  GtkTextIter end;
  gtk_text_buffer_get_end_iter(buffer, &end);
  gtk_text_buffer_insert_with_tags_by_name(buffer, &end, text, -1, tag, NULL);
  gtk_text_buffer_insert(buffer, &end, "\n", -1);
}

static void write_topics(GtkTextBuffer *buffer, const ClfxHelpTopic *topics, int count) {
  gtk_text_buffer_create_tag(buffer, "title", "weight", PANGO_WEIGHT_BOLD, "scale",
                             PANGO_SCALE_LARGE, "pixels-above-lines", 2 * CLFX_SPACING, NULL);
  gtk_text_buffer_create_tag(buffer, "name", "weight", PANGO_WEIGHT_BOLD, "pixels-above-lines",
                             CLFX_SPACING, NULL);
  for (const ClfxHelpTopic *topic = topics; topic < topics + count; topic++) {
    g_autofree char *heading = gimp_strip_uline(_(topic->label));
    append(buffer, heading, topic->is_title ? "title" : "name");
    append(buffer, _(topic->text), NULL);
  }
}

void clfx_show_help(GtkWidget *parent, const ClfxHelpTopic *topics, int count) {
  GtkWidget *dialog = clfx_dialog_new(_("Help"), "clfx-help", parent);
  gtk_dialog_add_button(GTK_DIALOG(dialog), _("_Close"), GTK_RESPONSE_CLOSE);
  gtk_dialog_set_default_response(GTK_DIALOG(dialog), GTK_RESPONSE_CLOSE);
  gtk_window_set_default_size(GTK_WINDOW(dialog), HELP_WIDTH, HELP_HEIGHT);
  GtkWidget *view = g_object_new(GTK_TYPE_TEXT_VIEW, "editable", FALSE, "cursor-visible", FALSE,
                                 "wrap-mode", GTK_WRAP_WORD, "left-margin", CLFX_BORDER,
                                 "right-margin", CLFX_BORDER, "pixels-below-lines", 2, NULL);
  write_topics(gtk_text_view_get_buffer(GTK_TEXT_VIEW(view)), topics, count);
  clfx_pack(clfx_dialog_add_body(dialog), clfx_sunken_frame_new(view, -1), TRUE);
  clfx_dialog_wait(dialog);
  gtk_widget_destroy(dialog);
}

void clfx_show_step_help(GtkWidget *parent, const ClfxStep *step) {
  ClfxHelpTopic topics[CLFX_MAX_PARAMS + CLFX_BLEND_PARAMS + 2];
  int count = 0;
  if (step)
    topics[count++] = (ClfxHelpTopic){step->filter->label, step->filter->help, TRUE};
  for (int i = 0; step && i < clfx_step_n_params(step); i++) {
    const ClfxParam *param = clfx_step_param(step, i);
    if (!param->page || g_strcmp0(param->page, topics[count - 1].label) != 0)
      topics[count++] =
          (ClfxHelpTopic){param->page ? param->page : param->label, param->help, FALSE};
  }
  topics[count++] = (ClfxHelpTopic){
      N_("The Preview"),
      N_("Drag to pan, turn the wheel to zoom, and double-click to switch between 100% and "
         "the whole layer. Hold the right mouse button to see the original. Where a filter "
         "is slow, a coarse draft comes first."),
      TRUE};
  clfx_show_help(parent, topics, count);
}
