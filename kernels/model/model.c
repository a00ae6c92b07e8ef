#include "kernels/model/model.h"

#include "plugin/base/error.h"
#include "plugin/base/folders.h"
#include "plugin/base/hash.h"
#include "plugin/base/i18n.h"
#include "plugin/base/system/files.h"

#include <gmodule.h>

/* clfx_hash_add_bytes() of the file with CLFX_MODEL_SHA256. It takes a fifth of SHA-256's time. */
#define QUICK_HASH 0xff70094031886163U

char *clfx_model_path(void) {
  const char *folder = g_getenv("CLFX_MODEL_FOLDER");
  return folder && *folder ? g_build_filename(folder, CLFX_MODEL_FILE, NULL)
                           : g_build_filename(g_get_user_data_dir(), "clfx", CLFX_MODEL_FILE, NULL);
}

static gboolean refuse(GError **error, const char *cause) {
  g_set_error(error, CLFX_ERROR, CLFX_ERROR_INPUT, "%s %s", cause,
              _("Get it with “clfx --get-model”, or with the button in the Select Object dialog."));
  return FALSE;
}

static gboolean refuse_damaged(GError **error) {
  return refuse(error, _("The model of Select Object is incomplete or has been altered."));
}

static gboolean refuse_without_library(GError **error) {
  g_set_error_literal(error, CLFX_ERROR, CLFX_ERROR_INPUT,
                      _("This installation of clfx cannot find objects: it has no OpenBLAS."));
  return FALSE;
}

gboolean clfx_model_is_there(GError **error) {
  g_autofree char *path = clfx_model_path(), *library = clfx_program_path(CLFX_BLAS_FILE);
  if (!g_file_test(library, G_FILE_TEST_EXISTS))
    return refuse_without_library(error);
  if (!g_file_test(path, G_FILE_TEST_EXISTS))
    return refuse(error, _("Select Object needs a model, which is not on this computer yet."));
  return clfx_file_status(path).size == CLFX_MODEL_BYTES || refuse_damaged(error);
}

static ClfxTensor tensor_of(const char *shape, const char *values) {
  ClfxTensor tensor = {(const float *)values, 1, 1};
  g_auto(GStrv) sides = g_strsplit(shape, ",", -1);
  for (char **side = sides; *side; side++)
    *(tensor.rows == 1 && side[1] ? &tensor.rows : &tensor.columns) *=
        (int)g_ascii_strtoll(*side, NULL, 10);
  return tensor;
}

/* The file is a header's length, the header in JSON, and the values. Every byte has been checked,
 * so the header's spelling is known. */
static GHashTable *index_tensors(const char *file) {
  guint64 length = 0;
  memcpy(&length, file, sizeof length);
  const char *header = file + sizeof length;
  g_autoptr(GRegex) entry = g_regex_new(
      "\"([\\w.]+)\":{\"dtype\":\"F32\",\"shape\":\\[([\\d,]+)],\"data_offsets\":\\[(\\d+)",
      G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  GHashTable *tensors = g_hash_table_new(g_str_hash, g_str_equal);
  for (g_regex_match_full(entry, header, (gssize)length, 0, 0, &match, NULL);
       g_match_info_matches(match); g_match_info_next(match, NULL)) {
    g_autofree char *shape = g_match_info_fetch(match, 2), *start = g_match_info_fetch(match, 3);
    const ClfxTensor tensor = tensor_of(shape, header + length + g_ascii_strtoll(start, NULL, 10));
    g_hash_table_insert(tensors, g_match_info_fetch(match, 1), g_memdup2(&tensor, sizeof tensor));
  }
  return tensors;
}

/* Transposes each run of `rows` × `columns` values. */
static ClfxTensor *transpose(GHashTable *tensors, const char *name, size_t rows, size_t columns) {
  ClfxTensor *tensor = g_hash_table_lookup(tensors, name);
  const size_t count = (size_t)tensor->rows * tensor->columns, run = rows * columns;
  float *values = g_new(float, count);
  for (size_t i = 0; i < count; i++)
    values[i / run * run + i % columns * rows + i % run / columns] = tensor->values[i];
  tensor->values = values;
  return tensor;
}

static gboolean load(ClfxModel *model, GError **error) {
  if (!clfx_model_is_there(error))
    return FALSE;
  g_autofree char *path = clfx_model_path(), *library = clfx_program_path(CLFX_BLAS_FILE);
  g_autoptr(GError) cause = NULL;
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, &cause);
  if (!file) {
    g_set_error_literal(error, CLFX_ERROR, CLFX_ERROR_INPUT, cause->message);
    return FALSE;
  }
  if (clfx_hash_add_bytes(0, g_mapped_file_get_contents(file), g_mapped_file_get_length(file)) !=
      QUICK_HASH)
    return refuse_damaged(error);
  GModule *blas = g_module_open(library, G_MODULE_BIND_LOCAL);
  if (!blas || !g_module_symbol(blas, "clfx_multiply", (void **)&model->multiply))
    return refuse_without_library(error);
  model->tensors = index_tensors(g_mapped_file_get_contents(file));
  g_hash_table_insert(model->tensors, "", g_steal_pointer(&file));
  ClfxTensor *window =
      transpose(model->tensors, "vision_encoder.backbone.pos_embed_window", 96, 64);
  *window = (ClfxTensor){window->values, window->columns, window->rows};
  transpose(model->tensors, "mask_decoder.upscale_conv1.weight", 64, 4);
  transpose(model->tensors, "mask_decoder.upscale_conv2.weight", 32, 4);
  return TRUE;
}

const ClfxModel *clfx_model_load(GError **error) {
  static GMutex mutex;
  static ClfxModel model;
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
  return model.tensors || load(&model, error) ? &model : NULL;
}

const ClfxTensor *clfx_model_tensor(const ClfxModel *model, const char *name) {
  const ClfxTensor *tensor = g_hash_table_lookup(model->tensors, name);
  if (!tensor)
    g_error("the model has no %s", name);
  return tensor;
}
