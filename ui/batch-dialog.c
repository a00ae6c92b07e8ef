/* The settings of a batch. */
#include "ui/dialogs.h"

#include "plugin/base/i18n.h"
#include "plugin/recipe/recipe-text.h"
#include "ui/editor/file-count.h"
#include "ui/editor/help.h"
#include "ui/editor/preset-bar.h"

#include <string.h>

#define TEXT_WIDTH 560
#define RECIPE_HEIGHT 90
#define PROBLEM_HEIGHT 40

/* What a number starts at when its box is first ticked. */
#define WEB_SIDE 2048
#define WEB_QUALITY 85
#define FEW_JOBS 1

typedef enum {
  TITLE,
  INPUT,
  RECURSIVE,
  OUTPUT,
  FORMAT,
  RESIZE,
  QUALITY,
  SRGB,
  STRIP,
  OVERWRITE,
  DRY_RUN,
  JOBS,
  RECIPE,
  SETTINGS
} Setting;

/* Each is a control's label and tooltip, and a paragraph of the help. */
static const ClfxHelpTopic topics[SETTINGS] = {
    [TITLE] = {N_("B_atch"),
               N_("Shrinks, filters and converts many files. A result appears whole or not at all. "
                  "A bad file is reported, and the rest go on."),
               TRUE},
    [INPUT] = {N_("_Images"), N_("A folder, or a pattern such as /photos/*.jpg"), FALSE},
    [RECURSIVE] = {N_("Include su_bfolders"),
                   N_("Do subfolders too, and mirror them in the output folder"), FALSE},
    [OUTPUT] = {N_("_Output folder"),
                N_("Where the results go. It is created if it does not exist."), FALSE},
    [FORMAT] = {N_("_Format"), N_("The file format of the results"), FALSE},
    [RESIZE] = {N_("_Longer side"), N_("Shrink to this longer side, before the recipe"), FALSE},
    [QUALITY] = {N_("_Quality"), N_("The quality of JPEG, WebP, AVIF and HEIC results"), FALSE},
    [SRGB] = {N_("Convert to sR_GB"), N_("Convert the colors to sRGB"), FALSE},
    [STRIP] = {N_("Drop _metadata"),
               N_("Drop the metadata, but for the color profile and the copyright"), FALSE},
    [OVERWRITE] = {N_("Over_write existing files"),
                   N_("Otherwise an image whose result already exists is skipped."), FALSE},
    [DRY_RUN] = {N_("Trial r_un"), N_("Say what would be written, and write nothing"), FALSE},
    [JOBS] = {N_("Files a_t once"),
              N_("Work on this many files at once (default: one for each core)"), FALSE},
    [RECIPE] = {N_("_Recipe"),
                N_("The names of filters, each followed by its settings as key=value"), FALSE},
};

typedef struct {
  GtkWidget *window, *body, *count, *problem;
  GtkWidget *controls[SETTINGS]; /* a spin button is insensitive unless its box is ticked */
  GtkSizeGroup *labels;
  GtkTextBuffer *recipe;
  ClfxPresetBar *presets;
} Dialog;

static const char *text_of(const Dialog *dialog, Setting setting) {
  return gtk_entry_get_text(GTK_ENTRY(dialog->controls[setting]));
}

static gboolean is_ticked(const Dialog *dialog, Setting setting) {
  return gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(dialog->controls[setting]));
}

static int number_of(const Dialog *dialog, Setting setting) {
  GtkWidget *spin = dialog->controls[setting];
  return gtk_widget_get_sensitive(spin) ? gtk_spin_button_get_value_as_int(GTK_SPIN_BUTTON(spin))
                                        : 0;
}

