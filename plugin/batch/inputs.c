#include "plugin/batch/inputs.h"

#include "plugin/recipe/input-error.h"

#include <fnmatch.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>

/* Links are followed as far as the file's folder, so that one file has one path and keeps its name.
 */
static char *absolute(const char *path) {
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *name = g_path_get_basename(path);
  const gboolean is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
  g_autofree char *real = realpath(is_folder ? path : folder, NULL);
  if (!real)
    return g_canonicalize_filename(path, NULL);
  return g_build_filename(real, is_folder ? NULL : name, NULL);
}

char *clfx_batch_path(const char *text) {
  g_autofree char *path = NULL;
  if (g_str_has_prefix(text, "file:/"))
    path = g_filename_from_uri(text, NULL, NULL);
  else if (g_str_equal(text, "~") || g_str_has_prefix(text, "~/"))
    path = g_build_filename(g_get_home_dir(), text + 1, NULL);
  else
    path = g_filename_from_utf8(text, -1, NULL, NULL, NULL);
  return absolute(path ? path : text);
}

static int compare_paths(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

static void add_matches(GPtrArray *inputs, const char *folder, const char *pattern) {
  g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
  g_autoptr(GPtrArray) matches = g_ptr_array_new_with_free_func(g_free);
  for (const char *name; entries && (name = g_dir_read_name(entries));) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (fnmatch(pattern, name, FNM_PERIOD | FNM_CASEFOLD) == 0 &&
        !g_file_test(path, G_FILE_TEST_IS_DIR))
      g_ptr_array_add(matches, absolute(path));
  }
  g_ptr_array_sort(matches, compare_paths);
  g_ptr_array_extend_and_steal(inputs, g_steal_pointer(&matches));
}

static void add_pattern(GPtrArray *inputs, const char *pattern) {
  g_autofree char *folder = g_path_get_dirname(pattern);
  g_autofree char *name = g_path_get_basename(pattern);
  /* A folder that exists is meant as it is, brackets and all. */
  if (g_file_test(folder, G_FILE_TEST_IS_DIR)) {
    add_matches(inputs, folder, name);
    return;
  }
  glob_t folders = {0};
  glob(folder, 0, NULL, &folders);
  for (size_t i = 0; i < folders.gl_pathc; i++)
    add_matches(inputs, folders.gl_pathv[i], name);
  globfree(&folders);
}

void clfx_batch_add_inputs(GPtrArray *inputs, const char *text) {
  g_autofree char *path = clfx_batch_path(text);
  if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
    add_matches(inputs, path, "*");
    return;
  }
  const guint before = inputs->len;
  if (!g_file_test(path, G_FILE_TEST_EXISTS) && strpbrk(text, "*?["))
    add_pattern(inputs, path);
  if (inputs->len == before)
    g_ptr_array_add(inputs, g_steal_pointer(&path));
}

void clfx_batch_drop_repeats(GPtrArray *paths) {
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < paths->len;) {
    if (g_hash_table_contains(seen, paths->pdata[i]))
      g_ptr_array_remove_index(paths, i);
    else
      g_hash_table_add(seen, paths->pdata[i++]);
  }
}

static gboolean add_listed(GPtrArray *inputs, const char *list, GError **error) {
  static const char byte_order_mark[] = "\xef\xbb\xbf";
  g_autofree char *path = clfx_batch_path(list);
  g_autofree char *text = NULL;
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &text, NULL, NULL))
    return clfx_refuse(error, _("The list of files “%s” cannot be read."), list);
  const size_t start = g_str_has_prefix(text, byte_order_mark) ? strlen(byte_order_mark) : 0;
  g_auto(GStrv) lines = g_strsplit_set(text + start, "\r\n", -1);
  for (char **line = lines; *line; line++)
    if (**line)
      clfx_batch_add_inputs(inputs, *line);
  return TRUE;
}

GPtrArray *clfx_batch_find_inputs(const char *argument, GError **error) {
  g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(g_free);
  if (argument[0] == '@') {
    if (!add_listed(inputs, argument + 1, error))
      return NULL;
  } else if (argument[0]) {
    clfx_batch_add_inputs(inputs, argument);
    if (inputs->len == 1 && !g_file_test(inputs->pdata[0], G_FILE_TEST_EXISTS))
      g_ptr_array_set_size(inputs, 0);
  }
  if (!inputs->len) {
    clfx_refuse(error, _("No files were found for “%s”."), argument);
    return NULL;
  }
  clfx_batch_drop_repeats(inputs);
  return g_steal_pointer(&inputs);
}
