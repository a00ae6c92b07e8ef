/* A filter's dialog, and the chain editor, which is the same with a list of steps. */
#include "ui/dialogs.h"

#include "plugin/base/i18n.h"
#include "ui/editor/help.h"
#include "ui/editor/history.h"
#include "ui/editor/mask-bar.h"
#include "ui/editor/masks.h"
#include "ui/editor/preset-bar.h"
#include "ui/editor/step-editor.h"
#include "ui/editor/step-list.h"

#define PANEL_WIDTH (CLFX_TEXT_WIDTH + 2 * CLFX_BORDER)
#define HEIGHT_WITHOUT_PREVIEW 600

enum { RESPONSE_RESET = 1, RESPONSE_COPY };

typedef struct {
  ClfxHost *host;           /* NULL without an image, and then there is no preview */
  const ClfxFilter *filter; /* NULL in the chain editor */
  ClfxRecipe *recipe;
  GtkWidget *window;
  ClfxPreview *preview;
  ClfxHistory *history;
  ClfxPresetBar *presets;
  ClfxStepList *list;
  ClfxMaskBar *masks; /* where there is a list */
  gboolean shows_overlay;
  GtkWidget *editor_box, *notices;
  ClfxStepEditor *editor; /* of the chosen step, or NULL */
  gboolean shows_blend;
  double brush_size;
} Dialog;

static int chosen_index(const Dialog *dialog) {
  return dialog->list ? clfx_step_list_chosen(dialog->list) : 0;
}

static ClfxStep *chosen_step(const Dialog *dialog) {
  const int index = chosen_index(dialog);
  return index < 0 ? NULL : dialog->recipe->steps->pdata[index];
}

/* Whether an earlier step keeps what the step's parameter names. */
static gboolean is_kept(const Dialog *dialog, const ClfxStep *step, int param) {
  guint index = 0;
  return g_ptr_array_find(dialog->recipe->steps, step, &index) &&
         clfx_recipe_find_result(dialog->recipe, (int)index, step->values[param].text) >= 0;
}

static char *find_missing_input(const Dialog *dialog, const ClfxStep *step, int index) {
  const ClfxParam *param = clfx_step_param(step, index);
  const char *name = step->values[index].text;
  g_autofree char *filter = gimp_strip_uline(_(step->filter->label));
  if (param->type == CLFX_PARAM_FILE && name && !step->values[index].lut)
    return g_strdup_printf(_("There is no look “%s”."), name);
  if (param->required && !name)
    return g_strdup_printf(param->type == CLFX_PARAM_GUIDE
                               ? _("%s needs a second layer as its guide.")
                               : _("%s needs a file. Choose one."),
                           filter);
  if (param->type != CLFX_PARAM_GUIDE || !name || !dialog->host || is_kept(dialog, step, index))
    return NULL;
  g_autofree char *found = dialog->host->find_guide(dialog->host, name, TRUE);
  return found ? NULL
               : g_strdup_printf(_("%s uses “%s”, which this image does not have. Choose another "
                                   "layer or mask, or None."),
                                 filter, name);
}

/* Why the recipe cannot be applied, or NULL. */
static char *find_problem(const Dialog *dialog) {
  const GPtrArray *steps = dialog->recipe->steps;
  if (steps->len == 0)
    return g_strdup(_("Add a step, or choose a preset."));
  for (guint i = 0; i < steps->len; i++) {
    const ClfxStep *step = steps->pdata[i];
    for (int p = 0; step->enabled && p < clfx_step_n_params(step); p++) {
      char *problem = find_missing_input(dialog, step, p);
      if (problem)
        return problem;
    }
    g_autoptr(GError) error = NULL;
    if (!clfx_step_check(step, &error))
      return g_strdup(error->message);
  }
  g_autoptr(GError) error = NULL;
  return clfx_recipe_check_names(dialog->recipe, &error) ? NULL : g_strdup(error->message);
}

/* Presets and last values may name layers that this image does not have. A missing guide becomes
 * the likeliest layer if it is required, and none otherwise. A missing mask keeps its name, for
 * find_problem() to report: without the mask the step would silently act everywhere. */
static void resolve_guides(const Dialog *dialog, ClfxStep *step) {
  const ClfxHost *host = dialog->host;
  for (int p = 0; host && p < clfx_step_n_params(step); p++) {
    const ClfxParam *param = clfx_step_param(step, p);
    const gboolean is_mask = p >= step->filter->n_params || param->is_mask;
    if (param->type != CLFX_PARAM_GUIDE || is_kept(dialog, step, p))
      continue;
    char *found = host->find_guide(host, step->values[p].text, is_mask);
    if (!found && is_mask)
      continue;
    g_free(step->values[p].text);
    step->values[p].text = !found && param->required ? host->likeliest_guide(host) : found;
  }
}

