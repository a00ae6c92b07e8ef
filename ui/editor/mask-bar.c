#include "ui/editor/mask-bar.h"

#include "plugin/base/i18n.h"
#include "plugin/recipe/recipe-text.h"
#include "ui/editor/masks.h"

struct ClfxMaskBar {
  ClfxRecipe *recipe;
  ClfxStepList *list;
  ClfxListener switched;
  GtkWidget *widget, *add, *menu, *refine, *show;
  gboolean is_on_maker; /* whether the chosen step keeps its result */
  gboolean shows[2];    /* the switch, by `is_on_maker` */
};

static const struct {
  const char *label, *step;
} KINDS[] = {
    {N_("_Straight Gradient"), "gradient start-y=0.15 end-y=0.55"},
    {N_("_Radial Gradient"), "gradient shape=radial start-y=0.5 end-y=0.9 core=0.4"},
    {N_("_Band"), "gradient shape=mirrored start-y=0.5 end-y=0.8 core=0.3"},
    {N_("_Light Tones"), "range low=0.65 softness=0.2"},
    {N_("_Dark Tones"), "range high=0.3 softness=0.2"},
    {N_("Picked _Colours"), "range"},
    {N_("_Object"), "select-object"},
};

static void on_add(GObject *item, const ClfxMaskBar *bar) {
  const int index = clfx_step_list_chosen(bar->list);
  g_autoptr(ClfxRecipe) kind = clfx_recipe_parse(g_object_get_data(item, "step"), NULL);
  ClfxStep *mask = g_ptr_array_steal_index(kind->steps, 0);
  clfx_mask_attach(bar->recipe, index, mask);
  clfx_step_list_insert(bar->list, mask, index);
}

static void on_refine(const ClfxMaskBar *bar) {
  const int index = clfx_step_list_chosen(bar->list);
  ClfxStep *step = clfx_step_new_for_dialog(clfx_filter_find("refine-mask"));
  step->values[step->filter->n_params + CLFX_ON].text = g_strdup(clfx_mask_of(bar->recipe, index));
  clfx_step_list_insert(bar->list, step, index + bar->is_on_maker);
}

static void on_switched(ClfxMaskBar *bar) {
  const gboolean shows = gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(bar->show));
  if (shows != bar->shows[bar->is_on_maker]) {
    bar->shows[bar->is_on_maker] = shows;
    clfx_notify(bar->switched);
  }
}

static GtkWidget *append_item(GtkWidget *menu, GtkWidget *item) {
  gtk_menu_shell_append(GTK_MENU_SHELL(menu), item);
  return item;
}

static void build_menu(ClfxMaskBar *bar) {
  bar->menu = gtk_menu_new();
  for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++) {
    GtkWidget *item = append_item(bar->menu, gtk_menu_item_new_with_mnemonic(_(KINDS[i].label)));
    g_object_set_data(G_OBJECT(item), "step", (void *)KINDS[i].step);
    g_signal_connect(item, "activate", G_CALLBACK(on_add), bar);
  }
  append_item(bar->menu, gtk_separator_menu_item_new());
  bar->refine = append_item(bar->menu, gtk_menu_item_new_with_mnemonic(_("Re_fine Mask")));
  g_signal_connect_swapped(bar->refine, "activate", G_CALLBACK(on_refine), bar);
  gtk_menu_attach_to_widget(GTK_MENU(bar->menu), bar->add, NULL);
  gtk_widget_show_all(bar->menu);
}

static void pop_up_menu(const ClfxMaskBar *bar) {
  clfx_menu_pop_up(bar->menu, bar->add);
}

ClfxMaskBar *clfx_mask_bar_new(ClfxRecipe *recipe, ClfxStepList *list, ClfxListener switched) {
  GtkWidget *row = clfx_row_new(CLFX_BORDER);
  ClfxMaskBar *bar = clfx_widget_own(row, g_new(ClfxMaskBar, 1), g_free);
  *bar = (ClfxMaskBar){
      .recipe = recipe, .list = list, .switched = switched, .widget = row, .shows = {FALSE, TRUE}};
  bar->add = clfx_pack_button(
      row, GIMP_ICON_LAYER_MASK, _("Add Mask"),
      _("Limit this step to a part of the picture. A second mask narrows the first"),
      G_CALLBACK(pop_up_menu), bar);
  build_menu(bar);
  bar->show = clfx_pack(row, gtk_check_button_new_with_label(_("Show the mask")), FALSE);
  gtk_widget_set_tooltip_text(bar->show, _("Tint the preview red where the mask lets a step act"));
  g_signal_connect_swapped(bar->show, "toggled", G_CALLBACK(on_switched), bar);
  return bar;
}

GtkWidget *clfx_mask_bar_widget(const ClfxMaskBar *bar) {
  return bar->widget;
}

void clfx_mask_bar_follow(ClfxMaskBar *bar) {
  const int index = clfx_step_list_chosen(bar->list);
  const gboolean has_mask = index >= 0 && clfx_mask_of(bar->recipe, index);
  bar->is_on_maker = has_mask && clfx_step_result_name(bar->recipe->steps->pdata[index]);
  gtk_widget_set_sensitive(bar->add, index >= 0 && bar->recipe->steps->len < CLFX_MAX_STEPS);
  gtk_widget_set_sensitive(bar->refine, has_mask);
  gtk_widget_set_sensitive(bar->show, has_mask);
  gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(bar->show), bar->shows[bar->is_on_maker]);
}

ClfxRecipe *clfx_mask_bar_overlay(const ClfxMaskBar *bar) {
  const int index = clfx_step_list_chosen(bar->list);
  return index >= 0 && bar->shows[bar->is_on_maker] ? clfx_mask_overlay(bar->recipe, index) : NULL;
}
