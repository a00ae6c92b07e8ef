#include "ui/toolkit/widgets.h"

#include "plugin/base/i18n.h"

static GtkWindow *window_of(GtkWidget *widget) {
  return GTK_WINDOW(gtk_widget_get_toplevel(widget));
}

/* Returning FALSE hands the event on to the parent, so a panel still scrolls. */
static gboolean pass_wheel_on(GtkWidget *widget, G_GNUC_UNUSED GdkEvent *event,
                              G_GNUC_UNUSED void *data) {
  g_signal_stop_emission_by_name(widget, "scroll-event");
  return FALSE;
}

static gboolean on_any_realized(G_GNUC_UNUSED GSignalInvocationHint *hint,
                                G_GNUC_UNUSED guint count, const GValue *values,
                                G_GNUC_UNUSED void *data) {
  void *widget = g_value_get_object(&values[0]);
  if (GTK_IS_COMBO_BOX(widget) || GTK_IS_SPIN_BUTTON(widget) || GTK_IS_SCALE(widget))
    g_signal_connect(widget, "scroll-event", G_CALLBACK(pass_wheel_on), NULL);
  return TRUE;
}

/* A hook reaches every control in the process, so none can be forgotten. */
static void prepare_controls(void) {
  static gulong hook;
  if (hook)
    return;
  hook = g_signal_add_emission_hook(g_signal_lookup("realize", GTK_TYPE_WIDGET), 0, on_any_realized,
                                    NULL, NULL);
  clfx_toolkit_start();
}

GtkWidget *clfx_dialog_new(const char *title, const char *role, GtkWidget *parent) {
  GtkWidget *dialog = gimp_dialog_new(title, role, parent ? GTK_WIDGET(window_of(parent)) : NULL,
                                      parent ? GTK_DIALOG_MODAL : 0, NULL, NULL, NULL);
  prepare_controls();
  if (parent)
    gtk_window_set_position(GTK_WINDOW(dialog), GTK_WIN_POS_CENTER_ON_PARENT);
  return dialog;
}

void clfx_dialog_add_verdict(GtkWidget *dialog, const char *accept) {
  gimp_dialog_add_buttons(GIMP_DIALOG(dialog), _("_Cancel"), GTK_RESPONSE_CANCEL, accept,
                          GTK_RESPONSE_OK, NULL);
  gtk_dialog_set_default_response(GTK_DIALOG(dialog), GTK_RESPONSE_OK);
}

GtkWidget *clfx_dialog_add_aside(GtkWidget *dialog, const char *label, const char *tooltip,
                                 int response) {
  GtkWidget *button = gtk_dialog_add_button(GTK_DIALOG(dialog), label, response);
  GtkWidget *parent = gtk_widget_get_parent(button);
  gtk_widget_set_tooltip_text(button, tooltip);
  if (GTK_IS_BUTTON_BOX(parent)) /* under GNOME it is a header bar */
    gtk_button_box_set_child_secondary(GTK_BUTTON_BOX(parent), button, TRUE);
  return button;
}

GtkWidget *clfx_dialog_add_body(GtkWidget *dialog) {
  GtkWidget *body = clfx_column_new(CLFX_BORDER);
  gtk_container_set_border_width(GTK_CONTAINER(body), CLFX_BORDER);
  return clfx_pack(gtk_dialog_get_content_area(GTK_DIALOG(dialog)), body, TRUE);
}

void clfx_dialog_add_shortcut(GtkWidget *dialog, GtkWidget *button, const char *keys) {
  g_autoptr(GtkAccelGroup) group = gtk_accel_group_new();
  guint key = 0;
  GdkModifierType modifiers = 0;
  gtk_accelerator_parse(keys, &key, &modifiers);
  gtk_window_add_accel_group(GTK_WINDOW(dialog), group);
  gtk_widget_add_accelerator(button, "clicked", group, key, modifiers, 0);
}

