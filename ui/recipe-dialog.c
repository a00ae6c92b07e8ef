/* A filter's dialog, and the chain editor, which is the same with a list of steps. */
#include "ui/dialogs.h"

#include "plugin/base/i18n.h"
#include "ui/editor/help.h"
#include "ui/editor/preset-bar.h"
#include "ui/editor/step-editor.h"
#include "ui/editor/step-list.h"

#define PANEL_WIDTH 360
#define SCREEN_SHARE 0.85
#define LARGEST_WIDTH 1500
#define LARGEST_HEIGHT 950

enum { RESPONSE_RESET = 1, RESPONSE_COPY };

typedef struct {
  ClfxHost *host;           /* NULL without an image, and then there is no preview */
  const ClfxFilter *filter; /* NULL in the chain editor */
  ClfxRecipe *recipe;
  GtkWidget *window;
  ClfxPreview *preview;
  ClfxPresetBar *presets;
  ClfxStepList *list;
  GtkWidget *slot; /* holds the chosen step's controls */
} Dialog;

static ClfxStep *chosen_step(const Dialog *dialog) {
  return dialog->list ? clfx_step_list_chosen(dialog->list) : dialog->recipe->steps->pdata[0];
}

/* Why the recipe cannot be applied, or NULL. */
static char *find_problem(const ClfxRecipe *recipe) {
  if (recipe->steps->len == 0)
    return g_strdup(_("Add a step, or choose a preset."));
  for (guint i = 0; i < recipe->steps->len; i++) {
    const ClfxStep *step = recipe->steps->pdata[i];
    for (int p = 0; step->enabled && p < step->filter->n_params; p++)
      if (step->filter->params[p].required && !step->values[p].text) {
        g_autofree char *label = gimp_strip_uline(_(step->filter->label));
        return g_strdup_printf(_("%s needs a second layer as its guide."), label);
      }
    g_autoptr(GError) error = NULL;
    if (!clfx_step_check(step, &error))
      return g_strdup(error->message);
  }
  return NULL;
}

/* Presets and last values may name layers that this image does not have. */
static void suggest_guides(const Dialog *dialog, ClfxStep *step) {
  for (int p = 0; p < step->filter->n_params; p++) {
    const ClfxParam *param = &step->filter->params[p];
    if (param->type != CLFX_PARAM_GUIDE || !dialog->host)
      continue;
    g_autofree char *named = step->values[p].text;
    step->values[p].text = dialog->host->find_guide(dialog->host, named, FALSE);
    if (!step->values[p].text && param->required)
      step->values[p].text = dialog->host->likeliest_guide(dialog->host);
  }
}

static void on_edited(void *data) {
  const Dialog *dialog = data;
  g_autofree char *problem = find_problem(dialog->recipe);
  gtk_dialog_set_response_sensitive(GTK_DIALOG(dialog->window), GTK_RESPONSE_OK, !problem);
  gtk_dialog_set_response_sensitive(GTK_DIALOG(dialog->window), RESPONSE_COPY, !problem);
  clfx_preset_bar_follow(dialog->presets, problem ? NULL : dialog->recipe);
  if (dialog->preview)
    clfx_preview_show(dialog->preview, dialog->recipe, problem);
}

static void clear_slot(const Dialog *dialog) {
  gtk_container_foreach(GTK_CONTAINER(dialog->slot), (GtkCallback)(GCallback)gtk_widget_destroy,
                        NULL);
}

static void on_step_chosen(void *data) {
  Dialog *dialog = data;
  ClfxStep *step = chosen_step(dialog);
  clear_slot(dialog);
  gtk_dialog_set_response_sensitive(GTK_DIALOG(dialog->window), RESPONSE_RESET, step != NULL);
  if (!step)
    return;
  suggest_guides(dialog, step);
  GtkWidget *blurb = clfx_paragraph_new(_(step->filter->blurb), PANEL_WIDTH - 2 * CLFX_BORDER);
  gimp_label_set_attributes(GTK_LABEL(blurb), PANGO_ATTR_STYLE, PANGO_STYLE_ITALIC, -1);
  clfx_pack(dialog->slot, blurb, FALSE);
  clfx_pack(
      dialog->slot,
      clfx_step_editor_new(dialog->host, dialog->preview, step, (ClfxListener){on_edited, dialog}),
      FALSE);
  gtk_widget_show_all(dialog->slot);
}