static ClfxBatchSettings read_settings(const Dialog *dialog) {
  GtkComboBoxText *format = GTK_COMBO_BOX_TEXT(dialog->controls[FORMAT]);
  ClfxBatchSettings settings = {
      .input = g_strdup(text_of(dialog, INPUT)),
      .output = g_strdup(text_of(dialog, OUTPUT)),
      .extension = gtk_combo_box_get_active(GTK_COMBO_BOX(format)) == 0
                       ? g_strdup("")
                       : gtk_combo_box_text_get_active_text(format),
      .overwrite = is_ticked(dialog, OVERWRITE),
      .resize = number_of(dialog, RESIZE),
      .quality = number_of(dialog, QUALITY),
      .srgb = is_ticked(dialog, SRGB),
      .strip = is_ticked(dialog, STRIP),
      .recursive = is_ticked(dialog, RECURSIVE),
      .jobs = number_of(dialog, JOBS),
      .dry_run = is_ticked(dialog, DRY_RUN),
  };
  g_object_get(dialog->recipe, "text", &settings.recipe, NULL);
  return settings;
}

static void validate(const Dialog *dialog) {
  g_auto(ClfxBatchSettings) settings = read_settings(dialog);
  g_autoptr(GError) error = NULL;
  g_autoptr(ClfxRecipe) recipe = clfx_batch_settings_recipe(&settings, &error);
  const char *problem = NULL;
  if (error && *g_strstrip(settings.recipe))
    problem = error->message;
  else if (!*settings.input)
    problem = _("Choose the images to filter.");
  else if (!*settings.output)
    problem = _("Choose a folder for the results.");
  else if (error)
    problem = _("Choose a preset, type a recipe, or choose a size or a quality.");
  clfx_preset_bar_follow(dialog->presets, recipe && recipe->steps->len ? recipe : NULL);
  gtk_label_set_text(GTK_LABEL(dialog->problem), problem);
  gtk_widget_set_tooltip_text(dialog->problem, problem);
  gtk_dialog_set_response_sensitive(GTK_DIALOG(dialog->window), GTK_RESPONSE_OK, !problem);
}

static void on_files_changed(const Dialog *dialog) {
  clfx_file_count_update(dialog->count, text_of(dialog, INPUT), text_of(dialog, OUTPUT),
                         is_ticked(dialog, RECURSIVE));
  validate(dialog);
}

/* A line per step, with only what is not a default. */
static void show_recipe(void *data, const ClfxRecipe *recipe) {
  const Dialog *dialog = data;
  g_autoptr(GString) text = g_string_new(NULL);
  for (guint i = 0; i < recipe->steps->len; i++) {
    g_autoptr(ClfxRecipe) single = clfx_recipe_of_step(clfx_step_copy(recipe->steps->pdata[i]));
    g_autofree char *line = clfx_recipe_to_text(single, CLFX_TEXT_LINE);
    g_string_append_printf(text, "%s\n", line);
  }
  gtk_text_buffer_set_text(dialog->recipe, text->str, -1);
}

/* A recipe with a mistake is not opened, because the editor's result would replace it. */
static void edit_chain(Dialog *dialog) {
  g_auto(ClfxBatchSettings) settings = read_settings(dialog);
  g_autoptr(GError) error = NULL;
  g_autoptr(ClfxRecipe) recipe =
      *g_strstrip(settings.recipe) ? clfx_recipe_parse(settings.recipe, &error) : NULL;
  g_autoptr(ClfxRecipe) edited = error ? NULL : clfx_edit_chain(dialog->window, recipe);
  if (error)
    clfx_show_error(dialog->window, error->message);
  if (edited)
    show_recipe(dialog, edited);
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

static GtkWidget *add_row(const Dialog *dialog, GtkWidget *label) {
  GtkWidget *row = clfx_pack(dialog->body, clfx_row_new(CLFX_SPACING), FALSE);
  gtk_size_group_add_widget(dialog->labels,
                            clfx_pack(row, label ? label : gtk_label_new(NULL), FALSE));
  return row;
}

static GtkWidget *add_labelled(Dialog *dialog, Setting setting, GtkWidget *control) {
  GtkWidget *row = add_row(dialog, clfx_label_new(_(topics[setting].label), control));
  gtk_widget_set_tooltip_text(row, _(topics[setting].text));
  dialog->controls[setting] = clfx_pack(row, control, TRUE);
  return row;
}

static void add_folder(Dialog *dialog, Setting setting, const char *text) {
  GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "text", text, "activates-default", TRUE, NULL);
  clfx_pack_button(add_labelled(dialog, setting, entry), GIMP_ICON_DOCUMENT_OPEN, NULL,
                   _("Choose a Folder"), G_CALLBACK(browse), entry);
  g_signal_connect_swapped(entry, "changed", G_CALLBACK(on_files_changed), dialog);
}

