/* The report of `clfx --check`, as it comes. */
#include "ui/dialogs.h"

#include "plugin/base/i18n.h"
#include "plugin/runner/policy/check.h"

enum { WIDTH = 760, HEIGHT = 540, POLL_MILLISECONDS = 100, RESPONSE_COPY = 1 };

typedef struct {
  GtkWidget *window, *view, *busy;
  GAsyncQueue *lines;
  GCancellable *cancellable;
  int is_done; /* atomic */
} Dialog;

static void queue_line(void *data, const char *line) {
  g_async_queue_push(((Dialog *)data)->lines, g_strconcat(line, "\n", NULL));
}

static void *run_check(void *data) {
  Dialog *dialog = data;
  clfx_check_devices(queue_line, dialog, dialog->cancellable);
  g_atomic_int_set(&dialog->is_done, TRUE);
  return NULL;
}

static gboolean show_new_lines(void *data) {
  Dialog *dialog = data;
  GtkTextBuffer *buffer = gtk_text_view_get_buffer(GTK_TEXT_VIEW(dialog->view));
  const gboolean is_done = g_atomic_int_get(&dialog->is_done);
  for (char *line; (line = g_async_queue_try_pop(dialog->lines)); g_free(line)) {
    GtkTextIter end;
    gtk_text_buffer_get_end_iter(buffer, &end);
    gtk_text_buffer_insert(buffer, &end, line, -1);
    gtk_text_view_scroll_mark_onscreen(GTK_TEXT_VIEW(dialog->view),
                                       gtk_text_buffer_get_insert(buffer));
  }
  gtk_widget_set_visible(dialog->busy, !is_done);
  return G_SOURCE_CONTINUE;
}

static void copy_report(const Dialog *dialog) {
  g_autofree char *text = NULL;
  g_object_get(gtk_text_view_get_buffer(GTK_TEXT_VIEW(dialog->view)), "text", &text, NULL);
  clfx_copy_text(dialog->window, text);
}

static void build(Dialog *dialog, GtkWidget *parent) {
  dialog->window = clfx_dialog_new(_("Device Check"), "clfx-check", parent);
  gimp_dialog_add_buttons(GIMP_DIALOG(dialog->window), _("Co_py"), RESPONSE_COPY, _("_Close"),
                          GTK_RESPONSE_CLOSE, NULL);
  gtk_window_set_default_size(GTK_WINDOW(dialog->window), WIDTH, HEIGHT);
  dialog->view = g_object_new(GTK_TYPE_TEXT_VIEW, "editable", FALSE, "cursor-visible", FALSE,
                              "wrap-mode", GTK_WRAP_WORD, "left-margin", CLFX_SPACING, NULL);
  clfx_text_view_set_monospace(dialog->view);
  GtkWidget *body = clfx_dialog_add_body(dialog->window);
  clfx_pack(body, clfx_sunken_frame_new(dialog->view, -1), TRUE);
  dialog->busy = clfx_pack(body, gimp_busy_box_new(_("Trying every filter…")), FALSE);
}

void clfx_check_dialog(GtkWidget *parent) {
  g_autoptr(GAsyncQueue) lines = g_async_queue_new_full(g_free);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  Dialog dialog = {.lines = lines, .cancellable = cancellable};
  build(&dialog, parent);
  GThread *thread = g_thread_new("clfx-check", run_check, &dialog);
  const guint timer = g_timeout_add(POLL_MILLISECONDS, show_new_lines, &dialog);
  while (clfx_dialog_wait(dialog.window) == RESPONSE_COPY)
    copy_report(&dialog);
  g_source_remove(timer);
  g_cancellable_cancel(cancellable);
  g_thread_join(thread);
  gtk_widget_destroy(dialog.window);
}
