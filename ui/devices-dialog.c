/* What was found, why a device cannot be used, and which one to use. */
#include "ui/dialogs.h"

#include "plugin/base/i18n.h"
#include "plugin/runner/policy/devices.h"
#include "plugin/runner/policy/settings.h"
#include "ui/toolkit/widgets.h"

#define TEXT_WIDTH 500
#define LIST_HEIGHT 340

enum { RESPONSE_RETRY = 1, RESPONSE_CHECK };

typedef struct {
  GtkWidget *window, *slot, *list;
  GtkWidget *first_button;
  char *choice;
  gboolean is_listed;   /* whether a button stands for `choice` */
  GCancellable *search; /* while the drivers are being asked */
} Dialog;

static void empty_list(Dialog *dialog) {
  g_clear_pointer(&dialog->list, gtk_widget_destroy);
  dialog->first_button = NULL;
  dialog->is_listed = FALSE;
  dialog->list = clfx_pack(dialog->slot, clfx_column_new(CLFX_BORDER), TRUE);
}

static void on_toggled(GtkToggleButton *button, Dialog *dialog) {
  if (!gtk_toggle_button_get_active(button))
    return;
  g_free(dialog->choice);
  dialog->choice = g_strdup(g_object_get_data(G_OBJECT(button), "choice"));
}

static void pack_warning(GtkWidget *box, const char *text) {
  GtkWidget *row = clfx_pack(box, clfx_row_new(CLFX_SPACING), FALSE);
  clfx_pack(row, gtk_image_new_from_icon_name(GIMP_ICON_DIALOG_WARNING, GTK_ICON_SIZE_MENU), FALSE);
  GtkWidget *label = clfx_pack(row, clfx_paragraph_new(text, TEXT_WIDTH - 2 * CLFX_BORDER), TRUE);
  gtk_label_set_selectable(GTK_LABEL(label), TRUE);
  gtk_widget_set_can_focus(label, FALSE);
}

static void add_option(Dialog *dialog, const char *choice, const char *name, const char *details,
                       const char *problem) {
  GtkWidget *button =
      gtk_radio_button_new_with_label_from_widget(GTK_RADIO_BUTTON(dialog->first_button), name);
  dialog->first_button = dialog->first_button ? dialog->first_button : button;
  GtkLabel *label = GTK_LABEL(gtk_bin_get_child(GTK_BIN(button)));
  gimp_label_set_attributes(label, PANGO_ATTR_WEIGHT, PANGO_WEIGHT_BOLD, -1);
  clfx_label_wrap(GTK_WIDGET(label), TEXT_WIDTH);
  g_object_set_data_full(G_OBJECT(button), "choice", g_strdup(choice), g_free);
  gtk_widget_set_sensitive(button, !problem);

  GtkWidget *option = clfx_pack(dialog->list, clfx_column_new(0), FALSE);
  clfx_pack(option, button, FALSE);
  GtkWidget *notes = clfx_column_new(CLFX_SPACING / 2);
  clfx_pack(option, clfx_padded(notes, 0, 2 * CLFX_BORDER, 0), FALSE);
  clfx_pack(notes, clfx_paragraph_new(details, TEXT_WIDTH), FALSE);
  if (problem)
    pack_warning(notes, problem);

  if (g_str_equal(choice, dialog->choice)) {
    dialog->is_listed = TRUE;
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(button), TRUE);
    gtk_widget_grab_focus(button);
  }
  g_signal_connect(button, "toggled", G_CALLBACK(on_toggled), dialog);
}

static void show_report(Dialog *dialog, const ClfxDeviceReport *report) {
  empty_list(dialog);
  const char *automatic = "";
  for (guint i = 0; i < report->entries->len; i++) {
    const ClfxDeviceEntry *entry = report->entries->pdata[i];
    automatic = entry->automatic ? entry->name : automatic;
  }
  g_autofree char *details =
      g_strdup_printf(_("Whichever is fastest for the job. Large jobs run on: %s"), automatic);
  add_option(dialog, "auto", C_("device", "Automatic"), details, NULL);
  for (guint i = 0; i < report->entries->len; i++) {
    const ClfxDeviceEntry *entry = report->entries->pdata[i];
    g_autofree char *name = g_strdup_printf("%s  [%s]", entry->name, entry->choice);
    add_option(dialog, entry->choice, name, entry->details, entry->problem);
  }
  if (!dialog->is_listed) {
    const gboolean any = g_str_equal(dialog->choice, "opencl");
    add_option(dialog, dialog->choice, dialog->choice,
               any ? _("The best OpenCL device") : _("This saved choice was not found."), NULL);
  }
  if (report->problem)
    pack_warning(dialog->list, report->problem);
  gtk_dialog_set_response_sensitive(GTK_DIALOG(dialog->window), RESPONSE_RETRY, TRUE);
  gtk_widget_show_all(dialog->list);
}

