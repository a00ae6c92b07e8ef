#include "ui/editor/preset-name.h"

#include "plugin/base/i18n.h"
#include "plugin/recipe/preset.h"

/* Returns the name, or NULL if nothing was saved. */
static char *save_as(GtkWidget *dialog, const ClfxRecipe *recipe, const char *typed) {
  g_autofree char *name = g_strstrip(g_strdup(typed));
  g_autofree char *question = g_strdup_printf(_("Replace the preset “%s”?"), name);
  if (clfx_preset_is_saved(name) && !clfx_confirm(dialog, question, _("_Replace")))
    return NULL;
  g_autoptr(GError) error = NULL;
  if (clfx_preset_save(name, recipe, &error))
    return g_steal_pointer(&name);
  clfx_show_error(dialog, error->message);
  return NULL;
}

char *clfx_save_preset_dialog(GtkWidget *parent, const ClfxRecipe *recipe, const char *suggestion,
                              const char *note) {
  GtkWidget *dialog = clfx_dialog_new(_("Save Preset"), "clfx-save-preset", parent);
  clfx_dialog_add_verdict(dialog, _("_Save"));
  GtkWidget *body = clfx_dialog_add_body(dialog);
  GtkWidget *row = clfx_pack(body, clfx_row_new(CLFX_SPACING), FALSE);
  GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "text", suggestion ? suggestion : "",
                                  "activates-default", TRUE, "width-chars", 30, NULL);
  clfx_pack(row, clfx_label_new(_("_Name"), entry), FALSE);
  clfx_pack(row, entry, TRUE);
  if (note)
    clfx_pack(body, clfx_paragraph_new(note, CLFX_TEXT_WIDTH), FALSE);
  char *name = NULL;
  while (!name && clfx_dialog_wait(dialog) == GTK_RESPONSE_OK) {
    name = save_as(dialog, recipe, gtk_entry_get_text(GTK_ENTRY(entry)));
    gtk_widget_grab_focus(entry);
  }
  gtk_widget_destroy(dialog);
  return name;
}