static GtkWidget *tick_box_new(Setting setting, gboolean ticked) {
  GtkWidget *box = gtk_check_button_new_with_mnemonic(_(topics[setting].label));
  gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(box), ticked);
  gtk_widget_set_tooltip_text(box, _(topics[setting].text));
  return box;
}

static void add_tick_box(Dialog *dialog, GtkWidget *row, Setting setting, gboolean ticked) {
  dialog->controls[setting] = clfx_pack(row, tick_box_new(setting, ticked), FALSE);
  g_signal_connect_swapped(dialog->controls[setting], "toggled",
                           G_CALLBACK(setting == RECURSIVE ? on_files_changed : validate), dialog);
}

static void enable_number(GtkToggleButton *box, GtkWidget *spin) {
  gtk_widget_set_sensitive(spin, gtk_toggle_button_get_active(box));
  gtk_widget_grab_focus(spin);
}

/* A `value` of 0 leaves the box unticked. */
static GtkWidget *add_number(Dialog *dialog, Setting setting, int value, int usual, int most) {
  GtkWidget *box = tick_box_new(setting, value > 0);
  GtkWidget *row = add_row(dialog, box);
  GtkWidget *spin = clfx_pack(row, gtk_spin_button_new_with_range(1, most, 1), FALSE);
  g_object_set(spin, "value", (double)(value > 0 ? value : usual), "sensitive", value > 0,
               "width-chars", 6, "tooltip-text", _(topics[setting].text), NULL);
  g_signal_connect(box, "toggled", G_CALLBACK(enable_number), spin);
  g_signal_connect_swapped(box, "toggled", G_CALLBACK(validate), dialog);
  dialog->controls[setting] = spin;
  return row;
}

static void add_format(Dialog *dialog, const char *extension) {
  static const char *const usual[] = {"jpg", "png", "tif", "webp", "avif", "exr", "xcf"};
  GtkComboBoxText *combo = GTK_COMBO_BOX_TEXT(gtk_combo_box_text_new());
  gtk_combo_box_text_append_text(combo, _("The same as each input"));
  int active = *extension ? (int)G_N_ELEMENTS(usual) + 1 : 0;
  for (int i = 0; i < (int)G_N_ELEMENTS(usual); i++) {
    gtk_combo_box_text_append_text(combo, usual[i]);
    active = strcmp(usual[i], extension) == 0 ? i + 1 : active;
  }
  if (active > (int)G_N_ELEMENTS(usual))
    gtk_combo_box_text_append_text(combo, extension);
  gtk_combo_box_set_active(GTK_COMBO_BOX(combo), active);
  add_labelled(dialog, FORMAT, GTK_WIDGET(combo));
}

static void add_recipe(Dialog *dialog, const char *text) {
  dialog->presets = clfx_preset_bar_new(dialog->window, NULL, show_recipe, dialog);
  clfx_pack(dialog->body, clfx_preset_bar_widget(dialog->presets), FALSE);
  GtkWidget *view =
      g_object_new(GTK_TYPE_TEXT_VIEW, "wrap-mode", GTK_WRAP_WORD_CHAR, "accepts-tab", FALSE,
                   "left-margin", CLFX_SPACING, "tooltip-text", _(topics[RECIPE].text), NULL);
  dialog->recipe = gtk_text_view_get_buffer(GTK_TEXT_VIEW(view));
  gtk_text_buffer_set_text(dialog->recipe, text, -1);
  g_signal_connect_swapped(dialog->recipe, "changed", G_CALLBACK(validate), dialog);
  GtkWidget *heading = clfx_pack(dialog->body, clfx_row_new(CLFX_SPACING), FALSE);
  clfx_pack(heading, clfx_label_new(_(topics[RECIPE].label), view), TRUE);
  clfx_pack_button(heading, NULL, _("_Edit Steps..."), _("Open the recipe in the chain editor"),
                   G_CALLBACK(edit_chain), dialog);
  clfx_pack(dialog->body, clfx_sunken_frame_new(view, RECIPE_HEIGHT), TRUE);
  dialog->problem = clfx_pack(dialog->body, clfx_paragraph_new(NULL, TEXT_WIDTH), FALSE);
  gtk_widget_set_size_request(dialog->problem, TEXT_WIDTH, PROBLEM_HEIGHT);
  gimp_label_set_attributes(GTK_LABEL(dialog->problem), PANGO_ATTR_STYLE, PANGO_STYLE_ITALIC, -1);
}

