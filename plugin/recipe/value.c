/* What needs no knowledge of a value's type, since the fields of other types are zero. */
#include "plugin/recipe/value.h"

#include "plugin/base/hash.h"
#include "plugin/recipe/color-text.h"
#include "plugin/recipe/input-error.h"
#include "plugin/recipe/lut-table.h"
#include "plugin/recipe/matrix.h"

void clfx_value_clear(ClfxValue *value) {
  g_clear_pointer(&value->matrix, clfx_matrix_unref);
  g_clear_pointer(&value->lut, clfx_lut_unref);
  g_free(value->text);
  *value = (ClfxValue){0};
}

void clfx_value_assign(ClfxValue *value, const ClfxValue *from) {
  ClfxValue copy = *from;
  copy.matrix = from->matrix ? clfx_matrix_ref(from->matrix) : NULL;
  copy.lut = from->lut ? clfx_lut_ref(from->lut) : NULL;
  copy.text = g_strdup(from->text);
  clfx_value_clear(value);
  *value = copy;
}

static guint64 lut_hash(const ClfxValue *value) {
  return value->lut ? value->lut->hash : 0;
}

gboolean clfx_value_equal(const ClfxValue *a, const ClfxValue *b) {
  gboolean equal = a->number == b->number && a->choice == b->choice &&
                   clfx_color_equal(a->color, b->color) && a->n_colors == b->n_colors &&
                   clfx_matrix_equal(a->matrix, b->matrix) && g_strcmp0(a->text, b->text) == 0 &&
                   lut_hash(a) == lut_hash(b);
  for (int i = 0; equal && i < a->n_colors; i++)
    equal = clfx_color_equal(a->colors[i], b->colors[i]);
  return equal;
}

guint64 clfx_value_hash(guint64 hash, const ClfxValue *value) {
  const ClfxMatrix *matrix = value->matrix;
  const double fields[] = {value->number, value->choice, value->color[0], value->color[1],
                           value->color[2]};
  hash = clfx_hash_add_bytes(clfx_hash_add(hash, lut_hash(value)), fields, sizeof fields);
  hash = clfx_hash_add_bytes(hash, value->colors, (size_t)value->n_colors * sizeof *value->colors);
  if (!matrix)
    return hash;
  return clfx_hash_add_bytes(clfx_hash_add(hash, (guint64)matrix->width), matrix->cells,
                             sizeof *matrix->cells * (size_t)(matrix->width * matrix->height));
}

gboolean clfx_guide_is_id(const char *guide) {
  return guide && *guide && guide[strspn(guide, "0123456789")] == '\0';
}

gboolean clfx_origin_check(ClfxOrigin origin, GError **error) {
  return origin.reach == CLFX_REACH_FILES ||
         clfx_refuse(error, _("Files and presets cannot be named here."));
}

char *clfx_origin_resolve(ClfxOrigin origin, const char *path) {
  return g_str_has_prefix(path, "~/") ? g_build_filename(g_get_home_dir(), path + 2, NULL)
                                      : g_canonicalize_filename(path, origin.folder);
}
