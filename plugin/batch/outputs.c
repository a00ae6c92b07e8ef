#include "plugin/batch/outputs.h"

#include "plugin/batch/inputs.h"
#include "plugin/batch/staging.h"
#include "plugin/recipe/input-error.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

/* Ever more of the input's path goes into a name, until it is the only one of its kind. No rule
 * depends on the order of the inputs, so a rerun finds its earlier results. */
typedef enum { NAME_PLAIN, NAME_WITH_TYPE, NAME_WITH_FOLDER, NAME_WITH_HASH } Naming;

static char *output_name(const char *input, const char *extension, Naming naming) {
  g_autofree char *stem = g_path_get_basename(input);
  char *dot = strrchr(stem + 1, '.');
  const char *type = dot ? dot + 1 : "";
  if (dot)
    *dot = '\0';
  if (!*extension)
    extension = type;

  GString *name = g_string_new(stem);
  if (naming >= NAME_WITH_TYPE && *type && !g_str_equal(type, extension))
    g_string_append_printf(name, "-%s", type);
  if (naming == NAME_WITH_FOLDER) {
    g_autofree char *folder = g_path_get_dirname(input);
    g_autofree char *folder_name = g_path_get_basename(folder);
    g_string_append_printf(name, "-%s", g_strdelimit(folder_name, G_DIR_SEPARATOR_S, '_'));
  }
  if (naming == NAME_WITH_HASH) {
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, input, -1);
    g_string_append_printf(name, "-%.12s", hash);
  }
  if (*extension)
    g_string_append_printf(name, ".%s", extension);
  return g_string_free(name, FALSE);
}

/* Memory cards and network shares do not tell letter cases apart. */
static char *collision_key(const char *path) {
  return g_utf8_validate(path, -1, NULL) ? g_utf8_casefold(path, -1) : g_ascii_strdown(path, -1);
}

static GPtrArray *name_outputs(const GPtrArray *inputs, const char *folder, const char *extension,
                               gboolean overwrite) {
  GPtrArray *outputs = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_set_size(outputs, (int)inputs->len);
  g_autofree Naming *namings = g_new0(Naming, inputs->len);
  for (gboolean renamed = TRUE; renamed;) {
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) shared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < inputs->len; i++) {
      g_autofree char *name = output_name(inputs->pdata[i], extension, namings[i]);
      g_free(outputs->pdata[i]);
      outputs->pdata[i] = g_build_filename(folder, name, NULL);
      /* An earlier result among the inputs is skipped, and must not change its source's name. */
      if (!overwrite && g_str_equal(inputs->pdata[i], outputs->pdata[i]))
        continue;
      if (!g_hash_table_add(taken, collision_key(outputs->pdata[i])))
        g_hash_table_add(shared, collision_key(outputs->pdata[i]));
    }
    renamed = FALSE;
    for (guint i = 0; i < inputs->len; i++) {
      g_autofree char *key = collision_key(outputs->pdata[i]);
      if (g_hash_table_contains(shared, key) && namings[i] < NAME_WITH_HASH) {
        namings[i]++;
        renamed = TRUE;
      }
    }
  }
  return outputs;
}

static char *make_folder(const char *text, GError **error) {
  if (!*text) {
    clfx_refuse(error, _("No output folder was given."));
    return NULL;
  }
  g_autofree char *path = clfx_batch_path(text);
  if (g_mkdir_with_parents(path, 0777) != 0 || g_access(path, W_OK) != 0) {
    const char *cause = g_strerror(errno);
    g_autofree char *name = g_filename_display_name(path);
    clfx_refuse(error, _("The output folder “%s” cannot be written to: %s"), name, cause);
    return NULL;
  }
  return clfx_batch_path(text); /* links can be followed now that it exists */
}

GPtrArray *clfx_batch_prepare_outputs(const GPtrArray *inputs, const ClfxBatchSettings *settings,
                                      GError **error) {
  const char *extension = settings->extension + (settings->extension[0] == '.');
  for (const char *letter = extension; *letter; letter++) {
    if (!g_ascii_isalnum(*letter) && *letter != '.') {
      clfx_refuse(error, _("“%s” is not a file extension such as png or jpg."),
                  settings->extension);
      return NULL;
    }
  }
  g_autofree char *folder = make_folder(settings->output, error);
  if (!folder)
    return NULL;
  clfx_staging_sweep(folder);
  return name_outputs(inputs, folder, extension, settings->overwrite);
}
