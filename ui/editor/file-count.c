#include "ui/editor/file-count.h"

#include "plugin/base/i18n.h"
#include "plugin/batch/inputs.h"

#define COUNTING "clfx-counting"

static void free_settings(void *settings) {
  clfx_batch_settings_clear(settings);
  g_free(settings);
}

static void cancel_and_release(void *cancellable) {
  g_cancellable_cancel(cancellable);
  g_object_unref(cancellable);
}

static void count_files(GTask *task, G_GNUC_UNUSED void *label, void *settings,
                        GCancellable *cancellable) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GPtrArray) inputs = clfx_batch_find_inputs(settings, cancellable, &error);
  char *text =
      inputs ? g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%u file", "%u files", inputs->len),
                               inputs->len)
             : g_strdup(error->message);
  g_task_return_pointer(task, text, g_free);
}

/* A count that was cancelled gives no text, so the label may be gone by then. */
static void show_count(G_GNUC_UNUSED GObject *source, GAsyncResult *result, void *label) {
  g_autofree char *text = g_task_propagate_pointer(G_TASK(result), NULL);
  if (text)
    gtk_label_set_text(label, text);
}

static void stop_counting(GObject *label) {
  g_object_set_data(label, COUNTING, NULL);
}

GtkWidget *clfx_file_count_new(void) {
  GtkWidget *label = clfx_label_new("", NULL);
  gtk_label_set_ellipsize(GTK_LABEL(label), PANGO_ELLIPSIZE_MIDDLE);
  gimp_label_set_attributes(GTK_LABEL(label), PANGO_ATTR_STYLE, PANGO_STYLE_ITALIC, -1);
  g_signal_connect(label, "destroy", G_CALLBACK(stop_counting), NULL);
  return label;
}

void clfx_file_count_update(GtkWidget *label, const char *input, const char *output,
                            gboolean recursive) {
  GCancellable *cancellable = g_cancellable_new();
  g_object_set_data_full(G_OBJECT(label), COUNTING, cancellable, cancel_and_release);
  gtk_label_set_text(GTK_LABEL(label), "");
  if (!*input)
    return;
  const ClfxBatchSettings settings = {
      .input = g_strdup(input), .output = g_strdup(output), .recursive = recursive};
  g_autoptr(GTask) task = g_task_new(NULL, cancellable, show_count, label);
  g_task_set_task_data(task, g_memdup2(&settings, sizeof settings), free_settings);
  g_task_run_in_thread(task, count_files);
}
