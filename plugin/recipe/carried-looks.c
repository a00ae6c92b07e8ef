#include "plugin/recipe/carried-looks.h"

#include "plugin/recipe/input-error.h"
#include "plugin/recipe/lut-store.h"

/* Each form is made from the other when it is first needed. */
typedef struct {
  ClfxLut *lut;
  char *packed;
} Look;

static void look_free(void *data) {
  Look *look = data;
  g_clear_pointer(&look->lut, clfx_lut_unref);
  g_free(look->packed);
  g_free(look);
}

static void add(GHashTable *looks, const char *name, Look look) {
  g_hash_table_insert(looks, g_strdup(name), g_memdup2(&look, sizeof look));
}

GHashTable *clfx_looks_new(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, look_free);
}

void clfx_looks_read(GHashTable *looks, const char *text) {
  g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", CLFX_MAX_STEPS + 1);
  for (char **line = lines; *line; line++) {
    const char *space = strchr(*line, ' ');
    g_autofree char *name = space ? g_uri_unescape_segment(*line, space, "/") : NULL;
    if (name)
      add(looks, name, (Look){.packed = g_strdup(space + 1)});
  }
}

static const char *packed_form(Look *look) {
  if (!look->packed) {
    g_autoptr(GBytes) bytes = clfx_lut_pack(look->lut);
    look->packed = g_base64_encode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
  }
  return look->packed;
}

static ClfxLut *table_of(Look *look, GError **error) {
  if (!look->lut) {
    gsize length = 0;
    g_autofree guint8 *bytes = g_base64_decode(look->packed, &length);
    look->lut = clfx_lut_unpack(bytes, length, error);
  }
  return look->lut ? clfx_lut_ref(look->lut) : NULL;
}

static gboolean is_named(const ClfxRecipe *recipe, const char *name) {
  for (guint i = 0; i < recipe->steps->len; i++) {
    const ClfxValue *value = clfx_step_look(recipe->steps->pdata[i]);
    if (value && g_strcmp0(value->text, name) == 0)
      return TRUE;
  }
  return FALSE;
}

char *clfx_looks_text(GHashTable *looks, const ClfxRecipe *recipe, GError **error) {
  GString *text = g_string_new(NULL);
  g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(looks), (GCompareFunc)strcmp);
  for (const GList *name = names; name; name = name->next) {
    if (recipe && !is_named(recipe, name->data))
      continue;
    const size_t length = text->len;
    g_string_append_uri_escaped(text, name->data, NULL, TRUE);
    g_string_append_printf(text, " %s\n", packed_form(g_hash_table_lookup(looks, name->data)));
    if (text->len <= CLFX_MAX_CARRIED_BYTES)
      continue;
    g_string_truncate(text, length);
    if (error && !*error)
      clfx_refuse_text(error,
                       _("The look “%s” is too large for an XCF to carry. Send its table with the "
                         "file."),
                       name->data);
  }
  return g_string_free(text, FALSE);
}

static gboolean is_shipped(const char *name) {
  g_autoptr(ClfxLut) shipped = clfx_shipped_look(name);
  return shipped != NULL;
}

static ClfxLut *find(GHashTable *looks, const char *name, GError **error) {
  if (is_shipped(name))
    return clfx_shipped_look(name);
  if (g_hash_table_contains(looks, name))
    return table_of(g_hash_table_lookup(looks, name), error);
  g_autofree char *full_name = NULL;
  ClfxLut *lut = clfx_lut_find(name, (ClfxOrigin){CLFX_REACH_LOOKS, NULL}, &full_name, error);
  if (lut)
    add(looks, name, (Look){.lut = clfx_lut_ref(lut)});
  return lut;
}

gboolean clfx_looks_attach(GHashTable *looks, ClfxRecipe *recipe, GError **error) {
  gboolean complete = TRUE;
  for (guint i = 0; i < recipe->steps->len; i++) {
    ClfxStep *step = recipe->steps->pdata[i];
    ClfxValue *value = clfx_step_look(step);
    if (!value || value->lut)
      continue;
    value->lut =
        find(looks, value->text ? value->text : "", complete && step->enabled ? error : NULL);
    complete &= value->lut || !step->enabled;
    step->enabled &= value->lut != NULL;
  }
  return complete;
}

static gboolean is_free_for(GHashTable *looks, const char *name, const ClfxLut *lut) {
  const Look *look = g_hash_table_lookup(looks, name);
  return !is_shipped(name) && (!look || look->lut->hash == lut->hash);
}

void clfx_looks_carry(GHashTable *looks, ClfxRecipe *recipe) {
  g_hash_table_remove_all(looks);
  for (guint i = 0; i < recipe->steps->len; i++) {
    ClfxValue *value = clfx_step_look(recipe->steps->pdata[i]);
    if (!value || !value->lut || is_shipped(value->text))
      continue;
    g_autofree char *first = g_steal_pointer(&value->text);
    for (int number = 1; !value->text || !is_free_for(looks, value->text, value->lut); number++) {
      g_free(value->text);
      value->text = clfx_lut_numbered_name(first, number, NULL);
    }
    add(looks, value->text, (Look){.lut = clfx_lut_ref(value->lut)});
  }
}
