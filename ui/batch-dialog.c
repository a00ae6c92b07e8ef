/* The settings of a batch. */
#include "ui/dialogs.h"

#include "plugin/base/i18n.h"
#include "plugin/recipe/recipe-text.h"
#include "ui/editor/preset-bar.h"

#include <string.h>

#define TEXT_WIDTH 560
#define RECIPE_HEIGHT 110
#define PROBLEM_HEIGHT 40

typedef struct {
  GtkWidget *window, *body, *input, *output, *extension, *overwrite, *problem;
  GtkSizeGroup *labels;
  GtkTextBuffer *recipe;
  ClfxPresetBar *presets;
} Dialog;

static char *entry_text(GtkWidget *entry) {
  return g_strdup(gtk_entry_get_text(GTK_ENTRY(entry)));
}

static char *recipe_text(const Dialog *dialog) {
  char *text = NULL;
  g_object_get(dialog->recipe, "text", &text, NULL);
  return text;
}

static void validate(const Dialog *dialog) {
  g_autofree char *text = g_strstrip(recipe_text(dialog));
  g_autoptr(GError) error = NULL;
  g_autoptr(ClfxRecipe) recipe = clfx_recipe_parse(text, &error);
  const char *problem = NULL;
  if (error && *text)
    problem = error->message;
  else if (gtk_entry_get_text_length(GTK_ENTRY(dialog->input)) == 0)
    problem = _("Choose the images to filter.");
  else if (gtk_entry_get_text_length(GTK_ENTRY(dialog->output)) == 0)
    problem = _("Choose a folder for the results.");
  else if (error)
    problem = _("Choose a preset, or type a recipe.");
  clfx_preset_bar_follow(dialog->presets, recipe);
  gtk_label_set_text(GTK_LABEL(dialog->problem), problem);
  gtk_widget_set_tooltip_text(dialog->problem, problem);
  gtk_dialog_set_response_sensitive(GTK_DIALOG(dialog->window), GTK_RESPONSE_OK, !problem);
}

/* A line per step, with only what is not a default. */
static void on_preset(void *data, const ClfxRecipe *recipe) {
  const Dialog *dialog = data;
  g_autoptr(GString) text = g_string_new(NULL);
  for (guint i = 0; i < recipe->steps->len; i++) {
    g_autoptr(ClfxRecipe) single = clfx_recipe_of_step(clfx_step_copy(recipe->steps->pdata[i]));
    g_autofree char *line = clfx_recipe_to_text(single, CLFX_TEXT_LINE);
    g_string_append_printf(text, "%s\n", line);
  }
  gtk_text_buffer_set_text(dialog->recipe, text->str, -1);
}

static void browse(GtkWidget *entry) {
  g_autofree char *path =
      clfx_choose_path(entry, _("Choose a Folder"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, NULL);
  g_autofree char *text = path ? g_filename_to_utf8(path, -1, NULL, NULL, NULL) : NULL;
  if (text)
    gtk_entry_set_text(GTK_ENTRY(entry), text);
  else if (path)
    clfx_show_error(entry, _("The name of this folder is not valid text."));
}

static GtkWidget *add_row(const Dialog *dialog, const char *label, GtkWidget *control,
                          const char *tooltip) {
  GtkWidget *row = clfx_pack(dialog->body, gtk_hbox_new(FALSE, CLFX_SPACING), FALSE);
  gtk_size_group_add_widget(dialog->labels, clfx_pack(row, clfx_label_new(label, control), FALSE));
  gtk_widget_set_tooltip_text(row, tooltip);
  clfx_pack(row, control, TRUE);
  return row;
}

static GtkWidget *add_folder(Dialog *dialog, const char *label, const char *tooltip,
                             const char *text) {
  GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "text", text, "activates-default", TRUE, NULL);
  clfx_pack_button(add_row(dialog, label, entry, tooltip), GIMP_ICON_DOCUMENT_OPEN, NULL,
                   _("Choose a Folder"), G_CALLBACK(browse), entry);
  g_signal_connect_swapped(entry, "changed", G_CALLBACK(validate), dialog);
  return entry;
}

