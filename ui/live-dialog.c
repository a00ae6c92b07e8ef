/* The choice between a chain that a layer has and a new one. */
#include "ui/dialogs.h"

#include "plugin/base/i18n.h"

enum { RESPONSE_NEW = 1 };

gboolean clfx_live_chain_dialog(const ClfxHost *host, const GPtrArray *names, int *chosen) {
  GtkWidget *dialog = clfx_dialog_new(_("Live Chains"), "clfx-live", NULL);
  gtk_dialog_add_button(GTK_DIALOG(dialog), _("_New Chain"), RESPONSE_NEW);
  clfx_dialog_add_verdict(dialog, _("_Edit"));
  GtkWidget *body = clfx_dialog_add_body(dialog), *list = gtk_combo_box_text_new();
  clfx_pack(body,
            clfx_paragraph_new(_("This layer already has a live chain. Edit it, or add a new one."),
                               CLFX_TEXT_WIDTH),
            FALSE);
  for (guint i = 0; i < names->len; i++)
    gtk_combo_box_text_append_text(GTK_COMBO_BOX_TEXT(list), names->pdata[i]);
  gtk_combo_box_set_active(GTK_COMBO_BOX(clfx_pack(body, list, FALSE)), 0);
  gtk_widget_grab_focus(gtk_dialog_get_widget_for_response(GTK_DIALOG(dialog), GTK_RESPONSE_OK));
  host->adopt_window(GTK_WINDOW(dialog));
  const int response = clfx_dialog_wait(dialog);
  *chosen = response == GTK_RESPONSE_OK ? gtk_combo_box_get_active(GTK_COMBO_BOX(list)) : -1;
  gtk_widget_destroy(dialog);
  gdk_display_flush(gdk_display_get_default());
  return response == GTK_RESPONSE_OK || response == RESPONSE_NEW;
}