void clfx_dialog_take_typed_number(GtkWidget *dialog) {
  GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(dialog));
  if (GTK_IS_SPIN_BUTTON(focus))
    gtk_spin_button_update(GTK_SPIN_BUTTON(focus));
}

int clfx_dialog_wait(GtkWidget *dialog) {
  if (!gtk_widget_get_visible(dialog))
    gtk_widget_show_all(dialog);
  const int response = gimp_dialog_run(GIMP_DIALOG(dialog));
  clfx_dialog_take_typed_number(dialog);
  return response;
}

static GtkWidget *message_new(GtkWidget *parent, GtkMessageType type, GtkButtonsType buttons,
                              const char *text) {
  return gtk_message_dialog_new(window_of(parent), GTK_DIALOG_MODAL, type, buttons, "%s", text);
}

void clfx_show_error(GtkWidget *parent, const char *message) {
  GtkWidget *dialog = message_new(parent, GTK_MESSAGE_ERROR, GTK_BUTTONS_CLOSE, message);
  gtk_window_set_title(GTK_WINDOW(dialog), _("Error"));
  gtk_dialog_run(GTK_DIALOG(dialog));
  gtk_widget_destroy(dialog);
}

gboolean clfx_confirm(GtkWidget *parent, const char *question, const char *accept) {
  GtkWidget *dialog = message_new(parent, GTK_MESSAGE_QUESTION, GTK_BUTTONS_NONE, question);
  gtk_window_set_title(GTK_WINDOW(dialog), _("Confirm"));
  gtk_dialog_add_buttons(GTK_DIALOG(dialog), _("_Cancel"), GTK_RESPONSE_CANCEL, accept,
                         GTK_RESPONSE_OK, NULL);
  const gboolean confirmed = gtk_dialog_run(GTK_DIALOG(dialog)) == GTK_RESPONSE_OK;
  gtk_widget_destroy(dialog);
  return confirmed;
}

char *clfx_choose_path(GtkWidget *parent, const char *title, GtkFileChooserAction action,
                       const char *name) {
  const gboolean saving = action == GTK_FILE_CHOOSER_ACTION_SAVE;
  GtkWidget *dialog = gtk_file_chooser_dialog_new(
      title, window_of(parent), action, _("_Cancel"), GTK_RESPONSE_CANCEL,
      saving ? _("_Save") : _("_OK"), GTK_RESPONSE_OK, NULL);
  GtkFileChooser *chooser = GTK_FILE_CHOOSER(dialog);
  gtk_dialog_set_default_response(GTK_DIALOG(dialog), GTK_RESPONSE_OK);
  gtk_file_chooser_set_do_overwrite_confirmation(chooser, TRUE);
  if (saving)
    gtk_file_chooser_set_current_name(chooser, name);
  else if (name)
    gtk_file_chooser_set_current_folder(chooser, name);
  const gboolean chosen = gtk_dialog_run(GTK_DIALOG(dialog)) == GTK_RESPONSE_OK;
  char *path = chosen ? gtk_file_chooser_get_filename(chooser) : NULL;
  gtk_widget_destroy(dialog);
  return path;
}

GtkWidget *clfx_label_new(const char *mnemonic_text, GtkWidget *target) {
  GtkWidget *label = gtk_label_new_with_mnemonic(mnemonic_text);
  gtk_label_set_mnemonic_widget(GTK_LABEL(label), target);
  clfx_label_align(label, 0.5F);
  return label;
}

GtkWidget *clfx_paragraph_new(const char *text, int width) {
  GtkWidget *label = gtk_label_new(text);
  gtk_label_set_line_wrap_mode(GTK_LABEL(label), PANGO_WRAP_WORD_CHAR);
  clfx_label_align(label, 0);
  clfx_label_wrap(label, width);
  return label;
}

GtkWidget *clfx_hint_new(const char *text) {
  GtkWidget *label = clfx_paragraph_new(text, CLFX_TEXT_WIDTH);
  gimp_label_set_attributes(GTK_LABEL(label), PANGO_ATTR_SCALE, PANGO_SCALE_SMALL, -1);
  return label;
}

