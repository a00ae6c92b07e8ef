/* A dialog's size and place, from one run to the next. */
#include "plugin/recipe/user-folder.h"
#include "ui/toolkit/widgets.h"

#define FILE_NAME "dialogs.ini"
#define WIDTH_SHARE 0.5 /* of the monitor; the controls may need more */
#define HEIGHT_PER_WIDTH 0.8
#define LARGEST_HEIGHT_SHARE 0.85

/* FALSE if the key is missing or damaged. */
static gboolean read_pair(GKeyFile *file, const char *group, const char *key, int *a, int *b) {
  gsize length = 0;
  g_autofree int *pair = g_key_file_get_integer_list(file, group, key, &length, NULL);
  if (length != 2)
    return FALSE;
  *a = CLAMP(pair[0], -G_MAXINT16, G_MAXINT16);
  *b = CLAMP(pair[1], -G_MAXINT16, G_MAXINT16);
  return TRUE;
}

/* The monitor may have shrunk or gone since the geometry was saved. */
void clfx_dialog_restore_geometry(GtkWidget *dialog) {
  const char *role = gtk_window_get_role(GTK_WINDOW(dialog));
  GtkWindow *window = GTK_WINDOW(dialog);
  g_autoptr(GKeyFile) file = clfx_user_keys_load(FILE_NAME);
  int x = 0, y = 0, width = 0, height = 0;
  const gboolean has_size = read_pair(file, role, "size", &width, &height);
  const gboolean has_place = read_pair(file, role, "position", &x, &y);
  const GdkRectangle monitor =
      clfx_monitor_at(has_place ? &(GdkPoint){x + width / 2, y + height / 2} : NULL);

  gtk_widget_show_all(gtk_bin_get_child(GTK_BIN(dialog)));
  const GtkRequisition least = clfx_widget_least_size(gtk_bin_get_child(GTK_BIN(dialog)));
  width = has_size ? MIN(width, monitor.width) : (int)(monitor.width * WIDTH_SHARE);
  width = MAX(width, least.width + (has_size ? 0 : 2 * CLFX_BORDER)); /* for a scroll bar */
  height = has_size ? MIN(height, monitor.height)
                    : (int)MIN(width * HEIGHT_PER_WIDTH, monitor.height * LARGEST_HEIGHT_SHARE);
  height = MAX(height, least.height);
  const int rightmost = monitor.x + monitor.width - width;
  const int lowest = monitor.y + monitor.height - height;
  x = has_place ? MIN(x, rightmost) : rightmost - CLFX_SPACING;
  y = has_place ? MIN(y, lowest) : (monitor.y + lowest) / 2;

  gtk_window_set_default_size(window, width, height);
  gtk_window_set_position(window, GTK_WIN_POS_NONE);
  gtk_window_move(window, MAX(x, monitor.x), MAX(y, monitor.y));
  if (g_key_file_get_boolean(file, role, "maximized", NULL))
    gtk_window_maximize(window);
}

void clfx_dialog_put_away(GtkWidget *dialog) {
  const char *role = gtk_window_get_role(GTK_WINDOW(dialog));
  g_autoptr(GKeyFile) file = clfx_user_keys_load(FILE_NAME);
  const gboolean maximized =
      (gdk_window_get_state(gtk_widget_get_window(dialog)) & GDK_WINDOW_STATE_MAXIMIZED) != 0;
  g_key_file_set_boolean(file, role, "maximized", maximized);
  if (!maximized) {
    int position[2], size[2];
    gtk_window_get_position(GTK_WINDOW(dialog), &position[0], &position[1]);
    gtk_window_get_size(GTK_WINDOW(dialog), &size[0], &size[1]);
    g_key_file_set_integer_list(file, role, "position", position, 2);
    g_key_file_set_integer_list(file, role, "size", size, 2);
  }
  clfx_user_keys_save(FILE_NAME, file, NULL); /* a full disk must not stop the job */
  gtk_widget_hide(dialog);
  gdk_display_flush(gdk_display_get_default());
}