static void load_recipe(void *data, const ClfxRecipe *recipe) {
  Dialog *dialog = data;
  GPtrArray *steps = dialog->recipe->steps;
  clear_slot(dialog);
  g_ptr_array_set_size(steps, 0);
  for (guint i = 0; i < recipe->steps->len; i++) {
    const ClfxStep *step = recipe->steps->pdata[i];
    if (dialog->filter && (step->filter != dialog->filter || steps->len > 0))
      continue;
    ClfxStep *copy = clfx_step_copy(step);
    copy->enabled = copy->enabled || dialog->filter;
    suggest_guides(dialog, copy);
    g_ptr_array_add(steps, copy);
  }
  if (dialog->filter && steps->len == 0)
    g_ptr_array_add(steps, clfx_step_new(dialog->filter));
  if (dialog->list)
    clfx_step_list_reload(dialog->list);
  else
    on_step_chosen(dialog);
  on_edited(dialog);
}

static void reset(Dialog *dialog) {
  ClfxStep *step = chosen_step(dialog);
  g_autoptr(ClfxStep) defaults = clfx_step_new(step->filter);
  clear_slot(dialog);
  for (int p = 0; p < step->filter->n_params; p++)
    clfx_value_assign(&step->values[p], &defaults->values[p]);
  on_step_chosen(dialog);
  on_edited(dialog);
}

static void copy_script(const Dialog *dialog) {
  g_autofree char *script = dialog->host->script(dialog->host, dialog->recipe);
  GtkClipboard *clipboard = gtk_widget_get_clipboard(dialog->window, GDK_SELECTION_CLIPBOARD);
  gtk_clipboard_set_text(clipboard, script, -1);
  gtk_clipboard_store(clipboard); /* so that it outlives the dialog */
}

static void add_buttons(const Dialog *dialog) {
  GtkDialog *window = GTK_DIALOG(dialog->window);
  GtkWidget *help = gtk_dialog_add_button(window, _("_Help"), GTK_RESPONSE_HELP);
  clfx_dialog_add_shortcut(dialog->window, help, "F1");
  GtkWidget *copy = gtk_dialog_add_button(window, _("Copy as Script-Fu"), RESPONSE_COPY);
  gtk_widget_set_visible(copy, dialog->host != NULL);
  gtk_widget_set_no_show_all(copy, TRUE);
  clfx_dialog_add_shortcut(dialog->window, copy, "<Control><Shift>c");
  gtk_widget_set_tooltip_text(
      copy, _("Put the call that applies these settings on the clipboard (Shift+Ctrl+C)"));
  gtk_button_box_set_child_secondary(GTK_BUTTON_BOX(gtk_dialog_get_action_area(window)), copy,
                                     TRUE);
  gtk_widget_set_tooltip_text(gtk_dialog_add_button(window, _("_Reset"), RESPONSE_RESET),
                              _("Give this filter its default settings"));
  clfx_dialog_add_verdict(dialog->window, _("_OK"));
}

static GtkWidget *panel_new(Dialog *dialog) {
  GtkWidget *panel = gtk_vbox_new(FALSE, CLFX_BORDER);
  dialog->presets = clfx_preset_bar_new(dialog->window, dialog->filter, load_recipe, dialog);
  gtk_widget_set_size_request(clfx_pack(panel, clfx_preset_bar_widget(dialog->presets), FALSE),
                              PANEL_WIDTH, -1);
  if (!dialog->filter) {
    dialog->list = clfx_step_list_new(dialog->recipe, (ClfxListener){on_edited, dialog},
                                      (ClfxListener){on_step_chosen, dialog});
    clfx_pack(panel, clfx_step_list_widget(dialog->list), FALSE);
  }
  clfx_pack(panel, gtk_hseparator_new(), FALSE);
  dialog->slot = gtk_vbox_new(FALSE, CLFX_BORDER);
  clfx_pack(panel, clfx_scroller_new(dialog->slot), TRUE);
  return panel;
}