/* Without a preview, the problem has no other place to show. */
static void show_notices(const Dialog *dialog, const char *problem) {
  g_autoptr(GPtrArray) notices = clfx_recipe_notices(dialog->recipe);
  char *caveat = dialog->host ? dialog->host->caveat(dialog->host, dialog->recipe) : NULL;
  if (caveat)
    g_ptr_array_add(notices, caveat);
  if (problem && !dialog->preview)
    g_ptr_array_add(notices, g_strdup(problem));
  gtk_widget_set_visible(dialog->notices, notices->len > 0);
  g_ptr_array_add(notices, NULL);
  g_autofree char *text = g_strjoinv("\n", (char **)notices->pdata);
  gtk_label_set_text(GTK_LABEL(dialog->notices), text);
}

static void show_preview(void *data) {
  Dialog *dialog = data;
  g_autofree char *problem = find_problem(dialog);
  g_autoptr(ClfxRecipe) overlay = dialog->masks ? clfx_mask_bar_overlay(dialog->masks) : NULL;
  dialog->shows_overlay = overlay != NULL;
  if (dialog->preview)
    clfx_preview_show(dialog->preview, overlay ? overlay : dialog->recipe, problem);
}

static void on_edited(void *data) {
  Dialog *dialog = data;
  g_autofree char *problem = find_problem(dialog);
  gtk_dialog_set_response_sensitive(GTK_DIALOG(dialog->window), GTK_RESPONSE_OK, !problem);
  gtk_dialog_set_response_sensitive(GTK_DIALOG(dialog->window), RESPONSE_COPY, !problem);
  clfx_preset_bar_follow(dialog->presets, problem ? NULL : dialog->recipe);
  clfx_history_record(dialog->history, dialog->recipe, chosen_index(dialog),
                      clfx_preset_bar_origin(dialog->presets));
  show_notices(dialog, problem);
  if (dialog->list) {
    clfx_step_list_refresh(dialog->list);
    clfx_mask_bar_follow(dialog->masks);
  }
  show_preview(dialog);
}

/* For an edit that is a step of the history all by itself. */
static void on_restructured(void *data) {
  const Dialog *dialog = data;
  clfx_history_end_step(dialog->history);
  on_edited(data);
  clfx_history_end_step(dialog->history);
}

static void on_retracted(void *data) {
  const Dialog *dialog = data;
  clfx_history_retract(dialog->history);
}

/* Returns the parameter that had the focus, or -1. */
static int close_editor(Dialog *dialog) {
  const int focused = dialog->editor ? clfx_step_editor_focused(dialog->editor) : -1;
  dialog->editor = NULL;
  clfx_container_clear(dialog->editor_box);
  return focused;
}

static void focus_param(const Dialog *dialog, int index) {
  if (dialog->editor && index >= 0)
    clfx_step_editor_focus(dialog->editor, index);
}

static void show_measured(void *data) {
  const Dialog *dialog = data;
  if (dialog->editor && dialog->preview)
    clfx_step_editor_show_measured(dialog->editor,
                                   clfx_preview_measured(dialog->preview, chosen_index(dialog)));
}

static void on_step_chosen(void *data) {
  Dialog *dialog = data;
  close_editor(dialog);
  ClfxStep *step = chosen_step(dialog);
  gtk_dialog_set_response_sensitive(GTK_DIALOG(dialog->window), RESPONSE_RESET, step != NULL);
  if (dialog->masks)
    clfx_mask_bar_follow(dialog->masks);
  if (!step)
    return;
  resolve_guides(dialog, step);
  if (dialog->preview)
    clfx_preview_set_step(dialog->preview, chosen_index(dialog));
  /* The overlay is that of the chosen step. */
  if (dialog->shows_overlay || clfx_mask_of(dialog->recipe, chosen_index(dialog)))
    show_preview(dialog);
  g_autoptr(GPtrArray) kept =
      dialog->list ? clfx_names_before(dialog->recipe, chosen_index(dialog)) : NULL;
  g_autofree char *no_mask = find_missing_input(dialog, step, step->filter->n_params + CLFX_MASK);
  dialog->shows_blend = dialog->shows_blend || no_mask;
  const ClfxEditorContext context = {
      dialog->host,         dialog->preview,        kept,
      {on_edited, dialog},  {on_retracted, dialog}, {on_restructured, dialog},
      &dialog->shows_blend, &dialog->brush_size,    FALSE};
  dialog->editor = clfx_step_editor_new(&context, step);
  gtk_widget_show_all(
      clfx_pack(dialog->editor_box, clfx_step_editor_widget(dialog->editor), FALSE));
  show_measured(dialog);
}