static void add_format(Dialog *dialog, const char *extension) {
  static const char *const usual[] = {"jpg", "png", "tif", "webp", "exr", "xcf"};
  dialog->extension = gtk_combo_box_text_new();
  GtkComboBoxText *combo = GTK_COMBO_BOX_TEXT(dialog->extension);
  gtk_combo_box_text_append_text(combo, _("The same as each input"));
  int active = *extension ? (int)G_N_ELEMENTS(usual) + 1 : 0;
  for (int i = 0; i < (int)G_N_ELEMENTS(usual); i++) {
    gtk_combo_box_text_append_text(combo, usual[i]);
    active = strcmp(usual[i], extension) == 0 ? i + 1 : active;
  }
  if (active > (int)G_N_ELEMENTS(usual))
    gtk_combo_box_text_append_text(combo, extension);
  gtk_combo_box_set_active(GTK_COMBO_BOX(combo), active);
  add_row(dialog, _("_Format"), dialog->extension, _("The file format of the results"));
}

static void add_recipe(Dialog *dialog, const char *text) {
  dialog->presets = clfx_preset_bar_new(dialog->window, NULL, on_preset, dialog);
  clfx_pack(dialog->body, gtk_hseparator_new(), FALSE);
  clfx_pack(dialog->body, clfx_preset_bar_widget(dialog->presets), FALSE);
  GtkWidget *view = g_object_new(GTK_TYPE_TEXT_VIEW, "wrap-mode", GTK_WRAP_WORD_CHAR, "accepts-tab",
                                 FALSE, "left-margin", CLFX_SPACING, NULL);
  gtk_widget_set_tooltip_text(
      view, _("The names of filters, each followed by its settings as key=value"));
  dialog->recipe = gtk_text_view_get_buffer(GTK_TEXT_VIEW(view));
  gtk_text_buffer_set_text(dialog->recipe, text, -1);
  g_signal_connect_swapped(dialog->recipe, "changed", G_CALLBACK(validate), dialog);
  GtkWidget *box = clfx_pack(dialog->body, gtk_vbox_new(FALSE, CLFX_SPACING), TRUE);
  clfx_pack(box, clfx_label_new(_("_Recipe"), view), FALSE);
  clfx_pack(box, clfx_sunken_frame_new(view, RECIPE_HEIGHT), TRUE);
  dialog->problem = clfx_pack(box, clfx_paragraph_new(NULL, TEXT_WIDTH), FALSE);
  gtk_widget_set_size_request(dialog->problem, TEXT_WIDTH, PROBLEM_HEIGHT);
  gimp_label_set_attributes(GTK_LABEL(dialog->problem), PANGO_ATTR_STYLE, PANGO_STYLE_ITALIC, -1);
}

static void build(Dialog *dialog, const ClfxBatchSettings *settings) {
  g_autoptr(GtkSizeGroup) labels = gtk_size_group_new(GTK_SIZE_GROUP_HORIZONTAL);
  dialog->labels = labels;
  dialog->window = clfx_dialog_new(_("Batch (clfx)"), "clfx-batch", NULL);
  clfx_dialog_add_verdict(dialog->window, _("_Start"));
  dialog->body = clfx_dialog_add_body(dialog->window);
  dialog->input = add_folder(dialog, _("_Images"),
                             _("A folder, or a pattern such as /photos/*.jpg"), settings->input);
  dialog->output =
      add_folder(dialog, _("_Output folder"),
                 _("Where the results go. It is created if it does not exist."), settings->output);
  add_format(dialog, settings->extension);
  dialog->overwrite = gtk_check_button_new_with_mnemonic(_("Over_write existing files"));
  gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(dialog->overwrite), settings->overwrite);
  add_row(dialog, "", dialog->overwrite,
          _("Otherwise an image whose result already exists is skipped."));
  add_recipe(dialog, settings->recipe);
  validate(dialog);
}

static void replace(char **text, char *by) {
  g_free(*text);
  *text = by;
}

gboolean clfx_batch_dialog(const ClfxHost *host, ClfxBatchSettings *settings) {
  Dialog dialog = {0};
  build(&dialog, settings);
  host->adopt_window(GTK_WINDOW(dialog.window));
  const gboolean accepted = clfx_dialog_wait(dialog.window) == GTK_RESPONSE_OK;
  if (accepted) {
    replace(&settings->input, entry_text(dialog.input));
    replace(&settings->output, entry_text(dialog.output));
    replace(&settings->recipe, recipe_text(&dialog));
    replace(&settings->extension,
            gtk_combo_box_get_active(GTK_COMBO_BOX(dialog.extension)) == 0
                ? g_strdup("")
                : gtk_combo_box_text_get_active_text(GTK_COMBO_BOX_TEXT(dialog.extension)));
    settings->overwrite = gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(dialog.overwrite));
  }
  gtk_widget_destroy(dialog.window);
  gdk_flush();
  return accepted;
}