void clfx_entry_show_error(GtkWidget *entry, const GError *error) {
  gtk_entry_set_icon_from_icon_name(GTK_ENTRY(entry), GTK_ENTRY_ICON_SECONDARY,
                                    error ? GIMP_ICON_DIALOG_WARNING : NULL);
  if (error)
    gtk_entry_set_icon_tooltip_text(GTK_ENTRY(entry), GTK_ENTRY_ICON_SECONDARY, error->message);
}

void clfx_copy_text(GtkWidget *widget, const char *text) {
  GtkClipboard *clipboard = gtk_widget_get_clipboard(widget, GDK_SELECTION_CLIPBOARD);
  gtk_clipboard_set_text(clipboard, text, -1);
  gtk_clipboard_store(clipboard);
}

void clfx_container_clear(GtkWidget *container) {
  gtk_container_foreach(GTK_CONTAINER(container), (GtkCallback)(GCallback)gtk_widget_destroy, NULL);
}

GtkWidget *clfx_scroller_new(GtkWidget *child) {
  GtkWidget *scroller = clfx_scrolled_window_new(GTK_POLICY_NEVER);
  GtkScrolledWindow *window = GTK_SCROLLED_WINDOW(scroller);
  GtkWidget *viewport =
      g_object_new(GTK_TYPE_VIEWPORT, "shadow-type", GTK_SHADOW_NONE, "child", child, NULL);
  gtk_container_add(GTK_CONTAINER(scroller), viewport);
  gtk_container_set_focus_vadjustment(GTK_CONTAINER(child),
                                      gtk_scrolled_window_get_vadjustment(window));
  return scroller;
}

void clfx_scroll_into_view(GtkWidget *widget) {
  GtkWidget *scroller = gtk_widget_get_ancestor(widget, GTK_TYPE_SCROLLED_WINDOW);
  GtkAllocation place;
  gtk_widget_get_allocation(widget, &place);
  gtk_adjustment_clamp_page(gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(scroller)),
                            place.y, place.y + place.height);
}

GtkWidget *clfx_sunken_frame_new(GtkWidget *view, int height) {
  GtkWidget *frame = clfx_scrolled_window_new(GTK_POLICY_AUTOMATIC);
  gtk_scrolled_window_set_shadow_type(GTK_SCROLLED_WINDOW(frame), GTK_SHADOW_IN);
  gtk_widget_set_size_request(frame, -1, height);
  gtk_container_add(GTK_CONTAINER(frame), view);
  return frame;
}

GtkWidget *clfx_pack_button(GtkWidget *box, const char *icon, const char *label,
                            const char *tooltip, GCallback clicked, void *data) {
  GtkWidget *button = gtk_button_new();
  GtkWidget *content = clfx_row_new(CLFX_SPACING / 2);
  gtk_container_add(GTK_CONTAINER(button), content);
  if (icon)
    clfx_pack(content, gtk_image_new_from_icon_name(icon, GTK_ICON_SIZE_MENU), !label);
  if (label) {
    clfx_pack(
        content,
        clfx_padded(gtk_label_new_with_mnemonic(label), 0, CLFX_SPACING / 2, CLFX_SPACING / 2),
        TRUE);
  } else {
    atk_object_set_name(gtk_widget_get_accessible(button), tooltip);
  }
  gtk_widget_set_tooltip_text(button, tooltip);
  g_signal_connect_swapped(button, "clicked", clicked, data);
  return clfx_pack(box, button, FALSE);
}

void *clfx_widget_own(GtkWidget *widget, void *data, GDestroyNotify release) {
  g_object_set_data_full(G_OBJECT(widget), "clfx-owned", data, release);
  return data;
}

void *clfx_widget_owned(GtkWidget *widget) {
  return g_object_get_data(G_OBJECT(widget), "clfx-owned");
}
