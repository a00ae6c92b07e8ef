/* The fields that choose something by its name: a guide or mask, a kept result, and a colour table.
 */
#include "plugin/base/i18n.h"
#include "plugin/recipe/lut-store.h"
#include "ui/editor/field.h"

/* A combo box that owns an array with each row's `value->text`. The row "None" has NULL. */
static GtkWidget *chooser_new(void) {
  GtkWidget *chooser =
      g_object_new(GIMP_TYPE_INT_COMBO_BOX, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
  clfx_widget_own(chooser, g_ptr_array_new_with_free_func(g_free),
                  (GDestroyNotify)g_ptr_array_unref);
  gtk_widget_set_size_request(chooser, 0, -1); /* long names are shortened to fit */
  return chooser;
}

static void offer(GtkWidget *chooser, const char *text, const char *label, GdkPixbuf *thumbnail) {
  GPtrArray *texts = clfx_widget_owned(chooser);
  gimp_int_combo_box_append(GIMP_INT_COMBO_BOX(chooser), GIMP_INT_STORE_VALUE, (int)texts->len,
                            GIMP_INT_STORE_LABEL, label, GIMP_INT_STORE_PIXBUF, thumbnail, -1);
  g_ptr_array_add(texts, g_strdup(text));
}

static gboolean is_same_text(const void *a, const void *b) {
  return g_strcmp0(a, b) == 0;
}

/* Selects the row of `text`. A missing row is added, labelled `label` or else by its base name. */
static void choose(GtkWidget *chooser, const char *text, const char *label) {
  GPtrArray *texts = clfx_widget_owned(chooser);
  guint index = texts->len;
  if (!g_ptr_array_find_with_equal_func(texts, text, is_same_text, &index)) {
    g_autofree char *last_part = g_path_get_basename(text);
    offer(chooser, text, label ? label : last_part, NULL);
  }
  gimp_int_combo_box_set_active(GIMP_INT_COMBO_BOX(chooser), (int)index);
}

/* Reading a colour table can fail. The chooser then goes back to the value. */
static void on_chosen(ClfxField *field) {
  const GPtrArray *texts = clfx_widget_owned(field->control);
  int index = 0;
  if (!gimp_int_combo_box_get_active(GIMP_INT_COMBO_BOX(field->control), &index) ||
      is_same_text(texts->pdata[index], field->value->text))
    return;
  const char *text = texts->pdata[index];
  g_autoptr(GError) error = NULL;
  if (clfx_value_parse(field->param, text ? text : "", field->value, &error)) {
    clfx_notify(field->group->edited);
  } else {
    choose(field->control, field->value->text, NULL);
    clfx_show_error(field->control, error->message);
  }
}

static void offer_kept(GtkWidget *chooser, const GPtrArray *kept) {
  for (guint i = 0; kept && i < kept->len; i++)
    offer(chooser, kept->pdata[i], kept->pdata[i], NULL);
}

static GtkWidget *finish_chooser(ClfxField *field, GtkWidget *chooser) {
  const char *name = field->value->text;
  g_autofree char *missing = g_strdup_printf(_("%s (missing)"), name ? name : "");
  choose(chooser, name, missing);
  return clfx_field_row_new(field, chooser, "changed", G_CALLBACK(on_chosen));
}

GtkWidget *clfx_name_field_new(ClfxField *field) {
  if (field->param != &clfx_blend_params[CLFX_ON])
    return clfx_text_field_new(field);
  GtkWidget *chooser = chooser_new();
  offer(chooser, NULL, _("The picture"), NULL);
  offer_kept(chooser, field->group->kept);
  return finish_chooser(field, chooser);
}

static const char *label_of_none(const ClfxField *field) {
  const ClfxHost *host = field->group->host;
  if (field->param->takes_selection)
    return host->has_selection(host) ? _("The selection") : C_("guide", "None");
  return field->param->is_mask ? _("The picture") : C_("guide", "None");
}

GtkWidget *clfx_guide_field_new(ClfxField *field) {
  const ClfxHost *host = field->group->host;
  const char *guide = field->value->text;
  if (!host)
    return clfx_text_field_new(field);
  GtkWidget *chooser = chooser_new();
  if (!field->param->required || !guide)
    offer(chooser, NULL, label_of_none(field), NULL);
  offer_kept(chooser, field->group->kept);
  /* A layer may be its own mask, but as its own guide it would be no guide. */
  g_autoptr(GPtrArray) offers = host->list_guides(host, field->is_blend);
  for (guint i = 0; i < offers->len; i++) {
    const ClfxGuideOffer *offered = offers->pdata[i];
    offer(chooser, offered->guide, offered->label, offered->thumbnail);
  }
  return finish_chooser(field, chooser);
}

/* The table joins the user's looks, so that presets and live filters can go by its name. */
static void browse(ClfxField *field) {
  g_autofree char *path = clfx_choose_path(field->control, _("Choose a Colour Table"),
                                           GTK_FILE_CHOOSER_ACTION_OPEN, NULL);
  if (!path)
    return;
  g_autoptr(GError) error = NULL;
  g_autofree char *name = clfx_lut_import(path, &error);
  if (name)
    choose(field->control, name, NULL);
  else
    clfx_show_error(field->control, error->message);
}

GtkWidget *clfx_file_field_new(ClfxField *field) {
  const char *text = field->value->text;
  GtkWidget *chooser = chooser_new();
  if (!text)
    offer(chooser, NULL, C_("colour table", "None"), NULL);
  g_autoptr(GPtrArray) looks = clfx_lut_list();
  for (guint i = 0; i < looks->len; i++)
    offer(chooser, looks->pdata[i], looks->pdata[i], NULL);
  choose(chooser, text, NULL);
  GtkWidget *row = clfx_field_row_new(field, chooser, "changed", G_CALLBACK(on_chosen));
  clfx_pack_button(row, GIMP_ICON_DOCUMENT_OPEN, NULL,
                   _("Choose any .cube file or Hald CLUT picture"), G_CALLBACK(browse), field);
  return row;
}
