/* Small pieces that several dialogs use. */
#pragma once

#include "ui/toolkit/toolkit.h"

#define CLFX_SPACING 6
#define CLFX_BORDER 12
#define CLFX_TEXT_WIDTH 336 /* of a paragraph among a step's controls */

typedef struct {
  void (*call)(void *data);
  void *data;
} ClfxListener;

static inline void clfx_notify(ClfxListener listener) {
  listener.call(listener.data);
}

/* A dialog without buttons, in which the wheel changes no value. `parent` is any widget of the
 * window that the dialog belongs to, or NULL. */
GtkWidget *clfx_dialog_new(const char *title, const char *role, GtkWidget *parent);
/* Adds Cancel, and the default button, which answers GTK_RESPONSE_OK. */
void clfx_dialog_add_verdict(GtkWidget *dialog, const char *accept);
/* Adds a button that stands apart from the verdict. */
GtkWidget *clfx_dialog_add_aside(GtkWidget *dialog, const char *label, const char *tooltip,
                                 int response);
/* Adds a column with a border, for the dialog's content. */
GtkWidget *clfx_dialog_add_body(GtkWidget *dialog);
/* `keys` is as gtk_accelerator_parse() reads it. */
void clfx_dialog_add_shortcut(GtkWidget *dialog, GtkWidget *button, const char *keys);
/* Makes a number that is being typed its spin button's value. */
void clfx_dialog_take_typed_number(GtkWidget *dialog);
/* Shows the dialog and waits for a button. A number that is being typed is taken first. */
int clfx_dialog_wait(GtkWidget *dialog);

/* Gives the dialog the size and the place that were last saved under its role. The first time, it
 * stands at the monitor's right edge, where GIMP has its docks. */
void clfx_dialog_restore_geometry(GtkWidget *dialog);
/* Saves them, and takes the dialog off the screen at once. */
void clfx_dialog_put_away(GtkWidget *dialog);

void clfx_show_error(GtkWidget *parent, const char *message);
gboolean clfx_confirm(GtkWidget *parent, const char *question, const char *accept);
/* A file or folder name, or NULL for Cancel. `name` is suggested when saving, and is otherwise the
 * folder to start in, or NULL. */
char *clfx_choose_path(GtkWidget *parent, const char *title, GtkFileChooserAction action,
                       const char *name);

/* Left-aligned. A paragraph wraps at `width` pixels. */
GtkWidget *clfx_label_new(const char *mnemonic_text, GtkWidget *target);
GtkWidget *clfx_paragraph_new(const char *text, int width);
/* A paragraph in small print, CLFX_TEXT_WIDTH wide. */
GtkWidget *clfx_hint_new(const char *text);
/* Shows a warning sign that explains the error, or for NULL removes the sign. */
void clfx_entry_show_error(GtkWidget *entry, const GError *error);
/* Puts the text on the clipboard, where it outlives the dialog. */
void clfx_copy_text(GtkWidget *widget, const char *text);
/* Destroys every child. */
void clfx_container_clear(GtkWidget *container);
/* Scrolls `child` up and down where it does not fit. */
GtkWidget *clfx_scroller_new(GtkWidget *child);
/* Scrolls the scroller that holds `widget`, so that all of the widget shows. */
void clfx_scroll_into_view(GtkWidget *widget);
/* Puts a text or tree view in a sunken, scrolling frame. */
GtkWidget *clfx_sunken_frame_new(GtkWidget *view, int height);

/* Packs a button, with an icon or a label or both, at the start of `box`. `clicked` gets `data` as
 * its only argument. */
GtkWidget *clfx_pack_button(GtkWidget *box, const char *icon, const char *label,
                            const char *tooltip, GCallback clicked, void *data);

static inline GtkWidget *clfx_pack(GtkWidget *box, GtkWidget *child, gboolean expand) {
  gtk_box_pack_start(GTK_BOX(box), child, expand, expand, 0);
  return child;
}

/* Frees `data` together with the widget, and returns `data`. */
void *clfx_widget_own(GtkWidget *widget, void *data, GDestroyNotify release);
void *clfx_widget_owned(GtkWidget *widget);
