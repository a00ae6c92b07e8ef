#include "plugin/recipe/lut-store.h"

#include "plugin/base/hash.h"
#include "plugin/base/system/files.h"
#include "plugin/recipe/input-error.h"
#include "plugin/recipe/text.h"
#include "plugin/recipe/user-folder.h"

#include <glib/gstdio.h>

#define PACKED_ENDING ".clfx-look"

static const char *const table_endings[] = {".cube", ".png", PACKED_ENDING, NULL};
static const char *const other_picture_endings[] = {".tif", ".tiff", ".jpg", ".jpeg", NULL};

static char *looks_folder(void) {
  return clfx_user_path("luts");
}

/* The length of the one of `endings` that the name has, in any letter case, or 0. */
static size_t ending_length(const char *name, const char *const *endings) {
  const char *dot = strrchr(name, '.');
  for (; dot && *endings; endings++)
    if (!g_ascii_strcasecmp(dot, *endings))
      return strlen(dot);
  return 0;
}

static int compare_names(gconstpointer a, gconstpointer b) {
  g_autofree char *first = g_utf8_collate_key_for_filename(*(char *const *)a, -1);
  g_autofree char *second = g_utf8_collate_key_for_filename(*(char *const *)b, -1);
  return strcmp(first, second);
}

static GPtrArray *list_folder(void) {
  GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
  g_autofree char *folder = looks_folder();
  g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
  for (const char *file; listing && (file = g_dir_read_name(listing));)
    if (file[0] != '.' && ending_length(file, table_endings) && g_utf8_validate(file, -1, NULL))
      g_ptr_array_add(files, g_strdup(file));
  g_ptr_array_sort(files, compare_names);
  return files;
}

GPtrArray *clfx_lut_list(void) {
  GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
  for (int i = 0; clfx_shipped_look_name(i); i++)
    g_ptr_array_add(names, g_strdup(clfx_shipped_look_name(i)));
  g_ptr_array_extend_and_steal(names, list_folder());
  return names;
}

/* The folder's file that has this name, or else this name and an ending. */
static char *find_in_folder(const char *name) {
  g_autoptr(GPtrArray) files = list_folder();
  if (g_ptr_array_find_with_equal_func(files, name, g_str_equal, NULL))
    return g_strdup(name);
  for (guint i = 0; i < files->len; i++) {
    const char *file = files->pdata[i];
    if (g_str_has_prefix(file, name) &&
        strlen(file) == strlen(name) + ending_length(file, table_endings))
      return g_strdup(file);
  }
  return NULL;
}

static ClfxLut *read_packed(const char *path, GError **error) {
  g_autofree char *bytes = NULL;
  gsize length = 0;
  if (!g_file_get_contents(path, &bytes, &length, error))
    return NULL;
  ClfxLut *lut = clfx_lut_unpack(bytes, length, error);
  if (!lut)
    clfx_prefix_path(error, path);
  return lut;
}

static ClfxLut *read_table(const char *path, GError **error) {
  if (g_str_has_suffix(path, PACKED_ENDING) && g_file_test(path, G_FILE_TEST_IS_REGULAR))
    return read_packed(path, error);
  if (ending_length(path, (const char *const[]){".png", NULL}) &&
      g_file_test(path, G_FILE_TEST_IS_REGULAR))
    return clfx_hald_load(path, error);
  if (ending_length(path, other_picture_endings)) {
    clfx_refuse(error, _("Save the Hald CLUT as a PNG file."));
    clfx_prefix_path(error, path);
    return NULL;
  }
  g_autofree char *text = clfx_text_load_up_to(path, CLFX_MAX_CUBE_BYTES, error);
  ClfxLut *lut = text ? clfx_cube_parse(text, error) : NULL;
  if (text && !lut)
    clfx_prefix_path(error, path);
  return lut;
}

/* Dialogs and operations parse the same recipe again and again, so the last table is kept for as
 * long as its file is unchanged. */