static void search_on_thread(GTask *task, G_GNUC_UNUSED void *source, G_GNUC_UNUSED void *data,
                             GCancellable *cancellable) {
  g_task_return_pointer(task, clfx_devices_report(cancellable), NULL);
}

static void on_found(G_GNUC_UNUSED GObject *source, GAsyncResult *result, void *data) {
  Dialog *dialog = data;
  g_autoptr(ClfxDeviceReport) report = g_task_propagate_pointer(G_TASK(result), NULL);
  g_clear_object(&dialog->search);
  if (report)
    show_report(dialog, report);
}

static void search(Dialog *dialog) {
  empty_list(dialog);
  clfx_pack(dialog->list, gimp_busy_box_new(_("Looking for devices…")), TRUE);
  gtk_widget_show_all(dialog->list);
  gtk_dialog_set_response_sensitive(GTK_DIALOG(dialog->window), RESPONSE_RETRY, FALSE);
  dialog->search = g_cancellable_new();
  g_autoptr(GTask) task = g_task_new(NULL, dialog->search, on_found, dialog);
  g_task_set_check_cancellable(task, FALSE);
  g_task_run_in_thread(task, search_on_thread);
}

static void build(Dialog *dialog) {
  dialog->window = clfx_dialog_new(_("Devices (clfx)"), "clfx-devices", NULL);
  clfx_dialog_add_aside(dialog->window, _("_Retry"),
                        _("Look again, and give devices that failed another chance"),
                        RESPONSE_RETRY);
  clfx_dialog_add_aside(dialog->window, _("C_heck"),
                        _("Try every filter on every device, and print a report"), RESPONSE_CHECK);
  clfx_dialog_add_verdict(dialog->window, _("_OK"));

  GtkWidget *body = clfx_dialog_add_body(dialog->window);
  clfx_pack(body,
            clfx_paragraph_new(
                _("Choose where filters run. If a device fails, the processor finishes the job."),
                TEXT_WIDTH + 3 * CLFX_BORDER),
            FALSE);
  dialog->slot = clfx_column_new(0);
  gtk_widget_set_size_request(clfx_pack(body, clfx_scroller_new(dialog->slot), TRUE), -1,
                              LIST_HEIGHT);
  g_autofree char *overriding = clfx_overriding_choice();
  if (overriding) {
    g_autofree char *text = g_strdup_printf(
        _("GIMP was started with CLFX_DEVICE=%s, which overrides this choice."), overriding);
    pack_warning(body, text);
  }
}

static void run_until_closed(Dialog *dialog) {
  for (;;) {
    const int response = clfx_dialog_wait(dialog->window);
    g_autoptr(GError) error = NULL;
    if (response == RESPONSE_RETRY) {
      clfx_devices_retry();
      search(dialog);
    } else if (response == RESPONSE_CHECK) {
      clfx_check_dialog(dialog->window);
    } else if (response == GTK_RESPONSE_OK && !clfx_save_choice(dialog->choice, &error)) {
      clfx_show_error(dialog->window, error->message);
    } else {
      return;
    }
  }
}

void clfx_devices_dialog(const ClfxHost *host) {
  Dialog dialog = {.choice = clfx_saved_choice()};
  build(&dialog);
  host->adopt_window(GTK_WINDOW(dialog.window));
  search(&dialog);
  run_until_closed(&dialog);
  gtk_widget_hide(dialog.window);
  g_cancellable_cancel(dialog.search);
  while (dialog.search)
    g_main_context_iteration(NULL, TRUE);
  gtk_widget_destroy(dialog.window);
  g_free(dialog.choice);
}