static void fit_to_monitor(GtkWindow *window) {
  GdkScreen *screen = NULL;
  const int number = gimp_get_monitor_at_pointer(&screen);
  GdkRectangle monitor;
  gdk_screen_get_monitor_geometry(screen, number, &monitor);
  gtk_window_set_default_size(window, (int)MIN(monitor.width * SCREEN_SHARE, LARGEST_WIDTH),
                              (int)MIN(monitor.height * SCREEN_SHARE, LARGEST_HEIGHT));
}

static void build(Dialog *dialog, GtkWidget *parent) {
  g_autofree char *name =
      gimp_strip_uline(dialog->filter ? _(dialog->filter->label) : _("Filter C_hain"));
  g_autofree char *title = g_strdup_printf("%s (clfx)", name);
  dialog->window = clfx_dialog_new(title, "clfx-recipe", parent);
  add_buttons(dialog);
  GtkWidget *row =
      clfx_pack(clfx_dialog_add_body(dialog->window), gtk_hbox_new(FALSE, CLFX_BORDER), TRUE);
  if (dialog->host) {
    dialog->host->adopt_window(GTK_WINDOW(dialog->window));
    fit_to_monitor(GTK_WINDOW(dialog->window));
    dialog->preview = clfx_preview_new(dialog->host);
    clfx_pack(row, clfx_preview_widget(dialog->preview), TRUE);
  } else {
    gtk_window_set_default_size(GTK_WINDOW(dialog->window), -1, 640);
  }
  clfx_pack(row, panel_new(dialog), !dialog->host);
}

static gboolean converse(Dialog *dialog) {
  for (;;) {
    const int response = clfx_dialog_wait(dialog->window);
    const ClfxStep *step = chosen_step(dialog);
    if (response == RESPONSE_RESET)
      reset(dialog);
    else if (response == RESPONSE_COPY)
      copy_script(dialog);
    else if (response == GTK_RESPONSE_HELP)
      clfx_show_help(dialog->window, step ? step->filter : NULL);
    else
      return response == GTK_RESPONSE_OK;
  }
}

/* The edited recipe, or NULL for Cancel. */
static ClfxRecipe *run(ClfxHost *host, GtkWidget *parent, const ClfxFilter *filter,
                       const ClfxRecipe *recipe) {
  g_autoptr(ClfxRecipe) edited = clfx_recipe_new();
  Dialog dialog = {.host = host, .filter = filter, .recipe = edited};
  build(&dialog, parent);
  load_recipe(&dialog, recipe);
  const gboolean accepted = converse(&dialog);

  clear_slot(&dialog);
  gtk_widget_hide(dialog.window);
  gdk_flush();
  g_clear_pointer(&dialog.preview, clfx_preview_free);
  gtk_widget_destroy(dialog.window);
  return accepted ? g_steal_pointer(&edited) : NULL;
}

gboolean clfx_recipe_dialog(ClfxHost *host, const ClfxFilter *filter, ClfxRecipe *recipe) {
  g_autoptr(ClfxRecipe) edited = run(host, NULL, filter, recipe);
  if (!edited)
    return FALSE;
  const ClfxRecipe previous = *recipe;
  *recipe = *edited;
  *edited = previous;
  return TRUE;
}

ClfxRecipe *clfx_edit_chain(GtkWidget *parent, const ClfxRecipe *recipe) {
  g_autoptr(ClfxRecipe) empty = clfx_recipe_new();
  return run(NULL, parent, NULL, recipe ? recipe : empty);
}