static void on_step_added(void *data) {
  focus_param(data, 0);
}

/* A filter's dialog takes the first step of its filter, or else starts afresh. */
static void replace_steps(Dialog *dialog, const ClfxRecipe *recipe, int chosen) {
  GPtrArray *steps = dialog->recipe->steps;
  const int focused = close_editor(dialog);
  g_ptr_array_set_size(steps, 0);
  for (guint i = 0; i < recipe->steps->len; i++) {
    const ClfxStep *step = recipe->steps->pdata[i];
    if (dialog->filter && (step->filter != dialog->filter || steps->len > 0))
      continue;
    ClfxStep *copy = clfx_step_copy(step);
    copy->enabled = copy->enabled || dialog->filter;
    for (int p = CLFX_AS; dialog->filter && p <= CLFX_ON; p++)
      clfx_value_clear(&copy->values[copy->filter->n_params + p]);
    g_ptr_array_add(steps, copy);
    resolve_guides(dialog, copy);
  }
  if (dialog->filter && steps->len == 0)
    g_ptr_array_add(steps, clfx_step_new_for_dialog(dialog->filter));
  if (dialog->list)
    clfx_step_list_reload(dialog->list, chosen);
  else
    on_step_chosen(dialog);
  focus_param(dialog, focused);
  on_restructured(dialog);
}

static void load_recipe(void *data, const ClfxRecipe *recipe) {
  replace_steps(data, recipe, 0);
}

static void restore(void *data, const ClfxSnapshot *snapshot) {
  Dialog *dialog = data;
  clfx_preset_bar_set_origin(dialog->presets, snapshot->preset);
  replace_steps(dialog, snapshot->recipe, MAX(snapshot->chosen, 0));
}

static void reset(Dialog *dialog) {
  g_autoptr(ClfxRecipe) recipe = clfx_recipe_copy(dialog->recipe);
  const int index = chosen_index(dialog);
  g_autoptr(ClfxStep) old = recipe->steps->pdata[index];
  ClfxStep *fresh = recipe->steps->pdata[index] = clfx_step_new_for_dialog(old->filter);
  fresh->enabled = old->enabled;
  /* Other steps depend on its names. */
  for (int p = old->filter->n_params + CLFX_AS; p <= old->filter->n_params + CLFX_ON; p++)
    clfx_value_assign(&fresh->values[p], &old->values[p]);
  if (dialog->filter)
    clfx_preset_bar_set_origin(dialog->presets, NULL);
  replace_steps(dialog, recipe, index);
}

static void copy_script(const Dialog *dialog) {
  g_autofree char *script = dialog->host->script(dialog->host, dialog->recipe);
  clfx_copy_text(dialog->window, script);
}

static void add_buttons(const Dialog *dialog) {
  GtkDialog *window = GTK_DIALOG(dialog->window);
  GtkWidget *help = gtk_dialog_add_button(window, _("_Help"), GTK_RESPONSE_HELP);
  clfx_dialog_add_shortcut(dialog->window, help, "F1");
  if (dialog->host) {
    GtkWidget *copy = clfx_dialog_add_aside(
        dialog->window, _("Copy as Script-Fu"),
        _("Put the call that applies these settings on the clipboard (Shift+Ctrl+C)"),
        RESPONSE_COPY);
    clfx_dialog_add_shortcut(dialog->window, copy, "<Control><Shift>c");
  }
  gtk_widget_set_tooltip_text(gtk_dialog_add_button(window, _("_Reset"), RESPONSE_RESET),
                              _("Give this filter its default settings"));
  clfx_dialog_add_verdict(dialog->window, _("_OK"));
}