static ClfxLut *load(const char *path, GError **error) {
  static GMutex mutex;
  static ClfxLut *last;
  static guint64 last_stamp;
  const ClfxFileStatus status = clfx_file_status(path);
  const gboolean exists = status.changed[0] != 0;
  const guint64 stamp = clfx_hash_add_bytes(g_str_hash(path), &status, sizeof status);
  /* Timestamps are coarse, so a file that has just changed could change again with the same one. */
  const gboolean settled = g_get_real_time() / G_USEC_PER_SEC > status.changed[0] + 2;
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&mutex);
  if (!last || !exists || stamp != last_stamp) {
    g_clear_pointer(&last, clfx_lut_unref);
    last = read_table(path, error);
    last_stamp = settled ? stamp : 0;
  }
  return last ? clfx_lut_ref(last) : NULL;
}

static ClfxLut *refuse_name(const char *name, GError **error) {
  g_autoptr(GPtrArray) names = clfx_lut_list();
  clfx_refuse_text(error, _("There is no look “%s”."), name);
  clfx_suggest(error, name, names);
  return NULL;
}

static ClfxLut *find_by_name(const char *text, ClfxOrigin origin, char **name, GError **error) {
  ClfxLut *shipped = clfx_shipped_look(text);
  *name = shipped ? g_strdup(text) : find_in_folder(text);
  if (shipped)
    return shipped;
  if (*name) {
    g_autofree char *folder = looks_folder(), *path = g_build_filename(folder, *name, NULL);
    return load(path, error);
  }
  *name = clfx_origin_resolve(origin, text);
  const gboolean is_near =
      origin.reach == CLFX_REACH_FILES && g_file_test(*name, G_FILE_TEST_IS_REGULAR);
  return is_near ? load(*name, error) : refuse_name(text, error);
}

ClfxLut *clfx_lut_find(const char *text, ClfxOrigin origin, char **name, GError **error) {
  if (*text != '@' && !strpbrk(text, "/" G_DIR_SEPARATOR_S))
    return find_by_name(text, origin, name, error);
  if (!clfx_origin_check(origin, error))
    return NULL;
  *name = clfx_origin_resolve(origin, text + (*text == '@'));
  return load(*name, error);
}

char *clfx_lut_numbered_name(const char *text, int number, const char *ending) {
  g_autofree char *base = g_filename_display_basename(text);
  const char *name = g_strdelimit(base, "/\\:", '-') + strspn(base, ".@");
  const int stem = (int)(strlen(name) - ending_length(name, table_endings));
  ending = ending ? ending : name + stem;
  return number == 1 && stem > 0 ? g_strdup_printf("%.*s%s", stem, name, ending)
                                 : g_strdup_printf("%.*s %d%s", stem, name, number, ending);
}

static gboolean names_table(const char *name, ClfxReach reach, const ClfxLut *lut) {
  g_autofree char *full_name = NULL;
  g_autoptr(ClfxLut) found = clfx_lut_find(name, (ClfxOrigin){reach, NULL}, &full_name, NULL);
  return found && found->hash == lut->hash;
}

static char *store(const char *text, const char *ending, const ClfxLut *lut, GBytes *content,
                   GError **error) {
  g_autofree char *folder = looks_folder();
  for (int number = 1;; number++) {
    g_autofree char *name = clfx_lut_numbered_name(text, number, ending);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (names_table(name, CLFX_REACH_LOOKS, lut))
      return g_steal_pointer(&name);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
      continue;
    return clfx_user_folder_make(path, error) &&
                   g_file_set_contents(path, g_bytes_get_data(content, NULL),
                                       (gssize)g_bytes_get_size(content), error)
               ? g_steal_pointer(&name)
               : NULL;
  }
}

char *clfx_lut_import(const char *path, GError **error) {
  g_autoptr(ClfxLut) lut = load(path, error);
  g_autoptr(GMappedFile) file = lut ? g_mapped_file_new(path, FALSE, error) : NULL;
  g_autoptr(GBytes) content = file ? g_mapped_file_get_bytes(file) : NULL;
  return content
             ? store(path, ending_length(path, table_endings) ? NULL : ".cube", lut, content, error)
             : NULL;
}

char *clfx_lut_keep(const char *name, const ClfxLut *lut, GError **error) {
  if (names_table(name, g_path_is_absolute(name) ? CLFX_REACH_FILES : CLFX_REACH_LOOKS, lut))
    return g_strdup(name);
  g_autoptr(GBytes) content = clfx_lut_pack(lut);
  return store(name, PACKED_ENDING, lut, content, error);
}
