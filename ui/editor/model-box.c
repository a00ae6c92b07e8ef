#include "ui/editor/model-box.h"

#include "kernels/model/model.h"
#include "plugin/base/i18n.h"
#include "plugin/download/model-download.h"

enum { POLL_MILLISECONDS = 100, STEPS = 1000 };

typedef struct {
  GtkWidget *widget, *buttons, *bar;
  ClfxListener arrived;
  GCancellable *cancellable;
  GThread *thread; /* NULL unless the model is on its way */
  guint timer;
  char *folder;
  int steps_done, has_ended; /* atomic */
} Box;

static void note_progress(void *data, double fraction) {
  g_atomic_int_set(&((Box *)data)->steps_done, (int)(STEPS * fraction));
}

/* Returns the error, or NULL. */
static void *get_model(void *data) {
  Box *box = data;
  GError *error = NULL;
  clfx_model_get(box->folder, (ClfxDownload){note_progress, box, box->cancellable}, &error);
  g_atomic_int_set(&box->has_ended, TRUE);
  return error;
}

static gboolean follow(void *data) {
  Box *box = data;
  gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(box->bar),
                                (double)g_atomic_int_get(&box->steps_done) / STEPS);
  if (!g_atomic_int_get(&box->has_ended))
    return G_SOURCE_CONTINUE;
  box->timer = 0;
  g_autoptr(GError) error = g_thread_join(g_steal_pointer(&box->thread));
  gtk_widget_set_sensitive(box->buttons, TRUE);
  gtk_widget_set_visible(box->widget, error != NULL);
  if (error)
    clfx_show_error(box->widget, error->message);
  else
    clfx_notify(box->arrived);
  return G_SOURCE_REMOVE;
}

/* Takes `folder`. */
static void start(Box *box, char *folder) {
  g_free(box->folder);
  box->folder = folder;
  box->steps_done = box->has_ended = 0;
  gtk_widget_set_sensitive(box->buttons, FALSE);
  box->thread = g_thread_new("clfx-model", get_model, box);
  box->timer = g_timeout_add(POLL_MILLISECONDS, follow, box);
}

static void on_download(Box *box) {
  start(box, NULL);
}

static void on_folder(Box *box) {
  const char *downloads = g_get_user_special_dir(G_USER_DIRECTORY_DOWNLOAD);
  char *folder = clfx_choose_path(box->widget, _("Choose the Model's Folder"),
                                  GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                                  downloads ? downloads : g_get_home_dir());
  if (folder)
    start(box, folder);
}

static void box_free(void *data) {
  Box *box = data;
  g_cancellable_cancel(box->cancellable);
  g_clear_handle_id(&box->timer, g_source_remove);
  G_GNUC_UNUSED g_autoptr(GError) error = box->thread ? g_thread_join(box->thread) : NULL;
  g_object_unref(box->cancellable);
  g_free(box->folder);
  g_free(box);
}

GtkWidget *clfx_model_box_new(ClfxListener arrived) {
  GtkWidget *column = clfx_column_new(CLFX_SPACING);
  Box *box = clfx_widget_own(column, g_new(Box, 1), box_free);
  *box = (Box){.widget = column, .arrived = arrived, .cancellable = g_cancellable_new()};
  g_autofree char *about = clfx_model_describe();
  clfx_pack(column, clfx_paragraph_new(about, CLFX_TEXT_WIDTH), FALSE);
  box->buttons = clfx_pack(column, clfx_row_new(CLFX_SPACING), FALSE);
  clfx_pack_button(box->buttons, NULL, _("Download"),
                   _("Get the model now. It is needed only once"), G_CALLBACK(on_download), box);
  clfx_pack_button(box->buttons, NULL, _("From a Folder…"),
                   _("Copy the model from a folder that holds model.safetensors"),
                   G_CALLBACK(on_folder), box);
  box->bar = clfx_pack(column, gtk_progress_bar_new(), FALSE);
  gtk_widget_show_all(column);
  gtk_widget_set_no_show_all(column, TRUE);
  gtk_widget_set_visible(column, !clfx_model_load(NULL));
  return column;
}