static GtkWidget *panel_new(Dialog *dialog) {
  GtkWidget *panel = clfx_column_new(CLFX_BORDER);
  GtkWidget *top = clfx_pack(panel, clfx_row_new(CLFX_SPACING), FALSE);
  gtk_widget_set_size_request(top, PANEL_WIDTH, -1);
  dialog->history = clfx_history_new(dialog->window, restore, dialog);
  clfx_pack(top, clfx_history_widget(dialog->history), FALSE);
  dialog->presets = clfx_preset_bar_new(dialog->window, dialog->filter, load_recipe, dialog);
  clfx_pack(top, clfx_preset_bar_widget(dialog->presets), TRUE);
  if (!dialog->filter) {
    dialog->list = clfx_step_list_new(dialog->recipe, (ClfxListener){on_restructured, dialog},
                                      (ClfxListener){on_step_chosen, dialog},
                                      (ClfxListener){on_step_added, dialog});
    clfx_pack(panel, clfx_step_list_widget(dialog->list), FALSE);
    dialog->masks =
        clfx_mask_bar_new(dialog->recipe, dialog->list, (ClfxListener){show_preview, dialog});
    clfx_pack(clfx_step_list_widget(dialog->list), clfx_mask_bar_widget(dialog->masks), FALSE);
  }
  clfx_pack(panel, clfx_rule_new(), FALSE);
  dialog->editor_box = clfx_column_new(0);
  clfx_pack(panel, clfx_scroller_new(dialog->editor_box), TRUE);
  dialog->notices = clfx_pack(panel, clfx_paragraph_new(NULL, CLFX_TEXT_WIDTH), FALSE);
  gimp_label_set_attributes(GTK_LABEL(dialog->notices), PANGO_ATTR_WEIGHT, PANGO_WEIGHT_BOLD, -1);
  gtk_widget_set_no_show_all(dialog->notices, TRUE);
  return panel;
}

static void build(Dialog *dialog, GtkWidget *parent) {
  g_autofree char *name =
      gimp_strip_uline(dialog->filter ? _(dialog->filter->label) : _("Filter C_hain"));
  g_autofree char *title = g_strdup_printf("%s (clfx)", name);
  dialog->window = clfx_dialog_new(title, "clfx-recipe", parent);
  add_buttons(dialog);
  GtkWidget *row = clfx_pack(clfx_dialog_add_body(dialog->window), clfx_row_new(CLFX_BORDER), TRUE);
  if (!dialog->host) {
    clfx_pack(row, panel_new(dialog), TRUE);
    gtk_window_set_default_size(GTK_WINDOW(dialog->window), -1, HEIGHT_WITHOUT_PREVIEW);
    return;
  }
  dialog->preview = clfx_preview_new(dialog->host, dialog->filter && dialog->filter->fine_detail,
                                     dialog->filter && dialog->filter->is_local);
  clfx_preview_on_measured(dialog->preview, (ClfxListener){show_measured, dialog});
  clfx_pack(row, clfx_preview_widget(dialog->preview), TRUE);
  clfx_pack(row, panel_new(dialog), FALSE);
  dialog->host->adopt_window(GTK_WINDOW(dialog->window));
  clfx_dialog_restore_geometry(dialog->window);
}

static gboolean run_until_closed(Dialog *dialog) {
  for (;;) {
    const int response = clfx_dialog_wait(dialog->window);
    if (response == RESPONSE_RESET)
      reset(dialog);
    else if (response == RESPONSE_COPY)
      copy_script(dialog);
    else if (response == GTK_RESPONSE_HELP)
      clfx_show_step_help(dialog->window, chosen_step(dialog));
    else
      return response == GTK_RESPONSE_OK;
  }
}

/* The edited recipe, or NULL for Cancel. */
static ClfxRecipe *edit(ClfxHost *host, GtkWidget *parent, const ClfxFilter *filter,
                        const ClfxRecipe *recipe) {
  g_autoptr(ClfxRecipe) edited = clfx_recipe_new();
  Dialog dialog = {.host = host, .filter = filter, .recipe = edited};
  build(&dialog, parent);
  load_recipe(&dialog, recipe);
  focus_param(&dialog, 0);
  if (!dialog.editor)
    clfx_step_list_focus_add(dialog.list);
  const gboolean accepted = run_until_closed(&dialog);

  close_editor(&dialog);
  if (host) {
    clfx_preview_lend_outlines(dialog.preview, edited);
    clfx_dialog_put_away(dialog.window);
  }
  g_clear_pointer(&dialog.preview, clfx_preview_free);
  gtk_widget_destroy(dialog.window);
  return accepted ? g_steal_pointer(&edited) : NULL;
}

gboolean clfx_recipe_dialog(ClfxHost *host, const ClfxFilter *filter, ClfxRecipe *recipe) {
  g_autoptr(ClfxRecipe) edited = edit(host, NULL, filter, recipe);
  if (!edited)
    return FALSE;
  const ClfxRecipe previous = *recipe;
  *recipe = *edited;
  *edited = previous;
  return TRUE;
}

ClfxRecipe *clfx_edit_chain(GtkWidget *parent, const ClfxRecipe *recipe) {
  g_autoptr(ClfxRecipe) empty = clfx_recipe_new();
  return edit(NULL, parent, NULL, recipe ? recipe : empty);
}