static void add_files(Dialog *dialog, const ClfxBatchSettings *settings) {
  add_folder(dialog, INPUT, settings->input);
  GtkWidget *row = add_row(dialog, NULL);
  add_tick_box(dialog, row, RECURSIVE, settings->recursive);
  dialog->count = clfx_pack(row, clfx_file_count_new(), TRUE);
  add_folder(dialog, OUTPUT, settings->output);
  row = add_row(dialog, NULL);
  add_tick_box(dialog, row, OVERWRITE, settings->overwrite);
  add_tick_box(dialog, row, DRY_RUN, settings->dry_run);
  add_number(dialog, JOBS, settings->jobs, FEW_JOBS, CLFX_MAX_JOBS);
}

static void add_export(Dialog *dialog, const ClfxBatchSettings *settings) {
  add_format(dialog, settings->extension);
  clfx_pack(add_number(dialog, RESIZE, settings->resize, WEB_SIDE, CLFX_MAX_SIDE),
            gtk_label_new(_("pixels")), FALSE);
  add_number(dialog, QUALITY, settings->quality, WEB_QUALITY, 100);
  GtkWidget *row = add_row(dialog, NULL);
  add_tick_box(dialog, row, SRGB, settings->srgb);
  add_tick_box(dialog, row, STRIP, settings->strip);
}

static void build(Dialog *dialog, const ClfxBatchSettings *settings) {
  g_autoptr(GtkSizeGroup) labels = gtk_size_group_new(GTK_SIZE_GROUP_HORIZONTAL);
  dialog->labels = labels;
  dialog->window = clfx_dialog_new(_("Batch (clfx)"), "clfx-batch", NULL);
  GtkWidget *help =
      gtk_dialog_add_button(GTK_DIALOG(dialog->window), _("_Help"), GTK_RESPONSE_HELP);
  clfx_dialog_add_shortcut(dialog->window, help, "F1");
  clfx_dialog_add_verdict(dialog->window, _("_Start"));
  dialog->body = clfx_dialog_add_body(dialog->window);
  gtk_box_set_spacing(GTK_BOX(dialog->body), CLFX_SPACING);
  add_files(dialog, settings);
  clfx_pack(dialog->body, clfx_rule_new(), FALSE);
  add_export(dialog, settings);
  clfx_pack(dialog->body, clfx_rule_new(), FALSE);
  add_recipe(dialog, settings->recipe);
  on_files_changed(dialog);
}

gboolean clfx_batch_dialog(const ClfxHost *host, ClfxBatchSettings *settings) {
  Dialog dialog = {0};
  build(&dialog, settings);
  host->adopt_window(GTK_WINDOW(dialog.window));
  int response = 0;
  while ((response = clfx_dialog_wait(dialog.window)) == GTK_RESPONSE_HELP)
    clfx_show_help(dialog.window, topics, SETTINGS);
  if (response == GTK_RESPONSE_OK) {
    clfx_batch_settings_clear(settings);
    *settings = read_settings(&dialog);
  }
  gtk_widget_destroy(dialog.window);
  gdk_display_flush(gdk_display_get_default());
  return response == GTK_RESPONSE_OK;
}
